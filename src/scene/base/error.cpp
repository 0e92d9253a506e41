#include "scene/base/error.hpp"

#include "common/spelling.hpp"

#include <algorithm>
#include <utility>

namespace brume::scene {
std::string printable(std::string text, std::string_view kept) {
    for (char& letter : text) {
        const bool is_control = static_cast<unsigned char>(letter) < 0x20 || letter == 0x7F;
        letter = is_control && kept.find(letter) == std::string_view::npos ? ' ' : letter;
    }
    return text;
}

std::string Location::text() const {
    return line == 0 ? file : file + ":" + std::to_string(line);
}

Error::Error(Location location, std::string message)
    : std::runtime_error(printable(location.text()) + ": " + printable(message, "\n\t")),
      location_(std::move(location)), message_(std::move(message)) {}

void Source::set(File file, std::uint32_t line) {
    item_ = {.file = std::move(file), .line = line};
}

void Source::set(std::string key, File file, std::uint32_t line) {
    keys_.push_back({std::move(key), std::move(file), line});
}

Location Source::of(std::string_view key) const {
    // The last mention wins: it is the override.
    const auto found = std::find_if(keys_.rbegin(), keys_.rend(),
                                    [&](const Place& place) { return place.key == key; });
    const Place& place = found == keys_.rend() ? item_ : *found;
    return {place.file ? *place.file : std::string(), place.line};
}

bool Source::has(std::string_view key) const {
    return std::any_of(keys_.begin(), keys_.end(),
                       [&](const Place& place) { return place.key == key; });
}

std::string_view nearest_word(std::string_view word, std::span<const std::string_view> candidates) {
    constexpr std::size_t longest_compared = 64;
    word = word.substr(0, longest_compared);
    std::string_view nearest;
    std::size_t least = SIZE_MAX;
    for (const std::string_view candidate : candidates) {
        // Half of a name, such as "angle" for "outer_angle", is nearer than its length suggests.
        const bool contained = word.size() > 2 && candidate.find(word) != std::string_view::npos;
        const std::size_t distance =
            std::min(2 * edit_distance(word, candidate), contained ? 3 : SIZE_MAX);
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

} // namespace brume::scene

#include "language/sources.hpp"

#include "common/spelling.hpp"

#include <algorithm>

namespace brume::language {
namespace {

// Diagnostics go to terminals, which would obey a file's control characters.
std::string printable(std::string_view text, std::size_t max_bytes) {
    std::size_t size = std::min(text.size(), max_bytes);
    while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) {
        --size; // Not in the middle of a UTF-8 character.
    }
    std::string shown(text.substr(0, size));
    std::ranges::replace_if(
        shown, [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7F; }, '?');
    return size < text.size() ? shown + "..." : shown;
}

std::string_view line_of(std::string_view text, std::uint32_t line) {
    for (; line > 1; --line) {
        const std::size_t end = text.find('\n');
        if (end == std::string_view::npos) {
            return {};
        }
        text.remove_prefix(end + 1);
    }
    return line == 0 ? std::string_view() : text.substr(0, text.find('\n'));
}

} // namespace

std::string Diagnostic::headline() const {
    return printable(file, std::string::npos) + (line == 0 ? "" : ":" + std::to_string(line)) +
           (is_error ? ": error: " : ": warning: ") + message;
}

std::uint32_t Sources::add(std::string path, std::string_view text) {
    if (text.starts_with("\xEF\xBB\xBF")) {
        text.remove_prefix(3);
    }
    std::string clean;
    clean.reserve(text.size());
    char previous = 0;
    for (const char c : text) {
        if (c != '\n' || previous != '\r') {
            clean += c == '\r' ? '\n' : c;
        }
        previous = c;
    }
    files_.push_back({std::move(path), std::move(clean)});
    return static_cast<std::uint32_t>(files_.size() - 1);
}

Diagnostic Sources::diagnose(Location location, std::string_view message) const {
    const SourceFile& file = files_.at(location.file);
    return {.file = file.path,
            .line = location.line,
            .message = printable(message, 2000),
            .source_line = printable(line_of(file.text, location.line), 400)};
}

std::string in_quotes(std::string_view word) {
    return std::string("'").append(word).append("'");
}

void check_limit(std::uint64_t count, std::uint64_t limit, Location location, const char* what) {
    if (count > limit) {
        throw SourceError(location, what + (": the limit is " + std::to_string(limit)));
    }
}

std::string suggestion(std::string_view word, const std::vector<std::string_view>& known) {
    constexpr std::size_t longest = 64;
    std::size_t best_distance = word.size() / 4 + 1;
    std::string_view best;
    for (const std::string_view name : known) {
        if (std::max(word.size(), name.size()) > longest) {
            continue;
        }
        const std::size_t distance = edit_distance(word, name);
        if (distance < best_distance) {
            best_distance = distance;
            best = name;
        }
    }
    return best.empty() ? "" : "; did you mean " + in_quotes(best) + "?";
}

} // namespace brume::language

#include "common/refusal.hpp"

#include "common/finite.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <span>

namespace brume {
namespace {

// Cuts the text short if it must, and does not allocate.
void copy_text(std::span<char> to, std::initializer_list<std::string_view> parts) {
    std::size_t length = 0;
    for (const std::string_view part : parts) {
        length += part.copy(to.data() + length, to.size() - 1 - length);
    }
    to[length] = '\0';
}

} // namespace

brume_error make_error(brume_result result, std::string_view field, std::int32_t index,
                       std::string_view reason) noexcept {
    brume_error error{.result = result, .index = index};
    copy_text(error.field, {field});
    copy_text(error.reason, {reason});
    std::array<char, 16> subscript{};
    if (index >= 0) {
        std::snprintf(subscript.data(), subscript.size(), "[%d]", index);
    }
    const std::size_t dot = std::min(field.find('.'), field.size());
    copy_text(error.message, {field.substr(0, dot), subscript.data(), field.substr(dot),
                              field.empty() ? "" : " ", reason});
    return error;
}

void refuse(brume_result result, std::string_view reason) {
    throw Refusal(make_error(result, "", -1, reason));
}

std::string to_text(double value) {
    std::array<char, 32> text{};
#ifdef __EMSCRIPTEN__ // to_chars brings tables that a page would have to download.
    std::snprintf(text.data(), text.size(), "%.7g", value);
    return text.data();
#else
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value,
                                       std::chars_format::general, 7)
                             .ptr};
#endif
}

void ArgumentChecker::refuse(std::string_view member, std::string_view reason,
                             brume_result result) const {
    std::string field(path_);
    field.append(path_.empty() || member.empty() ? "" : ".").append(member);
    throw Refusal(make_error(result, field.empty() ? "the argument" : field, index_, reason));
}

void ArgumentChecker::refuse_range(std::string_view member, double value, double least,
                                   double most) const {
    std::string wanted = "from " + to_text(least) + " to " + to_text(most);
    if (!is_finite(value)) {
        wanted = "a finite number";
    } else if (value < least && least == 0 && most == max_magnitude) {
        wanted = "0 or more";
    }
    refuse(member, "must be " + wanted + ", not " + to_text(value));
}

void ArgumentChecker::limit(std::string_view member, std::uint64_t count,
                            std::uint64_t most) const {
    if (count > most) {
        refuse(member,
               "is " + std::to_string(count) + ", past the limit of " + std::to_string(most),
               BRUME_ERROR_LIMIT);
    }
}

} // namespace brume

#include "fog/api/refusal.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>

namespace brume::fog {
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

std::string to_text(double value) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value,
                                       std::chars_format::general, 7)
                             .ptr};
}

void Checker::refuse(std::string_view member, std::string_view reason, brume_result result) const {
    std::string field(path_);
    field.append(path_.empty() || member.empty() ? "" : ".").append(member);
    throw Refusal(make_error(result, field.empty() ? "the argument" : field, index_, reason));
}

void Checker::refuse_range(std::string_view member, double value, double least, double most) const {
    std::string wanted = "from " + to_text(least) + " to " + to_text(most);
    if (!std::isfinite(value)) {
        wanted = "a finite number";
    } else if (value < least && least == 0 && most == max_magnitude) {
        wanted = "0 or more";
    }
    refuse(member, "must be " + wanted + ", not " + to_text(value));
}

glm::vec3 Checker::direction(std::string_view member, std::span<const float, 3> value) const {
    const glm::dvec3 given = vector(member, value);
    require(given != glm::dvec3(0), member, "must not be zero");
    return glm::normalize(given);
}

glm::dmat4 Checker::matrix(std::string_view member, std::span<const float, 16> value) const {
    // Without branches, so that it is vectorised: scenes hold thousands of these.
    int faults = 0;
    for (const float element : value) {
        faults += std::abs(element) <= max_magnitude ? 0 : 1;
    }
    for (std::size_t i = 0; faults > 0 && i < value.size(); ++i) {
        number(member, value[i]);
    }
    return glm::make_mat4(value.data());
}

VkImageLayout Checker::layout(std::string_view member, VkImageLayout value) const {
    constexpr std::array unreadable = {VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                       VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
                                       VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL,
                                       VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL,
                                       VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                       VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
    require(std::ranges::find(unreadable, value) == unreadable.end(), member,
            "must be a layout that shaders can sample: GENERAL or a read-only one");
    return value == VK_IMAGE_LAYOUT_UNDEFINED ? VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL : value;
}

void Checker::limit(std::string_view member, std::uint64_t count, std::uint64_t most) const {
    if (count > most) {
        refuse(member,
               "is " + std::to_string(count) + ", past the limit of " + std::to_string(most),
               BRUME_ERROR_LIMIT);
    }
}

} // namespace brume::fog

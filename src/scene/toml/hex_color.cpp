#include "scene/toml/hex_color.hpp"

#include "scene/images/image.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace brume::scene {

std::optional<glm::vec4> parse_hex(std::string_view text) {
    const std::size_t digits = text.size() - 1;
    if (!text.starts_with('#') || (digits != 3 && digits != 4 && digits != 6 && digits != 8)) {
        return std::nullopt;
    }
    const std::size_t width = digits > 4 ? 2 : 1;
    glm::vec4 color(1);
    for (std::size_t channel = 0; channel < digits / width; ++channel) {
        const char* first = &text[1 + channel * width];
        unsigned level = 0;
        if (std::from_chars(first, first + width, level, 16).ptr != first + width) {
            return std::nullopt;
        }
        color[static_cast<int>(channel)] = static_cast<float>(level * (width == 1 ? 17 : 1)) / 255;
    }
    return color;
}

std::string hex_text(const glm::vec4& srgb) {
    std::string text = "#";
    for (int channel = 0; channel < (srgb.a < 1 ? 4 : 3); ++channel) {
        const float share = srgb[channel] > 0 ? std::min(srgb[channel], 1.0F) : 0;
        text += fmt::format("{:02x}", std::lround(255 * share));
    }
    return text;
}

glm::vec4 decode_srgb(const glm::vec4& srgb) {
    // White is exactly 1, whatever the power rounds to.
    const auto decode = [](float level) { return level == 1 ? 1 : linear_from_srgb(level); };
    return {decode(srgb.r), decode(srgb.g), decode(srgb.b), srgb.a};
}

glm::vec4 encode_srgb(const glm::vec4& linear) {
    return {srgb_from_linear(linear.r), srgb_from_linear(linear.g), srgb_from_linear(linear.b),
            linear.a};
}

} // namespace brume::scene

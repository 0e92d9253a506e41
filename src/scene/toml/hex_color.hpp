// Colours as artists write them: "#ff8800", in sRGB. Alpha is never encoded.
#pragma once

#include <glm/ext/vector_float4.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace brume::scene {

// From #rgb, #rgba, #rrggbb or #rrggbbaa, each from 0 to 1. None for any other text.
std::optional<glm::vec4> parse_hex(std::string_view text);

// The nearest #rrggbb, or #rrggbbaa if it is not opaque.
std::string hex_text(const glm::vec4& srgb);

glm::vec4 decode_srgb(const glm::vec4& srgb);
glm::vec4 encode_srgb(const glm::vec4& linear);

} // namespace brume::scene

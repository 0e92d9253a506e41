// The picture's side of the work: from a file's samples to linear light, through fog, and back.
#pragma once

#include "scene/images/image.hpp"

#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>

namespace brume::apply {

// What integer samples mean. Floats are always linear.
enum class Curve : std::uint8_t { srgb, linear };

// Each pixel's light and transmittance.
using FogImage = std::span<const glm::vec4>;

struct Blend {
    Curve curve = Curve::srgb;
    scene::SampleType type = scene::SampleType::uint8; // Of the result.
    bool legacy = false;                               // As scene::Fog::legacy_blending.
};

// color * transmittance + light, with alpha kept. A pixel whose depth is missing stays clear. Grey
// stays grey unless the fog is coloured.
scene::Image composite(const scene::Image& color, std::span<const float> depth, FogImage fog,
                       const Blend& blend);

// One linear channel, of the size of `color`.
scene::Image transmittance_image(const scene::Image& color, std::span<const float> depth,
                                 FogImage fog, scene::SampleType type);

// The picture as 8-bit RGB, in which differences of level are about as the eye sees them.
scene::Image to_display_levels(const scene::Image& color, Curve curve);

// The linear colour that the picture's own haze tends to.
glm::vec3 estimate_airlight(const scene::Image& color, std::span<const float> depth, Curve curve);

} // namespace brume::apply

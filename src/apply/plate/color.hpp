// The picture's side of the work: from a file's samples to linear light, through fog, and back.
#pragma once

#include "apply/plate/picture.hpp"

#include <glm/exponential.hpp>
#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>

namespace brume::apply {

// Each pixel's light and transmittance.
using FogImage = std::span<glm::vec4>;

// Each channel's transmittance is the fog's one to the power of its exponent.
inline glm::vec3 tinted(float transmittance, const glm::vec3& tint_exponents) {
    return tint_exponents == glm::vec3(1) ? glm::vec3(transmittance)
                                          : glm::pow(glm::vec3(transmittance), tint_exponents);
}

// RGBA, whatever channels the picture has.
glm::vec4 linear_pixel(const Picture& picture, std::size_t index);

// For a picture of floats that has alpha. Dividing leaves the colour under no alpha as it is.
void multiply_by_alpha(scene::Image& image);
void divide_by_alpha(scene::Image& image);

// color * transmittance + light, with alpha kept. Grey stays grey unless the fog is coloured.
scene::Image composite(const Picture& picture, FogImage fog, const glm::vec3& tint_exponents,
                       scene::SampleType type, const Curve& curve);

// One linear channel, or three for a tint.
scene::Image transmittance_image(cv::Size size, FogImage fog, const glm::vec3& tint_exponents,
                                 scene::SampleType type);

// The picture as 8-bit RGB, in which differences of level are about as the eye sees them. It may
// share the picture's samples.
cv::Mat3b display_levels(const Picture& picture);

// The linear colour that the picture's own haze tends to.
glm::vec3 estimate_airlight(const Picture& picture, std::span<const float> depth);

} // namespace brume::apply

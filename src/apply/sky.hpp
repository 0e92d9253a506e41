// Telling the sky from the other places where a sensor measured nothing.
#pragma once

#include "apply/plate.hpp"

#include <glm/ext/vector_int3.hpp>

#include <algorithm>
#include <cstdlib>

namespace brume::apply {

// A picture in 8-bit levels, with at least three channels.
class Guide {
public:
    explicit Guide(const scene::Image& image)
        : width(image.width), height(image.height), channels_(image.channels),
          levels_(image.samples<std::uint8_t>().data()) {}

    glm::ivec3 operator[](std::size_t pixel) const {
        const std::uint8_t* levels = &levels_[pixel * channels_];
        return {levels[0], levels[1], levels[2]};
    }

    std::size_t width;
    std::size_t height;

private:
    std::size_t channels_;
    const std::uint8_t* levels_;
};

// In the channel that differs most.
inline int contrast(const glm::ivec3& a, const glm::ivec3& b) {
    return std::max(std::max(std::abs(a.r - b.r), std::abs(a.g - b.g)), std::abs(a.b - b.b));
}

// Unlike a measured depth, it says nothing about its neighbours.
inline constexpr float guessed_sky_depth = -sky_depth;

// Gives guessed_sky_depth to the missing pixels that look like sky.
void mark_sky(const Guide& guide, std::span<float> depth);

} // namespace brume::apply

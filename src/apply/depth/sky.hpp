// Telling the sky from the other places where a sensor measured nothing.
#pragma once

#include "apply/plate/picture.hpp"

#include <glm/ext/vector_int3.hpp>

#include <algorithm>
#include <cstdlib>

namespace brume::apply {

// A picture in 8-bit levels.
class Guide {
public:
    explicit Guide(const cv::Mat3b& image)
        : width(image.cols), height(image.rows), levels_(image.data) {}

    glm::ivec3 operator[](std::size_t pixel) const {
        const std::uint8_t* levels = &levels_[pixel * 3];
        return {levels[0], levels[1], levels[2]};
    }

    std::size_t width;
    std::size_t height;

private:
    const std::uint8_t* levels_;
};

// In the channel that differs most.
inline int contrast(const glm::ivec3& a, const glm::ivec3& b) {
    return std::max(std::max(std::abs(a.r - b.r), std::abs(a.g - b.g)), std::abs(a.b - b.b));
}

// Unlike a measured depth, it says nothing about its neighbours.
inline constexpr float guessed_sky_depth = -sky_depth;

// Gives guessed_sky_depth to the missing pixels that look like sky. Beside dense depth, a wide
// hole of any colour may be a render's background.
void mark_sky(const Guide& guide, std::span<float> depth, bool is_dense);

// Stereo spreads the disparity of roofs and wires over the blank sky between them. This gives
// guessed_sky_depth to all that looks like sky, unless it is matched closely or all over, as a wall
// is.
void forget_matches_in_sky(const Guide& guide, std::span<float> depth);

} // namespace brume::apply

// Measured depth is right to within a few pixels at best, so it is cleaned at a smaller size.
#pragma once

#include "apply/plate/picture.hpp"

#include <algorithm>

namespace brume::apply {

// A picture and its depth, both small.
struct Sketch {
    cv::Mat1f depth;
    cv::Mat3b colors;
};

inline constexpr float same_surface = 0.1F; // The share by which two nearnesses may differ.

// Either way between metres and nearness, which is linear across a plane and 0 for the sky.
inline cv::Mat1f reciprocal(const cv::Mat1f& values) {
    cv::Mat1f result(values.size());
    std::ranges::transform(pixels_of(values), result[0], [](float value) { return 1 / value; });
    return result;
}

// The weight of one pixel's word on another, from 2 to 207, by the sum of the differences of their
// 8-bit colours. It falls about as exp(-levels / 18), in arithmetic that fits 16 bits.
inline std::int16_t likeness(std::int16_t levels) {
    const auto margin = static_cast<std::uint16_t>(
        std::max<std::int16_t>(static_cast<std::int16_t>(72 - levels), 0));
    const auto square =
        static_cast<std::uint16_t>(static_cast<std::uint16_t>(margin * margin) >> 6);
    return static_cast<std::int16_t>((static_cast<std::uint16_t>(square * square) >> 5) + 2);
}

} // namespace brume::apply

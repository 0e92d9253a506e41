// What a data set says of its camera.
#pragma once

#include <glm/ext/vector_double2.hpp>

#include <optional>
#include <string>
#include <vector>

namespace brume::apply {

// A pinhole in pixels, as in OpenCV: the top left pixel's centre is (0, 0).
struct Calibration {
    // Whether its rays are within what floats can tell apart.
    [[nodiscard]] bool is_in_range() const;
    // The same camera for pictures that are so wide, if it is known what it was measured for.
    [[nodiscard]] Calibration for_width(double pixels) const;

    glm::dvec2 focal_length{1};
    glm::dvec2 principal_point{0};
    std::optional<double> baseline; // Of a stereo pair, in metres.
    double disparity_offset = 0;    // How far apart the pair's principal points are, in pixels.
    std::optional<double> width;    // Of the pictures that it was measured for.
    bool is_middlebury = false;     // Its data set's floats are disparity.
};

// Finite numbers between commas or white space. Nothing if the text holds anything else.
std::optional<std::vector<double>> parse_numbers(std::string_view text);

// Cityscapes' JSON, Middlebury's calib.txt, or the nine numbers of a 3x3 intrinsic matrix. Throws
// scene::Error.
Calibration read_calibration(const std::string& path);

} // namespace brume::apply

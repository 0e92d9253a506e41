// The lens that took a plate.
#pragma once

#include "stage/view.hpp"

#include <span>

namespace brume::apply {

// A pinhole in pixels, as in OpenCV: the top left pixel's centre is (0, 0).
struct Calibration {
    // Whether its rays are within what floats can tell apart.
    [[nodiscard]] bool is_in_range() const;

    glm::dvec2 focal_length{1};
    glm::dvec2 principal_point{0};
    std::optional<double> baseline; // Of a stereo pair, in metres.
};

// Finite numbers between commas or white space. Nothing if the text holds anything else.
std::optional<std::vector<double>> parse_numbers(std::string_view text);

// Cityscapes' JSON, or the nine numbers of a 3x3 intrinsic matrix. Throws scene::Error.
Calibration read_calibration(const std::string& path);

// A scene's camera at one time, with a calibration in place of its lens if there is one.
class Camera {
public:
    Camera(const scene::Camera& camera, double time, glm::uvec2 size,
           const std::optional<Calibration>& calibration);

    [[nodiscard]] const stage::View& view() const { return view_; }
    [[nodiscard]] glm::uvec2 size() const { return size_; }
    [[nodiscard]] glm::dmat4 clip_from_view() const;

    void view_depth_from_ray_length(std::span<float> depth) const;

private:
    stage::View view_;
    glm::uvec2 size_;
    glm::dvec2 axis_in_clip_{0};
};

} // namespace brume::apply

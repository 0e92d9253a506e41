// The lens that took a plate.
#pragma once

#include "apply/plate/calibration.hpp"
#include "apply/plate/picture.hpp"
#include "stage/view.hpp"

namespace brume::apply {

// What the command line says of the lens, beyond a scene's camera.
struct LensOptions {
    std::optional<Calibration> calibration; // In place of the camera's own lens.
    glm::dvec2 shift{0};                    // Right and up, in lengths of the frame's longer side.
};

// A scene's camera at one time. Its lens spans the picture's frame, and goes on over the overscan.
class Camera {
public:
    Camera(const scene::Camera& camera, double time, const Picture& picture,
           const LensOptions& options);

    // Its lens is centred, and wide enough to hold the picture.
    [[nodiscard]] stage::View view() const;
    [[nodiscard]] glm::uvec2 size() const { return size_; }
    [[nodiscard]] glm::dmat4 clip_from_view() const;

    // In view space, from a pixel and a depth along the camera's axis.
    [[nodiscard]] glm::vec3 point_at(glm::vec2 pixel, float depth) const {
        const glm::vec2 across = (pixel - axis_pixel_) * pixel_size_;
        return {glm::vec2(across.x, -across.y) * (view_.lens.orthographic ? 1 : depth), -depth};
    }

    // For each pixel of a row, the metres along its ray to a metre of depth.
    void ray_stretches(int y, std::span<float> stretches) const;
    void view_depth_from_ray_length(cv::Mat1f& depth) const;

private:
    stage::View view_;
    glm::uvec2 size_;
    glm::dvec2 axis_in_clip_{0};
    glm::vec2 axis_pixel_{0};
    glm::vec2 pixel_size_{1}; // In the units of the lens's extent.
};

} // namespace brume::apply

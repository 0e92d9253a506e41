#include "apply/plate/camera.hpp"

#include "scene/data/pose.hpp"

#include <glm/common.hpp>

namespace brume::apply {

Camera::Camera(const scene::Camera& camera, double time, const Picture& picture,
               const LensOptions& options)
    : size_(picture.image.width, picture.image.height) {
    const cv::Rect frame = picture.frame();
    const glm::dvec2 frame_size(frame.width, frame.height);
    const glm::dvec2 pixel_shape(picture.tags.pixel_aspect, 1);
    const glm::dvec2 shape = frame_size * pixel_shape;
    view_ = stage::View(camera, scene::world_from_camera(camera, time), shape.x / shape.y);

    glm::dvec2 pixel_size = 2.0 * view_.lens.half_extent / frame_size;
    glm::dvec2 axis = (frame_size - 1.0) / 2.0 + glm::dvec2(-options.shift.x, options.shift.y) *
                                                     std::max(shape.x, shape.y) / pixel_shape;
    if (options.calibration) {
        view_.lens.orthographic = false;
        pixel_size = 1.0 / options.calibration->focal_length;
        axis = options.calibration->principal_point;
    }
    axis += glm::dvec2(frame.x, frame.y);
    view_.lens.half_extent = pixel_size * glm::dvec2(size_) / 2.0;
    axis_in_clip_ = (2.0 * axis + 1.0) / glm::dvec2(size_) - 1.0;
    axis_pixel_ = axis;
    pixel_size_ = pixel_size;
}

stage::View Camera::view() const {
    stage::View centred = view_;
    centred.lens.half_extent *= 1.0 + glm::abs(axis_in_clip_);
    return centred;
}

glm::dmat4 Camera::clip_from_view() const {
    glm::dmat4 off_centre(1);
    off_centre[3] += glm::dvec4(axis_in_clip_, 0, 0);
    return off_centre * view_.lens.clip_from_view();
}

void Camera::ray_stretches(int y, std::span<float> stretches) const {
    const glm::vec2 step = view_.lens.orthographic ? glm::vec2(0) : pixel_size_;
    const float down = (static_cast<float>(y) - axis_pixel_.y) * step.y;
    const float axis = axis_pixel_.x;
    for (int x = 0; x < static_cast<int>(stretches.size()); ++x) {
        const float across = (static_cast<float>(x) - axis) * step.x;
        stretches[x] = std::sqrt(1 + across * across + down * down);
    }
}

void Camera::view_depth_from_ray_length(cv::Mat1f& depth) const {
    std::vector<float> stretches(depth.cols);
    for (int y = 0; y < depth.rows; ++y) {
        ray_stretches(y, stretches);
        std::transform(depth[y], depth[y] + depth.cols, stretches.begin(), depth[y],
                       std::divides());
    }
}

} // namespace brume::apply

#include "apply/camera.hpp"

#include "scene/base/files.hpp"
#include "scene/data/pose.hpp"
#include "scene/gltf/json.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace brume::apply {
namespace {

constexpr std::size_t max_calibration_bytes = 1 << 20;

double positive(const scene::Value& value) {
    if (value.as_finite() <= 0) {
        value.must_be("above 0");
    }
    return value.number;
}

Calibration from_json(const scene::Value& root) {
    const scene::Value& lens = root.at("intrinsic");
    Calibration calibration{{positive(lens.at("fx")), positive(lens.at("fy"))},
                            {lens.at("u0").as_finite(), lens.at("v0").as_finite()}};
    const scene::Value* rig = root.find("extrinsic");
    if (rig != nullptr && rig->find("baseline") != nullptr) {
        calibration.baseline = positive(rig->at("baseline"));
    }
    return calibration;
}

Calibration from_matrix(std::string_view text, const std::string& path) {
    const std::vector<double> k = parse_numbers(text).value_or(std::vector<double>());
    if (k.size() != 9 || k[6] != 0 || k[7] != 0 || k[8] != 1) {
        throw scene::Error({path}, "a camera file must be Cityscapes' JSON, or the nine numbers "
                                   "fx 0 cx 0 fy cy 0 0 1");
    }
    return {{k[0], k[4]}, {k[2], k[5]}};
}

} // namespace

bool Calibration::is_in_range() const {
    return std::min(focal_length.x, focal_length.y) >= 1 &&
           std::max({focal_length.x, focal_length.y, std::abs(principal_point.x),
                     std::abs(principal_point.y)}) <= 1e7;
}

std::optional<std::vector<double>> parse_numbers(std::string_view text) {
    constexpr std::string_view separators = ", \t\r\n";
    std::vector<double> numbers;
    for (std::size_t at = text.find_first_not_of(separators); at < text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, at), text.size());
        const auto [last, error] =
            std::from_chars(&text[at], text.data() + end, numbers.emplace_back());
        if (error != std::errc() || last != text.data() + end || !std::isfinite(numbers.back())) {
            return std::nullopt;
        }
        at = text.find_first_not_of(separators, end);
    }
    return numbers;
}

Calibration read_calibration(const std::string& path) {
    const std::string text = scene::read_text_file(path, max_calibration_bytes);
    const Calibration calibration = text.find('{') != std::string::npos
                                        ? from_json(scene::parse_json(text, path, true))
                                        : from_matrix(text, path);
    if (!calibration.is_in_range()) {
        throw scene::Error(
            {path},
            "the focal lengths must be from 1 to 1e7 pixels, and the principal point within 1e7");
    }
    return calibration;
}

Camera::Camera(const scene::Camera& camera, double time, glm::uvec2 size,
               const std::optional<Calibration>& calibration)
    : view_(camera, scene::world_from_camera(camera, time), static_cast<double>(size.x) / size.y),
      size_(size) {
    if (calibration) {
        view_.lens.orthographic = false;
        view_.lens.half_extent = glm::dvec2(size) / (2.0 * calibration->focal_length);
        axis_in_clip_ = (2.0 * calibration->principal_point + 1.0) / glm::dvec2(size) - 1.0;
    }
}

glm::dmat4 Camera::clip_from_view() const {
    glm::dmat4 matrix = view_.lens.clip_from_view();
    matrix[2] -= glm::dvec4(axis_in_clip_, 0, 0);
    return matrix;
}

void Camera::view_depth_from_ray_length(std::span<float> depth) const {
    if (view_.lens.orthographic) {
        return;
    }
    const glm::vec2 step = 2.0 * view_.lens.half_extent / glm::dvec2(size_);
    const glm::vec2 axis = ((axis_in_clip_ + 1.0) * glm::dvec2(size_) - 1.0) / 2.0;
    for (std::uint32_t y = 0; y < size_.y; ++y) {
        for (std::uint32_t x = 0; x < size_.x; ++x) {
            const glm::vec2 slope = (glm::vec2(x, y) - axis) * step;
            depth[std::size_t{y} * size_.x + x] /=
                std::sqrt(1 + slope.x * slope.x + slope.y * slope.y);
        }
    }
}

} // namespace brume::apply

#include "stage/view.hpp"

#include "scene/data/pose.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace brume::stage {

glm::dmat4 Lens::clip_from_view() const {
    glm::dmat4 matrix(0);
    matrix[0][0] = 1 / half_extent.x;
    matrix[1][1] = -1 / half_extent.y; // Vulkan's clip Y points down.
    const double depth_scale = (orthographic ? 1 : near) / (far - near);
    matrix[2][2] = depth_scale;
    matrix[3][2] = depth_scale * far;
    if (orthographic) {
        matrix[3][3] = 1;
    } else {
        matrix[2][3] = -1;
    }
    return matrix;
}

View::View(const scene::Camera& camera, const glm::dmat4& world_from_camera, double aspect)
    : origin(world_from_camera[3]), view_from_world(glm::transpose(glm::dmat3(world_from_camera))),
      lens{.half_extent = scene::half_extent(camera, static_cast<float>(aspect)),
           .orthographic = camera.ortho_height.has_value(),
           .near = camera.near,
           .far = camera.far} {}

glm::dmat4 recentre(glm::dmat4 transform, const glm::dvec3& origin) {
    transform[3] -= glm::dvec4(origin, 0);
    return transform;
}

glm::dmat4 View::clip_from_world() const {
    return lens.clip_from_view() * view_from_world;
}

View View::widened() const {
    View wide = *this;
    wide.lens.half_extent *= 1.05;
    return wide;
}

Box::Box(const glm::dmat4& transform, const glm::dvec3& min, const glm::dvec3& max)
    : centre(transform * glm::dvec4((min + max) / 2.0, 1)),
      half_axes{glm::dvec3(transform[0]) * ((max.x - min.x) / 2),
                glm::dvec3(transform[1]) * ((max.y - min.y) / 2),
                glm::dvec3(transform[2]) * ((max.z - min.z) / 2)},
      radius(glm::length(glm::dvec3(reach({1, 0, 0}), reach({0, 1, 0}), reach({0, 0, 1})))) {}

double Box::reach(const glm::dvec3& direction) const {
    return std::abs(glm::dot(half_axes[0], direction)) +
           std::abs(glm::dot(half_axes[1], direction)) +
           std::abs(glm::dot(half_axes[2], direction));
}

bool Box::may_touch_sphere(const glm::dvec3& position, double sphere_radius) const {
    const glm::dvec3 offset = position - centre;
    const double limit = radius + sphere_radius;
    return glm::dot(offset, offset) <= limit * limit;
}

Frustum::Frustum(const glm::dmat4& clip_from_world) {
    const glm::dmat4 rows = glm::transpose(clip_from_world);
    planes_ = {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1], rows[2]};
    for (glm::dvec4& plane : planes_) {
        plane /= glm::length(glm::dvec3(plane));
    }
}

bool Frustum::may_touch(const Box& box) const {
    return std::ranges::all_of(planes_, [&](const glm::dvec4& plane) {
        return glm::dot(plane, glm::dvec4(box.centre, 1)) >= -box.reach(plane);
    });
}

bool Frustum::may_touch_sphere(const glm::dvec3& position, double radius) const {
    return std::ranges::all_of(planes_, [&](const glm::dvec4& plane) {
        return glm::dot(plane, glm::dvec4(position, 1)) >= -radius;
    });
}

} // namespace brume::stage

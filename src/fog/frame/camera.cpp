#include "fog/frame/camera.hpp"

#include "fog/base/checker.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <cmath>

namespace brume::fog {
namespace {

using glm::dmat3;
using glm::dmat4;
using glm::dvec3;
using glm::dvec4;

// All in view space. A ray's origin and direction are these matrices times (x, y, 1) of its pixel.
struct Projection {
    dmat4 rows; // Pixel x, pixel y, clip z and clip w, from the eye.
    dvec3 eye{0};
    dvec3 forward{0};
    dmat3 origins{0};
    dmat3 directions{0};
    bool is_reversed = false;
};

dmat4 pixel_rows(const brume_camera& camera, glm::dvec2 size, const Checker& check) {
    dmat4 rows = glm::transpose(check.matrix("clip_from_view", camera.clip_from_view));
    check.require(glm::determinant(rows) != 0, "clip_from_view", "is singular");
    if (camera.flip_y != 0) {
        rows[1] = -rows[1];
    }
    for (int axis = 0; axis < 2; ++axis) {
        const double jitter = check.number("jitter_pixels", camera.jitter_pixels[axis]);
        rows[axis] = rows[axis] * (0.5 * size[axis]) + rows[3] * (0.5 * size[axis] - 0.5 + jitter);
    }
    return rows;
}

Projection perspective(dmat4 rows, const Checker& check) {
    const dmat3 pixel_from_view =
        glm::transpose(dmat3(dvec3(rows[0]), dvec3(rows[1]), dvec3(rows[3])));
    check.require(glm::determinant(pixel_from_view) != 0, "clip_from_view",
                  "is not a projection; is it stored by rows?");
    const double w_per_metre = glm::length(dvec3(rows[3]));
    Projection projection;
    projection.directions = glm::inverse(pixel_from_view / w_per_metre);
    rows /= w_per_metre;
    projection.eye = projection.directions * -dvec3(rows[0].w, rows[1].w, rows[3].w);
    for (int i = 0; i < 4; ++i) {
        rows[i].w = glm::dot(rows[i], dvec4(projection.eye, 1));
    }
    projection.rows = rows;
    projection.forward = rows[3];
    projection.is_reversed = rows[2].w > 0;
    return projection;
}

// The matrix cannot tell reversed depth from the other handedness, but a camera usually stands at
// the near end of its depth range.
bool is_reversed(brume_depth_order order, double camera_depth, const Checker& check) {
    if (order != BRUME_DEPTH_ORDER_INFERRED) {
        return order == BRUME_DEPTH_ORDER_REVERSED;
    }
    constexpr double margin = 0.02;
    check.require(camera_depth < margin || camera_depth > 1 - margin, "depth_order",
                  "must be STANDARD or REVERSED, since this orthographic camera stands between "
                  "its near and far planes");
    return camera_depth > 0.5;
}

Projection orthographic(dmat4 rows, brume_depth_order order, const Checker& check) {
    rows /= rows[3].w;
    const dvec3 depth_gradient = rows[2];
    const dvec3 axis = glm::normalize(glm::cross(dvec3(rows[0]), dvec3(rows[1])));
    const dvec3 deeper = glm::dot(axis, depth_gradient) > 0 ? axis : -axis;
    check.require(glm::dot(deeper, glm::normalize(depth_gradient)) > 1 - 1e-9, "clip_from_view",
                  "is orthographic, so its near plane must face its rays");
    Projection projection;
    projection.rows = rows;
    projection.is_reversed = is_reversed(order, rows[2].w, check);
    projection.forward = projection.is_reversed ? -deeper : deeper;
    const dmat3 view_from_pixel =
        glm::inverse(glm::transpose(dmat3(dvec3(rows[0]), dvec3(rows[1]), axis)));
    projection.origins = {view_from_pixel[0], view_from_pixel[1],
                          view_from_pixel * -dvec3(rows[0].w, rows[1].w, 0)};
    projection.directions[2] = projection.forward;
    return projection;
}

void read_depth(const brume_depth& depth, const Projection& projection, glsl::BrumeFrame& frame) {
    const Checker check("depth");
    check.within<int>("encoding", depth.encoding, BRUME_DEPTH_PROJECTED, BRUME_DEPTH_LINEAR);
    const dvec4 z_row = projection.rows[2];
    const bool is_perspective = projection.origins == dmat3(0);
    // Orthographic view depth is metres_per_z * z + depth_at_zero, and may start behind the camera.
    const double metres_per_z = is_perspective ? 0 : 1 / glm::dot(dvec3(z_row), projection.forward);
    const double depth_at_zero = -z_row.w * metres_per_z;
    const double bias = is_perspective ? 0 : frame.max_distance;

    frame.nearness_bias = static_cast<float>(bias);
    frame.least_nearness = 1 / (frame.max_distance + frame.nearness_bias);
    frame.depth_numerator = {0, 0, 0, 1};
    frame.surface_texels =
        projection.is_reversed ? glm::vec2(0, glsl::far) : glm::vec2(-glsl::far, 1);
    if (depth.encoding == BRUME_DEPTH_LINEAR) {
        frame.depth_denominator = {check.positive("metres_per_unit", depth.metres_per_unit), bias};
        frame.surface_texels = {0, glsl::far};
    } else if (is_perspective) {
        // z / w = dot(z_row.xyz, direction) + z_row.w * nearness
        frame.depth_numerator = dvec4(1, -(dvec3(z_row) * projection.directions)) / z_row.w;
        frame.depth_denominator = {0, 1};
    } else {
        frame.depth_denominator = {metres_per_z, depth_at_zero + bias};
    }
    frame.has_depth = depth.view != 0 ? 1 : 0;
    if (frame.has_depth == 0) {
        frame.surface_texels = {0, 0};
    }
}

} // namespace

glm::dvec3 read_camera(const brume_camera& camera, const brume_depth& depth,
                       glsl::BrumeFrame& frame) {
    const Checker check("camera");
    const dmat4 view_from_world = check.matrix("view_from_world", camera.view_from_world);
    const dmat3 turn(view_from_world);
    const dmat3 skew = glm::transpose(turn) * turn - dmat3(1);
    check.require(glm::length(skew[0]) + glm::length(skew[1]) + glm::length(skew[2]) < 0.01 &&
                      glm::transpose(view_from_world)[3] == dvec4(0, 0, 0, 1),
                  "view_from_world",
                  "must be a rotation and a translation, column-major, with no scale");
    const dmat3 world_from_view = glm::inverse(turn);

    check.within<int>("depth_order", camera.depth_order, BRUME_DEPTH_ORDER_INFERRED,
                      BRUME_DEPTH_ORDER_REVERSED);
    const dmat4 rows = pixel_rows(camera, frame.last_pixel + 1, check);
    const Projection projection = dvec3(rows[3]) == dvec3(0)
                                      ? orthographic(rows, camera.depth_order, check)
                                      : perspective(rows, check);
    const dmat3 origins = world_from_view * projection.origins;
    const dmat3 directions = world_from_view * projection.directions;
    frame.ray_origin_dx = origins[0];
    frame.ray_origin_dy = origins[1];
    frame.ray_origin = origins[2];
    frame.ray_direction_dx = directions[0];
    frame.ray_direction_dy = directions[1];
    frame.ray_direction = directions[2];
    const auto in_world = [&](const dvec4& row) { return glm::vec4(dvec3(row) * turn, row.w); };
    frame.pixel_x_row = in_world(projection.rows[0]);
    frame.pixel_y_row = in_world(projection.rows[1]);
    frame.pixel_w_row = in_world(projection.rows[3]);
    frame.forward = projection.forward * turn;
    frame.pixel_footprint = {std::max(glm::length(origins[0]), glm::length(origins[1])),
                             std::max(glm::length(directions[0]), glm::length(directions[1]))};
    read_depth(depth, projection, frame);
    return world_from_view * (projection.eye - dvec3(view_from_world[3]));
}

} // namespace brume::fog

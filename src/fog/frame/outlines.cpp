// Samples cannot find what falls between them, so thin things are found here from their shapes.
#include "fog/frame/frame_data.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/packing.hpp>

#include <cmath>

namespace brume::fog {
namespace {

bool is_perspective(const glsl::BrumeFrame& frame) {
    return frame.pixel_footprint.y > 0;
}

// The way that the camera looks at a point, of any length.
glm::vec3 sight_of(const glm::vec3& position, const glsl::BrumeFrame& frame) {
    return is_perspective(frame) ? position : frame.forward;
}

// A plane as a function of a pixel, (x, y, 1), that is positive where its ray passes on the side
// that `normal` points to. The plane holds `point` and the line of sight to it.
glm::vec3 on_screen(const glm::vec3& normal, const glm::vec3& point,
                    const glsl::BrumeFrame& frame) {
    return {glm::dot(normal, frame.ray_origin_dx + frame.ray_direction_dx),
            glm::dot(normal, frame.ray_origin_dy + frame.ray_direction_dy),
            is_perspective(frame) ? glm::dot(normal, frame.ray_direction)
                                  : glm::dot(normal, frame.ray_origin - point)};
}

// A core is lit through the mean of each slice, which is wrong in thick, uneven fog. There the
// lattices take over, so this share of the core is left.
float share_of_core_in_smoke(const glm::vec3& position, float depth_m, const FrameData& data) {
    constexpr float least = 0.12F;
    constexpr float slice_per_metre = 0.15F; // About how long a slice is, for each metre of depth.
    float density = 0;
    for (const std::uint32_t index : data.uneven_volumes) {
        const glsl::Volume& volume = data.volumes[index];
        const glm::vec3 local =
            (position - volume.center) * glm::mat3(volume.local_x, volume.local_y, volume.local_z);
        const glm::vec3 reach = glm::abs(local) / volume.half_size;
        // It fades outside the box, so that nothing jumps as a lamp enters.
        const float inside =
            volume.shape == SHAPE_WORLD
                ? 1
                : std::clamp(5 - 4 * std::max({reach.x, reach.y, reach.z}), 0.0F, 1.0F);
        density += std::abs(volume.density) * inside;
    }
    const float optical_depth = density * data.frame.extinction_scale * slice_per_metre * depth_m;
    return std::max(1 / (1 + optical_depth * optical_depth), least);
}

} // namespace

glm::uvec2 widths_in_cells(const glsl::Volume& volume, const glsl::BrumeFrame& frame) {
    // Nothing is widened to more than this, nor by more than the inverse of the other.
    constexpr float widest_cells = 2;
    constexpr float thinnest_cells = 1e-3F;
    const float depth_m = glm::dot(frame.forward, volume.center);
    const float pixel_m = pixel_m_at(frame, depth_m);
    const glm::mat3 rows(volume.local_x, volume.local_y, volume.local_z);
    // Between its two faces across each axis, it is at least this thick.
    const glm::vec3 thickness_squared =
        4.0F * volume.half_size * volume.half_size /
        glm::vec3(glm::dot(rows[0], rows[0]), glm::dot(rows[1], rows[1]),
                  glm::dot(rows[2], rows[2]));
    const float widest_m = widest_cells * frame.cell_pixels.x * pixel_m;
    if (volume.shape == SHAPE_WORLD || depth_m <= 0 ||
        std::min({thickness_squared.x, thickness_squared.y, thickness_squared.z}) >
            widest_m * widest_m) {
        return glsl::wide_enough;
    }
    const glm::mat3 axes = glm::inverse(glm::transpose(rows));
    const glm::vec3 sight = glm::normalize(sight_of(volume.center, frame));
    glm::vec3 widths(widest_cells);
    for (int axis = 0; axis < 3; ++axis) {
        // It is no use to stretch an axis that points at the camera.
        const glm::vec3 across = axes[axis] - sight * glm::dot(axes[axis], sight);
        const float sine_squared = glm::dot(across, across) / glm::dot(axes[axis], axes[axis]);
        const glm::vec2 slope = on_screen(across, {}, frame);
        if (sine_squared > 0.01F && slope != glm::vec2(0)) {
            const float width_m =
                2 * glm::dot(volume.half_size, glm::abs(glm::normalize(across) * axes));
            const float cell_m = pixel_m * glm::length(glm::normalize(slope) * frame.cell_pixels);
            widths[axis] =
                std::clamp(width_m / cell_m + widest_cells * std::max(1 - 4 * sine_squared, 0.0F),
                           thinnest_cells, widest_cells);
        }
    }
    return {glm::packHalf2x16({widths.x, widths.y}), glm::packHalf2x16({widths.z, widest_cells})};
}

float share_of_picture(const glsl::BrumeLight& spot, const glsl::BrumeFrame& frame) {
    const float depth_m =
        glm::dot(frame.forward, spot.position + 0.5F * spot.range * spot.direction);
    const float pixel_m = pixel_m_at(frame, std::max(depth_m, 1e-3F));
    const glm::vec2 picture_m = glm::vec2(frame.last_pixel + 1) * pixel_m;
    return std::min(
        spot.range * spot.range * std::acos(spot.cos_outer) / (picture_m.x * picture_m.y), 1.0F);
}

float core_radius_of(const glsl::BrumeLight& lamp, const Settings& settings,
                     const FrameData& data) {
    const Preset& preset = settings.preset;
    const glsl::BrumeFrame& frame = data.frame;
    const float depth_m = std::max(glm::dot(frame.forward, lamp.position), 0.0F);
    const glm::vec2 cell = cell_footprint(frame);
    const float cell_m = cell.x + cell.y * depth_m;
    if (lamp.cos_outer < -1) {
        const float cells =
            preset.point_core_cells *
            data.crowd.core_scale(2 * preset.point_core_cells * frame.cell_pixels.y, frame);
        return cells * cell_m *
               (settings.lattice_count() > 0 ? share_of_core_in_smoke(lamp.position, depth_m, data)
                                             : 1);
    }
    // A cookie may have edges anywhere, as fine as this share of the cone.
    constexpr float cookie_detail = 0.03F;
    const float outer = std::acos(lamp.cos_outer);
    const float penumbra =
        (outer - std::acos(std::min(lamp.cos_outer + 1 / lamp.cone_scale, 1.0F))) /
        std::max(lamp.cone_falloff, 1.0F);
    const float detail_radians =
        lamp.cookie != BRUME_NONE
            ? std::min(penumbra,
                       cookie_detail * outer * frame.cookie_crowding * frame.cookie_crowding)
            : penumbra;
    // The penumbra widens with distance from the lamp, and so do the cells if it shines away from
    // the camera. A core of twice the lamp's range holds all of its light.
    const float gain = detail_radians - preset.beam_cells * cell.y *
                                            std::max(glm::dot(frame.forward, lamp.direction), 0.0F);
    // Cells have no width beside the camera. A beam that starts there, or behind it, is still thin
    // wherever they outgrow it.
    const float needs_m = preset.beam_cells *
                          (cell.x + cell.y * std::max(depth_m, 0.25F * glm::length(lamp.position)));
    const float beam_m = preset.beam_cells == 0            ? 0
                         : gain * 2 * lamp.range > needs_m ? needs_m / gain
                                                           : 2 * lamp.range;
    return std::max(preset.spot_core_cells * cell_m, beam_m);
}

void place_cone(const glsl::BrumeLight& spot, const Placed& bounds, const glsl::BrumeFrame& frame,
                std::vector<Placed>& placed) {
    // Seen from outside it, a cone lies between the two planes that touch it and hold the camera.
    const glm::vec3 sight = sight_of(spot.position, frame);
    const glm::vec3 side = glm::cross(sight, spot.direction);
    const float sine_squared = (1 - spot.cos_outer * spot.cos_outer) * glm::dot(sight, sight) /
                               std::max(glm::dot(side, side), 1e-30F);
    if (spot.cos_outer <= 0 || !(sine_squared > 0 && sine_squared < 0.98F)) {
        placed.push_back(bounds);
        return;
    }
    const glm::vec3 along = glm::normalize(glm::cross(side, sight)) * std::sqrt(sine_squared);
    const glm::vec3 aside = glm::normalize(side) * std::sqrt(1 - sine_squared);
    const std::array planes = {on_screen(along + aside, spot.position, frame),
                               on_screen(along - aside, spot.position, frame)};

    constexpr float square = BRUME_CORE_BIN_PIXELS;
    constexpr float margin_pixels = 1;
    for (float top = std::floor((bounds.rect.low.y + 0.5F) / square) * square;
         top < bounds.rect.high.y + 0.5F; top += square) {
        Placed row = bounds;
        row.rect.low.y = row.rect.high.y = top;
        for (const glm::vec3& plane : planes) {
            const float at_left =
                plane.z + plane.y * (plane.y > 0 ? top + square : top - margin_pixels);
            if (plane.x > 0) {
                row.rect.low.x = std::max(row.rect.low.x, -at_left / plane.x - margin_pixels);
            } else if (plane.x < 0) {
                row.rect.high.x = std::min(row.rect.high.x, -at_left / plane.x + margin_pixels);
            } else if (at_left < 0) {
                row.rect.high.x = -1;
            }
        }
        if (row.rect.low.x <= row.rect.high.x) {
            placed.push_back(row);
        }
    }
}

} // namespace brume::fog

#include "fog/frame/bounce_maps.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/vector_relational.hpp>

#include <cmath>
#include <optional>

namespace brume::fog {
namespace {

// Its columns run from the volume's centre to the middles of its faces.
glm::dmat3 half_edges_of(const glsl::Volume& volume) {
    glm::dmat3 edges =
        glm::inverse(glm::transpose(glm::dmat3(volume.local_x, volume.local_y, volume.local_z)));
    for (int axis = 0; axis < 3; ++axis) {
        edges[axis] *= volume.half_size[axis];
    }
    return edges;
}

BounceBox box_about(const glm::dmat3& half_edges, const glm::dvec3& center,
                    const glm::dmat3& axes) {
    const glm::dvec3 half = glm::abs(half_edges[0] * axes) + glm::abs(half_edges[1] * axes) +
                            glm::abs(half_edges[2] * axes);
    return {axes, center * axes - half, center * axes + half};
}

double longest_side(const glm::dvec3& sides) {
    return std::max({sides.x, sides.y, sides.z});
}

// Cuts a box down to the cube that holds the fog in view. The cut moves by whole cells of the cube,
// so those of a larger box stay where they are in the world.
void cut_to_reach(BounceBox& box, const FrameData& data) {
    const double cell_m = 2.0 * data.frame.fog_map_reach / (BOUNCE_SIDE - 1);
    const glm::dvec3 eye = data.eye_in_world * box.axes;
    const glm::dvec3 low =
        glm::floor((eye - double{data.frame.fog_map_reach}) / cell_m) * cell_m - eye;
    box.low = glm::max(box.low, low);
    box.high = glm::max(glm::min(box.high, low + BOUNCE_SIDE * cell_m), box.low + 1e-5);
}

// The solver is exact along the last axis, which must therefore be where cells are closest.
void put_thinnest_last(BounceBox& box) {
    for (int axis = 0; axis < 2; ++axis) {
        if (box.high[axis] - box.low[axis] < box.high.z - box.low.z) {
            std::swap(box.axes[axis], box.axes[2]);
            std::swap(box.low[axis], box.low.z);
            std::swap(box.high[axis], box.high.z);
        }
    }
}

std::optional<BounceBox> box_of_global_fog(const Scene& scene, const FrameData& data) {
    const glsl::BrumeFrame& frame = data.frame;
    const bool fills_world = std::ranges::any_of(scene.volumes, [](const Volume& entry) {
        return entry.volume.shape == SHAPE_WORLD && entry.volume.density > 0;
    });
    if (!fills_world && (frame.density == 0 || frame.sun_count == 0)) {
        return std::nullopt;
    }
    const Axes axes = axes_about(frame.up, frame.up);
    BounceBox box{
        {axes.right, axes.up, axes.forward}, glm::dvec3(-glsl::far), glm::dvec3(glsl::far), true};
    if (!fills_world && frame.height_falloff > 0) {
        // Above this top lies a fiftieth of the fog, or of a free path if that is less.
        constexpr double thinning = 4;
        const double rise_m = 1 / double{frame.height_falloff};
        const double free_path_m = 1 / (double{frame.density} * frame.extinction_scale + 1e-20);
        const double top_m = rise_m * (thinning + std::max(std::log(rise_m / free_path_m), 0.0));
        box.high.z = std::max(top_m - frame.eye_height, -0.9 * frame.fog_map_reach);
        // Little that goes this deep comes back, and a deeper box would blur the top.
        box.low.z = -frame.eye_height -
                    std::max(std::min(thinning * free_path_m, 2 * top_m), -2.0 * frame.eye_height);
    }
    return box;
}

} // namespace

double BounceBox::distance_to(const glm::dvec3& point) const {
    return glm::distance(point * axes, glm::clamp(point * axes, low, high));
}

glsl::BrumeFogMap BounceBox::as_map() const {
    const auto row = [&](int axis) {
        const double cells_per_m = BOUNCE_SIDE / (high[axis] - low[axis]);
        return glm::vec4(axes[axis] * cells_per_m, -low[axis] * cells_per_m - 0.5);
    };
    return {.u_row = row(0),
            .v_row = row(1),
            .w_row = row(2),
            .last_texel = glm::vec3(BOUNCE_SIDE - 1),
            .step_count = BOUNCE_SIDE,
            .kind = is_global ? BRUME_MAP_OF_GLOBAL_FOG : BRUME_MAP_OF_VOLUMES};
}

// A volume joins a box that it touches, unless the box's cells would then be too coarse for it.
// Thin volumes light each other as an even fog would, so they share coarser cells, and need not
// touch. Once there are no more boxes to be had, it joins the one that fits it best.
std::uint16_t BounceBoxes::join(const glsl::Volume& volume, const glm::dvec3& center) {
    constexpr double most_volumes_across = 6;
    const glm::dmat3 half_edges = half_edges_of(volume);
    const Axes own_axes = axes_about(glm::normalize(half_edges[2]), glm::normalize(half_edges[1]));
    const BounceBox own =
        box_about(half_edges, center, {own_axes.right, own_axes.up, own_axes.forward});
    const double side_m = longest_side(own.high - own.low);
    constexpr double thick_depth = 3;
    const double thinness = volume.shader == BRUME_NONE
                                ? std::clamp(thick_depth / (volume.density * side_m), 1.0, 4.0)
                                : 1;
    const bool is_full = boxes.size() == MOST_BOUNCE_MAPS - 1;
    double best_side = is_full ? HUGE_VAL : most_volumes_across * thinness * side_m;
    std::size_t best = boxes.size();
    BounceBox best_box = own;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        const BounceBox& box = boxes[i];
        const BounceBox part = box_about(half_edges, center, box.axes);
        const BounceBox both{box.axes, glm::min(box.low, part.low), glm::max(box.high, part.high)};
        const bool touches = glm::all(
            glm::lessThanEqual(glm::max(box.low, part.low),
                               glm::min(box.high, part.high) + 4 * (thinness - 1) * side_m));
        if ((touches || is_full) && longest_side(both.high - both.low) < best_side) {
            best_side = longest_side(both.high - both.low);
            best = i;
            best_box = both;
        }
    }
    boxes.resize(std::max(boxes.size(), best + 1));
    boxes[best] = best_box;
    return static_cast<std::uint16_t>(best);
}

void BounceBoxes::plan(const Scene& scene, const FrameData& data) {
    boxes.clear();
    box_of_volume.assign(scene.volumes.size(), MOST_BOUNCE_MAPS);
    if (data.frame.sun_count + data.lamp_count == 0) {
        return;
    }
    ranked_.clear();
    for (std::uint32_t i = 0; i < scene.volumes.size(); ++i) {
        const glsl::Volume& volume = scene.volumes[i].volume;
        if (volume.density > 0 && volume.shape != SHAPE_WORLD &&
            glm::distance(glm::dvec3(volume.center), data.eye) <
                data.frame.fog_map_reach + volume.bounding_radius) {
            ranked_.emplace_back(-volume.bounding_radius, i);
        }
    }
    std::ranges::sort(ranked_);
    for (const auto& [rank, i] : ranked_) {
        const glsl::Volume& volume = scene.volumes[i].volume;
        box_of_volume[i] = join(volume, glm::dvec3(volume.center) - data.eye);
    }
    if (const auto global = box_of_global_fog(scene, data)) {
        boxes.push_back(*global);
    }
    for (BounceBox& box : boxes) {
        cut_to_reach(box, data);
        put_thinnest_last(box);
    }
}

std::uint32_t BounceBoxes::list_lamps(const BounceBox& box, FrameData& data) {
    constexpr std::size_t most_lamps = 16;
    ranked_.clear();
    const double size_m = longest_side(box.high - box.low);
    for (std::uint32_t i = 0; i < data.lamp_count; ++i) {
        const glsl::BrumeLight& lamp = data.lights[i];
        if (const double gap_m = box.distance_to(lamp.position); gap_m < lamp.range) {
            const double brightness = glm::length(lamp.color) * std::min(1 - lamp.cos_outer, 2.0F);
            ranked_.emplace_back(
                -brightness * (1 - gap_m / lamp.range) / std::pow(gap_m + 0.25 * size_m, 2), i);
        }
    }
    const std::size_t count = std::min(ranked_.size(), most_lamps);
    std::ranges::partial_sort(ranked_, ranked_.begin() + static_cast<std::ptrdiff_t>(count));
    for (const auto& [rank, lamp] : std::span(ranked_).first(count)) {
        data.words.push_back(lamp);
    }
    return static_cast<std::uint32_t>(count);
}

} // namespace brume::fog

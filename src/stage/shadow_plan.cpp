#include "stage/shadow_plan.hpp"

#include <brume/brume.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace brume::stage {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr int cascade_count = 4;
// A spot wider than this wastes most of one map on its rim, and takes cube faces instead.
constexpr double widest_single_map_degrees = 60;
constexpr double lamp_near_metres = 0.002;

struct Bounds {
    glm::dvec3 min{infinity};
    glm::dvec3 max{-infinity};

    void add(const glm::dvec3& low, const glm::dvec3& high) {
        min = glm::min(min, low);
        max = glm::max(max, high);
    }
};

// A rotation into a space where the light travels along -Z.
glm::dmat3 light_from_world(const glm::dvec3& direction) {
    const glm::dvec3 back = -glm::normalize(direction);
    const glm::dvec3 up = std::abs(back.y) < 0.999 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, 1);
    const glm::dvec3 right = glm::normalize(glm::cross(up, back));
    return glm::transpose(glm::dmat3(right, glm::cross(back, right), back));
}

glm::dmat4 seen_from(const glm::dmat3& rotation, const glm::dvec3& rotated_position) {
    glm::dmat4 matrix(rotation);
    matrix[3] = glm::dvec4(-rotated_position, 1);
    return matrix;
}

// The part of a view between two depths, and no farther than `distance` along its rays.
struct Slice {
    double near_depth;
    double far_depth;
    double distance;
};

// Of a ball round the slice, whose size does not change as the camera turns.
Bounds bounds_of(const Slice& slice, const Lens& lens, const glm::dmat3& light_from_view) {
    const double corner = glm::length(lens.half_extent);
    const double middle = (slice.near_depth + slice.far_depth) / 2;
    // As far from the near corners as from the far ones, unless that is beyond the slice.
    double depth =
        lens.orthographic ? middle : std::min(middle * (1 + corner * corner), slice.far_depth);
    double radius =
        std::hypot(corner * (lens.orthographic ? 1 : slice.far_depth), slice.far_depth - depth);
    if (!lens.orthographic && radius > slice.distance) {
        depth = 0;
        radius = slice.distance;
    }
    const glm::dvec3 centre = light_from_view * glm::dvec3(0, 0, -depth);
    return {centre - radius, centre + radius};
}

std::vector<Slice> cascade_slices(const Lens& lens, double fog_distance, double lit_depth) {
    // In perspective each cascade is a constant factor deeper than the last, so that texels keep
    // their size on screen.
    const double first = std::min(fog_distance / 16, std::sqrt(fog_distance) / 2);
    std::vector<Slice> slices;
    double depth = 0;
    for (int i = 0; i < cascade_count; ++i) {
        const double next = lens.orthographic
                                ? fog_distance * (i + 1) / cascade_count
                                : first * std::pow(fog_distance / first, i / (cascade_count - 1.0));
        slices.push_back({depth, next, fog_distance});
        depth = next;
    }
    // Lit surfaces get a cascade of their own, so that a wide landscape does not blur the shafts.
    const double corner_ray = lens.orthographic ? 1 : glm::length(glm::dvec3(lens.half_extent, 1));
    if (lit_depth * corner_ray > fog_distance) {
        slices.push_back({fog_distance / corner_ray, lit_depth, infinity});
    }
    return slices;
}

// Its size moves in steps and its place by whole texels of the scene's own world, so that shadow
// edges stand still while the camera moves.
ShadowMap fit_cascade(const Bounds& bounds, const glm::dmat3& rotation, const glm::dvec3& origin,
                      std::uint32_t layer_texels) {
    constexpr double steps_per_doubling = 8;
    constexpr double border_texels = 4;
    const glm::dvec3 size = glm::max(bounds.max - bounds.min, 1e-3);
    const glm::dvec2 least_texel = glm::dvec2(size) / (layer_texels - 2 * border_texels);
    const glm::dvec2 texel =
        glm::exp2(glm::ceil(glm::log2(least_texel) * steps_per_doubling) / steps_per_doubling);
    const glm::dvec2 shift(rotation * origin);
    const glm::dvec2 middle = glm::dvec2(bounds.min + bounds.max) / 2.0;
    const glm::dvec2 centre = glm::round((middle + shift) / texel) * texel - shift;

    const double texel_metres = std::max(texel.x, texel.y);
    const double depth_border = 0.01 * size.z + border_texels * texel_metres;
    const Lens lens{.half_extent = texel * (layer_texels / 2.0),
                    .orthographic = true,
                    .near = -depth_border,
                    .far = size.z + depth_border};
    return {.clip_from_world = lens.clip_from_view() * seen_from(rotation, {centre, bounds.max.z}),
            .texels = layer_texels,
            .texel_metres = texel_metres,
            .is_cascade = true};
}

void add_cascades(ShadowPlan& plan, const glm::dvec3& direction, const View& view,
                  std::span<const Slice> slices, std::span<const Box> casters) {
    const glm::dmat3 rotation = light_from_world(direction);
    const glm::dmat3 axes = glm::transpose(rotation);
    Bounds shaded;
    for (const Box& box : casters) {
        const glm::dvec3 reach(box.reach(axes[0]), box.reach(axes[1]), box.reach(axes[2]));
        shaded.add(rotation * box.centre - reach, rotation * box.centre + reach);
    }
    for (const Slice& slice : slices) {
        const Bounds bounds = bounds_of(
            slice, view.lens, rotation * glm::transpose(glm::dmat3(view.view_from_world)));
        // Beside all casters nothing is shaded, and a point in no map counts as lit.
        const glm::dvec3 overlap =
            glm::min(bounds.max, shaded.max) - glm::max(bounds.min, shaded.min);
        if (overlap.x >= 0 && overlap.y >= 0) {
            ShadowMap map = fit_cascade(bounds, rotation, view.origin, plan.layer_texels);
            map.layer = plan.layer_count++;
            map.surfaces_only = slice.distance == infinity;
            map.max_view_depth = slice.far_depth * 1.001;
            plan.maps.push_back(map);
        }
    }
}

struct Lamp {
    std::size_t light;
    glm::dvec3 position;
    double gap; // From the camera to the edge of its light.
    std::uint32_t face_count;
    std::uint32_t texels;

    [[nodiscard]] std::uint64_t area() const { return std::uint64_t{face_count} * texels * texels; }
};

// Halves all maps until they fit, then spends what is left on the nearest lamps.
void share_texels(std::vector<Lamp>& lamps, std::uint32_t layer_texels) {
    std::ranges::stable_sort(lamps, {}, &Lamp::gap);
    const std::uint64_t room = std::uint64_t{max_lamp_layers} * layer_texels * layer_texels;
    std::uint64_t area = 0;
    for (const Lamp& lamp : lamps) {
        area += lamp.area();
    }
    for (; area > room; area /= 4) {
        for (Lamp& lamp : lamps) {
            lamp.texels /= 2;
        }
    }
    for (Lamp& lamp : lamps) {
        area += 3 * lamp.area();
        if (lamp.texels == layer_texels / 2 || area > room) {
            break;
        }
        lamp.texels *= 2;
    }
}

// Squares of falling size, laid along a Z-order curve, leave no gaps.
void place(ShadowMap& map, std::uint32_t first_layer, std::uint64_t area_before,
           std::uint32_t layer_texels) {
    const std::uint64_t layer_area = std::uint64_t{layer_texels} * layer_texels;
    map.layer = first_layer + static_cast<std::uint32_t>(area_before / layer_area);
    const auto along_curve = static_cast<std::uint32_t>(area_before % layer_area);
    for (std::uint32_t bit = 0; 1U << bit < layer_texels; ++bit) {
        map.x |= (along_curve >> (2 * bit) & 1U) << bit;
        map.y |= (along_curve >> (2 * bit + 1) & 1U) << bit;
    }
}

ShadowMap lamp_map(const Lamp& lamp, const scene::Light& light, const glm::dvec3& direction,
                   std::uint32_t face) {
    static constexpr std::array<glm::dvec3, 6> cube{
        {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
    const bool single = lamp.face_count == 1;
    const glm::dmat3 rotation = light_from_world(single ? direction : cube[face]);
    const double tangent =
        single ? std::tan(glm::radians(std::max<double>(light.outer_angle_degrees, 0.01))) : 1;
    // One texel more on each side, so that faces overlap and no point falls between them.
    const Lens lens{.half_extent = glm::dvec2(tangent * (lamp.texels + 2) / lamp.texels),
                    .near = std::min(lamp_near_metres, scene::reach_of(light) * 1e-3),
                    .far = scene::reach_of(light) * 1.01};
    return {.clip_from_world =
                lens.clip_from_view() * seen_from(rotation, rotation * lamp.position),
            .texels = lamp.texels,
            .texel_metres = 2 * lens.half_extent.x / lamp.texels};
}

void add_lamps(ShadowPlan& plan, std::vector<Lamp>& lamps, const scene::Scene& scene,
               const scene::Pose& pose) {
    share_texels(lamps, plan.layer_texels);
    const std::uint32_t first_layer = plan.layer_count;
    std::uint64_t area = 0;
    for (const Lamp& lamp : lamps) {
        plan.runs[lamp.light] = {static_cast<std::uint32_t>(plan.maps.size()), lamp.face_count};
        for (std::uint32_t face = 0; face < lamp.face_count; ++face) {
            ShadowMap map =
                lamp_map(lamp, scene.lights[lamp.light], pose.lights[lamp.light].direction, face);
            place(map, first_layer, area, plan.layer_texels);
            area += std::uint64_t{map.texels} * map.texels;
            plan.layer_count = map.layer + 1;
            plan.maps.push_back(map);
        }
    }
}

bool is_positive(double value) {
    return value > 0 && value < infinity;
}

} // namespace

ShadowPlan plan_shadows(const scene::Scene& scene, const scene::Pose& pose, const View& view,
                        std::span<const Box> casters, double lit_depth,
                        std::uint32_t layer_texels) {
    ShadowPlan plan{.runs = std::vector<ShadowPlan::Run>(scene.lights.size()),
                    .layer_texels = layer_texels};
    const double fog_distance = scene.fog.max_distance;
    if (casters.empty() || !is_positive(fog_distance) || scene.lights.size() > BRUME_MAX_LIGHTS) {
        return plan;
    }
    View wide = view.widened();
    wide.lens.far = std::max(fog_distance, lit_depth);
    wide.lens.near = wide.lens.far * 1e-6;
    const Frustum frustum(wide.clip_from_world());
    const std::vector<Slice> slices = cascade_slices(wide.lens, fog_distance, lit_depth);

    std::vector<Lamp> lamps;
    int sun_count = 0;
    for (std::size_t i = 0; i < scene.lights.size(); ++i) {
        const scene::Light& light = scene.lights[i];
        const glm::dvec3 position = pose.lights[i].position - view.origin;
        const bool has_direction = is_positive(glm::length(pose.lights[i].direction));
        if (!light.shadows) {
            continue;
        }
        plan.has_shadowed_lamps |= light.type != scene::LightType::directional;
        if (light.type == scene::LightType::directional) {
            if (has_direction && ++sun_count <= BRUME_MAX_DIRECTIONAL_LIGHTS) {
                const auto first = static_cast<std::uint32_t>(plan.maps.size());
                add_cascades(plan, pose.lights[i].direction, wide, slices, casters);
                plan.runs[i] = {first, static_cast<std::uint32_t>(plan.maps.size()) - first};
            }
        } else if (is_positive(scene::reach_of(light)) &&
                   frustum.may_touch_sphere(position, scene::reach_of(light))) {
            const bool single = light.type == scene::LightType::spot && has_direction &&
                                light.outer_angle_degrees <= widest_single_map_degrees;
            lamps.push_back({i, position, glm::length(position) - scene::reach_of(light),
                             single ? 1U : 6U, layer_texels / 2});
        }
    }
    add_lamps(plan, lamps, scene, pose);
    return plan;
}

} // namespace brume::stage

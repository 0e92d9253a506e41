#include "godot/drawing/shadow_maps.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <bit>
#include <cmath>

namespace brume::godot {
namespace {

// The frustum that Godot fits cascades to. It is centred on the camera's axis, even if the
// camera's own is not.
struct ShadowedView {
    explicit ShadowedView(const Picture& picture)
        : eye(picture.world_from_view[3]), forward(-picture.world_from_view[2]) {
        const glm::dmat4 clip = picture.clip_from_view;
        is_orthographic = clip[2][3] == 0;
        near_m = (clip[3][2] - clip[3][3]) / (clip[2][2] - clip[2][3]);
        far_m = clip[3][2] / clip[2][2];
        const double half_angle =
            0.5 * (std::atan2(clip[2][0] + 1, clip[0][0]) - std::atan2(clip[2][0] - 1, clip[0][0]));
        const double half_width = is_orthographic ? 1 / clip[0][0] : std::tan(half_angle);
        half_diagonal = half_width * std::hypot(1.0, clip[0][0] / clip[1][1]);
    }

    glm::dvec3 eye;
    glm::dvec3 forward;
    bool is_orthographic;
    double near_m;
    double far_m;
    double half_diagonal; // In metres, or in perspective for each metre of depth.
};

// Suns take equal parts of the atlas, which is halved across and down by turns.
glm::uvec2 parts_for(int sun_count) {
    const int halvings = std::bit_width(static_cast<unsigned>(sun_count - 1));
    return {1U << (halvings + 1) / 2, 1U << halvings / 2};
}

// The box about a ball that holds the view's slice, moved to a lattice so that it does not shimmer.
glm::dmat4 cascade_matrix(const Light& sun, const ShadowedView& view, double first_m, double last_m,
                          double texels) {
    const glm::dmat3 axes = sun.axes;
    const glm::dvec3 center = (view.eye + view.forward * (0.5 * (first_m + last_m))) * axes;
    const double corner_m = view.half_diagonal * (view.is_orthographic ? 1 : last_m);
    const double radius = std::hypot(corner_m, 0.5 * (last_m - first_m)) * texels / (texels - 2);
    const double depth_m = 2 * radius + sun.sun.pancake_m;
    const double reach =
        radius + depth_m * std::tan(glm::radians(std::max(sun.sun.angular_size_degrees, 0.0F)));
    const double step = 4 * reach / texels;
    const glm::dvec2 low = glm::floor((glm::dvec2(center) - reach) / step + 0.5) * step;
    const glm::dvec2 high = glm::floor((glm::dvec2(center) + reach) / step + 0.5) * step;
    return glm::transpose(glm::dmat4(glm::dvec4(2.0 * axes[0], -low.x - high.x) / (high.x - low.x),
                                     glm::dvec4(2.0 * axes[1], -low.y - high.y) / (high.y - low.y),
                                     glm::dvec4(axes[2], radius - center.z) / depth_m,
                                     glm::dvec4(0, 0, 0, 1)));
}

} // namespace

brume_shadow_map whole_atlas(Device& device, Rid atlas) {
    brume_shadow_map map = brume_default_shadow_map();
    const TextureFormat format = device.format_of(atlas);
    map.view = image_of(atlas);
    map.format = format.format;
    map.extent = {format.size.x, format.size.y};
    map.empty_value = 0;
    return map;
}

void add_cascades(const Light& sun, int index, int count, const Picture& picture,
                  const brume_shadow_map& atlas, std::vector<brume_shadow_map>& maps) {
    const SunShadows& shadows = sun.sun;
    const ShadowedView view(picture);
    const bool is_limited = shadows.max_distance_m > 0 && !view.is_orthographic;
    const double end_m =
        std::max(is_limited ? std::min<double>(shadows.max_distance_m, view.far_m) : view.far_m,
                 view.near_m + 0.001);
    const auto boundary_m = [&](int split) {
        return split <= 0 ? view.near_m
               : split == shadows.split_count
                   ? end_m
                   : view.near_m + shadows.split_shares.at(split - 1) * (end_m - view.near_m);
    };

    const glm::uvec2 parts = parts_for(count);
    const glm::uvec2 part_size = glm::uvec2(atlas.extent.width, atlas.extent.height) / parts;
    const glm::uvec2 part_corner = glm::uvec2(index % parts.x, index / parts.x) * part_size;
    const glm::uvec2 splits(shadows.split_count == 4 ? 2 : 1, shadows.split_count > 1 ? 2 : 1);
    const glm::uvec2 size = part_size / splits;
    for (int split = 0; split < shadows.split_count; ++split) {
        const double first_m = boundary_m(shadows.blends_splits ? split - 1 : split);
        const double last_m = boundary_m(split + 1);
        if (last_m <= std::max(first_m, 0.0)) {
            continue;
        }
        const glm::ivec2 corner =
            part_corner + glm::uvec2(split % splits.x, split / splits.x) * size;
        brume_shadow_map& map = maps.emplace_back(atlas);
        map.rect = {{corner.x, corner.y}, {size.x, size.y}};
        store(map.clip_from_world,
              glm::mat4(cascade_matrix(sun, view, first_m, last_m, std::max(size.x, size.y))));
        map.max_view_depth =
            std::min(static_cast<float>(last_m),
                     mapping::shadow_distance(static_cast<float>(end_m), shadows.fade_start));
    }
}

void add_lamp_maps(const Light& lamp, const brume_shadow_map& atlas,
                   std::vector<brume_shadow_map>& maps) {
    const brume_light& light = lamp.light;
    const auto row = [&](int axis) {
        const glm::dvec3 direction = lamp.axes[axis];
        return glm::dvec4(direction,
                          -glm::dot(direction, glm::dvec3(glm::make_vec3(light.position))));
    };
    const auto add = [&](const glm::dmat4& rows) -> brume_shadow_map& {
        store(maps.emplace_back(atlas).clip_from_world, glm::mat4(glm::transpose(rows)));
        return maps.back();
    };
    const glm::dvec4 one(0, 0, 0, 1);
    if (light.type == BRUME_LIGHT_SPOT) {
        const double near_m = std::min(0.025, 0.5 * light.range);
        const double zoom = 1 / std::tan(light.outer_angle);
        const glm::dvec4 depth =
            (row(2) + one * double{light.range}) * (near_m / (light.range - near_m));
        add({row(0) * zoom, row(1) * zoom, depth, -row(2)});
        return;
    }
    // Godot turns a cube into two paraboloids too.
    for (const double side : {-1, 1}) {
        brume_shadow_map& map = add({row(0), row(1), row(2) * side, one});
        map.encoding = BRUME_DEPTH_PARABOLOID;
        map.depth_scale = -1 / light.range;
        map.depth_offset = 1;
    }
}

} // namespace brume::godot

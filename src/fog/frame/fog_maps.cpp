#include "fog/frame/fog_maps.hpp"

#include "fog/base/checker.hpp"
#include "fog/kernels/options.hpp"

#include <glm/geometric.hpp>

#include <bit>
#include <cmath>

namespace brume::fog {
namespace {

constexpr std::uint32_t tile = FOG_MAP_TILE;

std::uint32_t whole_tiles(double texels) {
    return std::max(static_cast<std::uint32_t>(std::ceil(texels / tile)), 1U) * tile;
}

void append_float(std::vector<std::uint32_t>& words, double value) {
    words.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(value)));
}

// Whether any of a volume can lie within `reach_m` of a place that far from its centre.
bool is_within(const glsl::Volume& volume, double center_distance_m, float reach_m = 0) {
    return volume.shape == SHAPE_WORLD || center_distance_m < volume.bounding_radius + reach_m;
}

// The pixels' rays, by those of the viewport's corners.
class Sight {
public:
    explicit Sight(const glsl::BrumeFrame& frame) {
        for (int i = 0; i < 4; ++i) {
            const glm::vec2 pixel =
                glm::vec2(i & 1, i >> 1) * glm::vec2(frame.last_pixel + 1) - 0.5F;
            origins_[i] =
                frame.ray_origin + pixel.x * frame.ray_origin_dx + pixel.y * frame.ray_origin_dy;
            directions_[i] = frame.ray_direction + pixel.x * frame.ray_direction_dx +
                             pixel.y * frame.ray_direction_dy;
            axis_ += glm::normalize(directions_[i]);
        }
        axis_ = glm::normalize(axis_);
        for (const glm::dvec3& direction : directions_) {
            half_angle_ = std::max(half_angle_, angle_to(glm::normalize(direction)));
        }
    }

    // How far along `toward` a point in view and within `radius` of the camera can lie.
    [[nodiscard]] double extent(const glm::dvec3& toward, double radius) const {
        double start = 0;
        double pyramid = 0;
        for (int i = 0; i < 4; ++i) {
            start = std::max(start, glm::dot(origins_[i], toward));
            pyramid = std::max(pyramid, glm::dot(directions_[i], toward));
        }
        const double cone = std::cos(std::max(angle_to(toward) - half_angle_, 0.0));
        return std::min(start + radius * std::clamp(cone, 0.0, pyramid), radius);
    }

private:
    [[nodiscard]] double angle_to(const glm::dvec3& direction) const {
        return std::acos(std::clamp(glm::dot(axis_, direction), -1.0, 1.0));
    }

    std::array<glm::dvec3, 4> origins_{};
    std::array<glm::dvec3, 4> directions_{}; // Of view depth 1.
    glm::dvec3 axis_{0};
    double half_angle_ = 0;
};

// The bounds of a sun's steps, in layers from the map's first, which is layer `first` of the world.
// Towards the sun they double in length every few, each at a multiple of its own length, so that
// they too are fixed in the world.
void find_edges(double first, std::uint32_t layers, double upstream, std::uint32_t max_steps,
                std::vector<double>& edges) {
    constexpr int steps_per_length = 6;
    edges.clear();
    double length = 1;
    int taken = 0;
    for (double edge = 0; edge > -upstream && edges.size() + layers < max_steps;) {
        if (taken >= steps_per_length && std::fmod(first + edge, 2 * length) == 0) {
            length *= 2;
            taken = 0;
        }
        edge -= length;
        ++taken;
        edges.push_back(edge);
    }
    std::ranges::reverse(edges);
    for (std::uint32_t layer = 0; layer < layers; ++layer) {
        edges.push_back(layer);
    }
}

// The fractional index of a place among rising edges, short of the last.
double index_among(std::span<const double> edges, double place) {
    const auto after = std::upper_bound(edges.begin() + 1, edges.end() - 1, place);
    const double share = (place - after[-1]) / (*after - after[-1]);
    return static_cast<double>(after - edges.begin() - 1) + std::clamp(share, 0.0, 0.999);
}

} // namespace

void FogMaps::plan(const Scene& scene, const Settings& settings, FrameData& data) {
    std::vector<glsl::BrumeFogMap>& maps = data.fog_maps;
    maps.clear();
    batches = {};
    data.frame.global_bounce_map = BRUME_NONE;
    data.path_volumes = {};
    if (data.frame.self_shadow == 0 ||
        (scene.volumes.empty() && data.frame.multiple_scattering == 0)) {
        return;
    }
    side_ = settings.fog_map_side();
    max_steps_ = fog_map_steps(settings.caps);
    volume_indices_.assign(scene.volumes.size(), BRUME_NONE);
    for (glsl::BrumeSun& sun : std::span(data.frame.suns, data.frame.sun_count)) {
        plan_sun(scene, sun, data);
    }
    batches[1].first = static_cast<std::uint32_t>(maps.size());
    plan_lamps(scene, data);
    data.frame.first_bounce_map = batches[2].first = static_cast<std::uint32_t>(maps.size());
    if (data.frame.multiple_scattering != 0 && settings.diffuses_light()) {
        plan_bounces(scene, data);
    }
    if (data.frame.multiple_scattering != 0 && settings.desc.method == BRUME_METHOD_REFERENCE) {
        glsl::BrumeFogMap all{};
        list_volumes(scene, data, all, [&](const glsl::Volume& volume, const glm::dvec3& center) {
            return is_within(volume, glm::length(center), data.frame.fog_map_reach);
        });
        data.path_volumes = {all.volumes, all.volume_count};
    }
    for (std::size_t i = 0; i < maps.size(); ++i) {
        glm::uvec3& groups = batches[std::min(maps[i].kind, BRUME_MAP_OF_VOLUMES)].groups;
        groups = {glm::max(glm::uvec2(groups), (glm::uvec2(maps[i].last_texel) + 1U) / tile),
                  groups.z + 1};
    }
    if (!maps.empty()) {
        place_in_atlas(maps, settings.caps.max_image_side_3d);
        data.frame.fog_map_texel = 1.0F / glm::vec3(atlas_size);
    }
}

template <typename Touches>
void FogMaps::list_volumes(const Scene& scene, FrameData& data, glsl::BrumeFogMap& map,
                           const Touches& touches) {
    listed_.clear();
    for (std::size_t i = 0; i < scene.volumes.size(); ++i) {
        const glsl::Volume& volume = scene.volumes[i].volume;
        if (touches(volume, glm::dvec3(volume.center) - data.eye)) {
            if (volume_indices_[i] == BRUME_NONE) {
                volume_indices_[i] = add_volume(scene, scene.volumes[i], data);
            }
            listed_.push_back(volume_indices_[i]);
        }
    }
    map.volumes = static_cast<std::uint32_t>(data.words.size());
    map.volume_count = static_cast<std::uint32_t>(listed_.size());
    data.words.insert(data.words.end(), listed_.begin(), listed_.end());
}

void FogMaps::plan_sun(const Scene& scene, glsl::BrumeSun& sun, FrameData& data) {
    constexpr double finest_reach_m = 8;
    glsl::BrumeFrame& frame = data.frame;
    const Sight sight(frame);
    const double reach_m = frame.fog_map_reach;
    const auto levels =
        static_cast<int>(std::clamp(std::ceil(std::log2(reach_m / finest_reach_m)) + 1, 3.0, 10.0));
    frame.last_fog_map_level = static_cast<float>(levels - 1);

    const auto [right, up, forward] =
        axes_about(glm::normalize(glm::dvec3(sun.direction)), frame.up);
    const std::array axes = {right, up, forward};
    // A step along the light takes two samples, so it can be twice as long.
    const glm::dvec3 most_texels(side_, side_, side_ / 2.0);
    for (int level = 0; level < levels; ++level) {
        const double radius_m = std::ldexp(reach_m, -level);
        const glm::dvec3 texel_m = 2 * radius_m / (most_texels - 3.0);
        glsl::BrumeFogMap map{};
        const std::array rows = {&map.u_row, &map.v_row, &map.w_row};
        glm::dvec3 first{};
        glm::dvec3 low_m{};
        for (int i = 0; i < 3; ++i) {
            const double eye_m = glm::dot(axes[i], data.eye_in_world);
            // Where the steps start to lengthen must not depend on the way the camera faces.
            const double behind_m = i == 2 ? radius_m : sight.extent(-axes[i], radius_m);
            first[i] = std::floor((eye_m - behind_m) / texel_m[i]);
            const double count =
                std::ceil((eye_m + sight.extent(axes[i], radius_m)) / texel_m[i]) - first[i] + 1;
            const double texels = std::clamp(count, 2.0, most_texels[i]);
            map.last_texel[i] = static_cast<float>(i == 2 ? texels : whole_tiles(texels)) - 1;
            low_m[i] = first[i] * texel_m[i] - eye_m;
            *rows[i] = glm::vec4(axes[i] / texel_m[i], -low_m[i] / texel_m[i]);
        }
        const glm::dvec3 high_m = low_m + glm::dvec3(map.last_texel) * texel_m;
        low_m.z -= frame.max_distance;
        list_volumes(scene, data, map, [&](const glsl::Volume& volume, const glm::dvec3& center) {
            const glm::dvec3 local(glm::dot(axes[0], center), glm::dot(axes[1], center),
                                   glm::dot(axes[2], center));
            return is_within(volume, glm::distance(local, glm::clamp(local, low_m, high_m)));
        });
        if (level == 0) {
            if (map.volume_count == 0) {
                return;
            }
            sun.first_fog_map = static_cast<std::uint32_t>(data.fog_maps.size());
        }

        const auto layers = static_cast<std::uint32_t>(map.last_texel.z) + 1;
        const double upstream = frame.max_distance / texel_m.z;
        find_edges(first.z, layers, upstream, max_steps_, edges_);
        map.step_count = static_cast<std::uint32_t>(edges_.size() - 1);
        map.edges = static_cast<std::uint32_t>(data.words.size());
        for (const double edge : edges_) {
            append_float(data.words, edge * texel_m.z);
        }
        for (std::uint32_t layer = 0; layer < layers; ++layer) {
            append_float(data.words, index_among(edges_, layer - upstream));
        }
        data.fog_maps.push_back(map);
    }
}

void FogMaps::plan_lamps(const Scene& scene, FrameData& data) {
    const std::size_t first = data.fog_maps.size();
    const std::uint32_t steps = side_ / 2 - 1;
    for (glsl::BrumeLight& lamp : std::span(data.lights).first(data.lamps_in_view)) {
        glsl::BrumeFogMap map{.step_count = steps, .kind = BRUME_MAP_OF_LAMP};
        list_volumes(scene, data, map, [&](const glsl::Volume& volume, const glm::dvec3& center) {
            return is_within(volume, glm::distance(center, glm::dvec3(lamp.position)), lamp.range);
        });
        if (map.volume_count == 0) {
            continue;
        }
        // A narrow spot's cone is widened to fill most of the octahedron's near half.
        const bool is_narrow = lamp.cos_outer > 0.5F;
        const double widening =
            is_narrow ? 2 / std::max(std::tan(std::acos(double{lamp.cos_outer})), 1e-3) : 1;
        const Axes axes = axes_about(is_narrow ? lamp.direction : data.frame.up, data.frame.up);
        const auto row = [&](const glm::dvec3& axis) {
            return glm::vec4(axis, -glm::dot(axis, glm::dvec3(lamp.position)));
        };
        map.u_row = row(axes.right * widening);
        map.v_row = row(axes.up * widening);
        map.w_row = row(axes.forward);
        map.edges = static_cast<std::uint32_t>(data.words.size());
        for (std::uint32_t edge = 0; edge <= steps; ++edge) {
            append_float(data.words, lamp.range * std::pow(static_cast<double>(edge) / steps, 2));
        }
        lamp.fog_map = static_cast<std::uint32_t>(data.fog_maps.size());
        data.fog_maps.push_back(map);
    }

    // Many lamps share a budget of rays. It goes by the scene's count, which the camera cannot
    // change.
    const double share = std::min(0.5, 2 / std::sqrt(static_cast<double>(scene.lamps.size()) + 1));
    const std::uint32_t texels = std::max(whole_tiles(side_ * share), 2 * tile);
    for (glsl::BrumeFogMap& map : std::span(data.fog_maps).subspan(first)) {
        map.last_texel = glm::uvec3(texels - 1, texels - 1, steps);
    }
}

void FogMaps::plan_bounces(const Scene& scene, FrameData& data) {
    boxes_.plan(scene, data);
    const bool has_glows = data.lights.size() > data.lamp_count;
    for (const BounceBox& box : boxes_.boxes) {
        glsl::BrumeFogMap map = box.as_map();
        list_volumes(scene, data, map, [&](const glsl::Volume& volume, const glm::dvec3& center) {
            // The volumes that fill the world count as global fog, and holes count everywhere.
            const bool belongs =
                volume.density < 0 || (volume.shape == SHAPE_WORLD) == box.is_global;
            return belongs && is_within(volume, box.distance_to(center));
        });
        map.edges = static_cast<std::uint32_t>(data.words.size());
        for (int edge = 0; edge <= BOUNCE_SIDE; ++edge) {
            append_float(data.words, (edge - 0.5) * (box.high.z - box.low.z) / BOUNCE_SIDE);
        }
        if (box.is_global) {
            data.frame.global_bounce_map =
                static_cast<std::uint32_t>(data.fog_maps.size()) - data.frame.first_bounce_map;
        }
        if (!box.is_global || !has_glows) {
            map.lamp_count = boxes_.list_lamps(box, data);
        }
        data.fog_maps.push_back(map);
    }
    // The frame's volumes are copies, in another order than the scene's.
    for (std::size_t i = 0; i < data.frame.volume_count; ++i) {
        glm::uvec2& widths = data.volumes[i].widths;
        widths.y = (widths.y & 0xFFFFU) |
                   std::uint32_t{boxes_.box_of_volume[data.volume_sources[i]]} << 16;
    }
}

// In shelves, left to right.
void FogMaps::place_in_atlas(std::span<glsl::BrumeFogMap> maps, std::uint32_t max_side) {
    const std::uint32_t width = std::min(4 * side_, max_side);
    glm::uvec2 corner(0);
    std::uint32_t height = 0;
    for (glsl::BrumeFogMap& map : maps) {
        glm::uvec2 size = glm::uvec2(map.last_texel) + 1U;
        size.x *= map.kind >= BRUME_MAP_OF_VOLUMES ? 3 : 1; // A block for each channel.
        if (corner.x + size.x > width) {
            corner = {0, height};
        }
        map.corner = glm::vec3(corner, 0);
        corner.x += size.x;
        height = std::max(height, corner.y + size.y);
    }
    constexpr std::size_t max_groups = 65535;
    if (height > max_side || maps.size() > max_groups) {
        Checker("fog").refuse("self_shadow",
                              "needs more room than a 3D image has: too many lights in view shine "
                              "through volumes",
                              BRUME_ERROR_LIMIT);
    }
    const std::uint32_t rounded = std::min((height + side_ - 1) / side_ * side_, max_side);
    atlas_size = {width, std::max(atlas_size.y, rounded), side_ / 2};
}

} // namespace brume::fog

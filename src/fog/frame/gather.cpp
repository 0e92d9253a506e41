// Takes from the scene what is in view, and moves it to the camera.
#include "fog/frame/frame_data.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

namespace brume::fog {
namespace {

// Holds all that a lamp lights within `reach_m` of it.
Ball bounds_within(const glsl::BrumeLight& lamp, float reach_m) {
    if (lamp.cos_outer <= 0.5F) {
        return {lamp.position, reach_m};
    }
    const float radius = reach_m / (2 * lamp.cos_outer); // Through the apex and the rim.
    return {lamp.position + lamp.direction * radius, radius};
}

void add_placed(std::vector<Placed>& objects, const ScreenRect& rect, std::uint32_t object,
                float depth_m) {
    Placed& placed = objects.emplace_back();
    placed.rect = rect;
    placed.object = object;
    placed.depth_m = depth_m;
}

// A bit of a tile's masks stands for a run of a long list, so neighbours should be near in depth.
void sort_if_long(std::vector<Placed>& objects) {
    constexpr std::size_t long_list = 384;
    if (objects.size() > long_list) {
        std::ranges::sort(objects, {}, &Placed::depth_m);
    }
}

// Pre-exposes a light, and appends its maps.
template <typename Light>
Light with_shadow_maps(const Scene& scene, Light light, FrameData& data) {
    const auto maps =
        std::span(scene.shadow_maps).subspan(light.first_shadow_map, light.shadow_map_count);
    light.first_shadow_map = static_cast<std::uint32_t>(data.shadow_maps.size());
    light.color *= data.frame.pre_exposure;
    const auto from_eye = [&](const glm::dvec4& row) {
        return glm::vec4(glm::dvec3(row), glm::dot(row, glm::dvec4(data.eye, 1)));
    };
    for (const auto& [source, rows] : maps) {
        glsl::BrumeShadowMap& map = data.shadow_maps.emplace_back(source);
        map.u_row = from_eye(rows[0]);
        map.v_row = from_eye(rows[1]);
        map.depth_row =
            map.encoding >= BRUME_ENCODING_RADIAL ? glm::vec4(rows[2]) : from_eye(rows[2]);
        map.w_row = from_eye(rows[3]);
    }
    return light;
}

// A gobo's rays take many samples for each pixel, so a frame affords only so much of them.
float cookie_crowding(const Scene& scene, const Frustum& frustum, const FrameData& data) {
    constexpr float affordable_pictures = 0.5F;
    float pictures = 0;
    for (const glsl::BrumeLight& given : scene.lamps) {
        if (given.cookie != BRUME_NONE && given.cos_outer >= -1) {
            glsl::BrumeLight spot = given;
            spot.position = glm::dvec3(spot.position) - data.eye;
            pictures += frustum.project(bounds_within(spot, spot.range))
                            ? share_of_picture(spot, data.frame)
                            : 0;
        }
    }
    return std::max(pictures / affordable_pictures, 1.0F);
}

void gather_lights(const Scene& scene, const Frustum& frustum, const Settings& settings,
                   FrameData& data) {
    data.lights.clear();
    data.shadow_maps.clear();
    data.placed_lamps.clear();
    data.placed_cores.clear();
    if (data.frame.is_clear != 0) {
        return;
    }
    for (const glsl::BrumeSun& sun : scene.suns) {
        data.frame.suns[data.frame.sun_count++] = with_shadow_maps(scene, sun, data);
    }

    data.frame.cookie_crowding = cookie_crowding(scene, frustum, data);
    for (glsl::BrumeLight light : scene.lamps) {
        light.position = glm::dvec3(light.position) - data.eye;
        const auto rect = frustum.project(bounds_within(light, light.range));
        if (!rect) {
            continue;
        }
        const auto index = static_cast<std::uint32_t>(data.lights.size());
        const float depth_m = glm::dot(data.frame.forward, light.position);
        // Pixels cannot call the host's visibility(), nor take light away from the grid's.
        const float core_radius =
            settings.builds_grid() ? core_radius_of(light, settings, data) : 0;
        if (4 * core_radius * core_radius > light.radius_squared &&
            light.visibility_id == BRUME_NONE &&
            light.color.r + light.color.g + light.color.b > 0) {
            light.core_radius = core_radius;
            const Ball lit = bounds_within(light, std::min(core_radius, light.range));
            if (const auto core_rect = frustum.project(lit)) {
                place_cone(light, {*core_rect, index, depth_m}, data.frame, data.placed_cores);
            }
        }
        // The grid has nothing to do for a spot that is all core.
        if (light.cos_outer < -1 || light.core_radius < 2 * light.range || data.lists_all_lamps) {
            add_placed(data.placed_lamps, *rect, index, depth_m);
        }
        data.lights.push_back(with_shadow_maps(scene, light, data));
    }
    data.frame.core_count = static_cast<std::uint32_t>(data.placed_cores.size());
    sort_if_long(data.placed_lamps);
}

void describe_light(const Scene& scene, FrameData& data) {
    scene.ambient.describe(data.eye, data.frame);
    data.frame.ambient_texture_scale = scene.fog.ambient_intensity * data.frame.pre_exposure;
    data.cookies.clear();
    for (const Cookie& cookie : scene.cookies) {
        data.cookies.push_back(cookie.seen_from(data.eye));
    }
    const bool suns_vary = std::ranges::any_of(scene.suns, [&](const glsl::BrumeSun& sun) {
        return data.frame.self_shadow != 0 || sun.cookie != BRUME_NONE;
    });
    data.frame.light_needs_steps = suns_vary || data.frame.ambient_texture != BRUME_NONE ? 1 : 0;
}

void gather_volumes(const Scene& scene, const Frustum& frustum, FrameData& data) {
    data.volumes.clear();
    data.uneven_volumes.clear();
    data.placed_volumes.clear();
    data.words.assign(scene.uniform_words.begin(),
                      scene.uniform_words.begin() + scene.global_word_count);
    data.has_shaders = false;
    if (scene.fog.max_distance <= scene.fog.start_distance) {
        return;
    }
    for (const Volume& entry : scene.volumes) {
        const glsl::Volume& source = entry.volume;
        const glm::vec3 center = glm::dvec3(source.center) - data.eye;
        const float depth_m = glm::dot(data.frame.forward, center);
        const float widening_m =
            data.frame.cell_pixels.x * pixel_m_at(data.frame, std::max(depth_m, 0.0F));
        const auto rect = source.shape == SHAPE_WORLD
                              ? frustum.everywhere()
                              : frustum.project({center, source.bounding_radius + widening_m});
        if (!rect) {
            continue;
        }
        add_placed(data.placed_volumes, *rect, add_volume(scene, entry, data), depth_m);
        data.volumes.back().widths = widths_in_cells(data.volumes.back(), data.frame);
        if (source.density_texture != BRUME_NONE || source.shader != BRUME_NONE) {
            data.uneven_volumes.push_back(data.placed_volumes.back().object);
        }
    }
    data.frame.volume_count = static_cast<std::uint32_t>(data.volumes.size());
    sort_if_long(data.placed_volumes);
}

} // namespace

std::uint32_t add_volume(const Scene& scene, const Volume& source, FrameData& data) {
    glsl::Volume& volume = data.volumes.emplace_back(source.volume);
    volume.center = glm::dvec3(volume.center) - data.eye;
    const auto words =
        std::span(scene.uniform_words).subspan(volume.uniforms, source.uniform_count);
    volume.uniforms = static_cast<std::uint32_t>(data.words.size());
    data.words.insert(data.words.end(), words.begin(), words.end());
    data.has_shaders = data.has_shaders || volume.shader != BRUME_NONE;
    return static_cast<std::uint32_t>(data.volumes.size() - 1);
}

void gather(const Scene& scene, const Settings& settings, FrameData& data) {
    glsl::BrumeFrame& frame = data.frame;
    const Frustum frustum(frame);
    gather_volumes(scene, frustum, data);
    const bool has_range = scene.fog.max_distance > scene.fog.start_distance;
    frame.self_shadow = scene.fog.self_shadow != 0 && has_range ? 1 : 0;
    // Volumes out of view can still shade the surfaces in it.
    const bool casts_shade = frame.self_shadow != 0 && !scene.volumes.empty();
    frame.is_clear = frame.density == 0 && data.volumes.empty() && !casts_shade ? 1 : 0;
    gather_lights(scene, frustum, settings, data);
    describe_light(scene, data);
}

} // namespace brume::fog

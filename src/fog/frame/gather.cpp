// Takes from the scene what is in view, and moves it to the camera.
#include "fog/frame/frame_data.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

namespace brume::fog {
namespace {

void add_placed(std::vector<Placed>& objects, const ScreenRect& rect, std::uint32_t object,
                float depth_m) {
    Placed& placed = objects.emplace_back();
    placed.rect = rect;
    placed.object = object;
    placed.depth_m = depth_m;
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

void add_lamp(const Scene& scene, glsl::BrumeLight lamp, FrameData& data) {
    if (lamp.kind < BRUME_GLOW) {
        data.areas.push_back(scene.areas[lamp.kind]);
        lamp.kind = static_cast<std::uint32_t>(data.areas.size() - 1);
    }
    data.lights.push_back(with_shadow_maps(scene, lamp, data));
}

// The light that the global fog diffuses from a lamp, as a point light of the same power.
glsl::BrumeLight glow_of(glsl::BrumeLight lamp, const glsl::BrumeFrame& frame) {
    float power_share = 1;
    float mean_cosine = 0;
    if (lamp.kind != BRUME_NONE) {
        power_share = 0.25F;
        mean_cosine = 2.0F / 3;
    } else if (lamp.cos_outer >= -1) {
        power_share = 0.5F * (1 - lamp.cos_outer - 1 / (lamp.cone_scale * (lamp.cone_falloff + 1)));
        mean_cosine = 1 - power_share;
    }
    // It has no core, so it is kept from being sharper than the grid.
    const glm::vec2 cell = cell_footprint(frame);
    const float cell_m = cell.x + cell.y * glm::length(lamp.position);
    lamp.radius_squared = std::max(lamp.radius_squared, 0.25F * cell_m * cell_m);
    lamp.color *= power_share;
    lamp.direction *= mean_cosine;
    lamp.cos_outer = -2;
    lamp.cookie = BRUME_NONE;
    lamp.kind = BRUME_GLOW;
    return lamp;
}

// What multiple scattering needs beside the lamps in view.
void gather_bouncing_lamps(const Scene& scene, const Frustum& frustum, const Settings& settings,
                           FrameData& data) {
    const bool traces_paths = settings.desc.method == BRUME_METHOD_REFERENCE;
    for (glsl::BrumeLight lamp : scene.lamps) {
        lamp.position = glm::dvec3(lamp.position) - data.eye;
        if ((traces_paths || !scene.volumes.empty()) &&
            !frustum.project(bounds_within(lamp, lamp.range)) &&
            glm::length(lamp.position) < data.frame.fog_map_reach + lamp.range) {
            add_lamp(scene, lamp, data);
        }
    }
    data.lamp_count = static_cast<std::uint32_t>(data.lights.size());
    if (traces_paths || data.frame.density == 0) {
        return;
    }
    for (glsl::BrumeLight lamp : scene.lamps) {
        lamp.position = glm::dvec3(lamp.position) - data.eye;
        if (const auto rect = frustum.project({lamp.position, lamp.range})) {
            add_placed(data.placed_lamps, *rect, static_cast<std::uint32_t>(data.lights.size()),
                       glm::dot(data.frame.forward, lamp.position));
            add_lamp(scene, glow_of(lamp, data.frame), data);
        }
    }
}

void gather_lights(const Scene& scene, const Frustum& frustum, const Settings& settings,
                   FrameData& data) {
    data.lights.clear();
    data.lamps_in_view = data.lamp_count = 0;
    data.areas.clear();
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
        add_lamp(scene, light, data);
    }
    data.lamps_in_view = data.lamp_count = static_cast<std::uint32_t>(data.lights.size());
    if (data.frame.multiple_scattering != 0) {
        gather_bouncing_lamps(scene, frustum, settings, data);
    }
    data.frame.core_count = static_cast<std::uint32_t>(data.placed_cores.size());
    sort_if_long(data.placed_lamps, data.frame.max_distance, data.spare_placed);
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
    data.frame.light_needs_steps =
        suns_vary || data.frame.multiple_scattering != 0 || data.frame.ambient_texture != BRUME_NONE
            ? 1
            : 0;
}

// How far shade is traced from a volume's far side, if `share` is the frame's traced_share.
float traced_reach(const glsl::Volume& volume, float share, const FrameData& data) {
    const auto farthest_m = static_cast<float>(glm::distance(glm::dvec3(volume.center), data.eye)) +
                            volume.bounding_radius;
    const float reach_m = data.frame.fog_map_reach;
    return share * std::max(volume.shape == SHAPE_WORLD
                                ? reach_m
                                : std::min(farthest_m, reach_m + LEAST_TRACED_DISTANCE),
                            LEAST_TRACED_DISTANCE);
}

// The least distance between two opposite faces of its box.
float thickness_of(const glsl::Volume& volume) {
    const glm::vec3 per_metre(glm::length(volume.local_x), glm::length(volume.local_y),
                              glm::length(volume.local_z));
    const glm::vec3 sides = 2.0F * volume.half_size / per_metre;
    return volume.shape == SHAPE_WORLD ? glsl::far : std::min({sides.x, sides.y, sides.z});
}

// Tracing spans some texels of the fog maps, and is left out unless a volume is dense enough
// for those to be too coarse.
float traced_share(const Scene& scene, const Settings& settings, const FrameData& data) {
    const float share = settings.desc.quality == BRUME_QUALITY_LOW ? 0.22F : 0.15F;
    const float least_depth =
        2 * UNTRACED_DEPTH /
        (scene.fog.extinction_scale * std::ranges::max(scene.fog.extinction_tint) + 1e-20F);
    const auto is_dense = [&](const Volume& entry) {
        return entry.volume.shader != BRUME_NONE ||
               entry.volume.density * std::min(traced_reach(entry.volume, share, data),
                                               thickness_of(entry.volume)) >
                   least_depth;
    };
    return data.frame.self_shadow != 0 && settings.diffuses_light() &&
                   std::ranges::any_of(scene.volumes, is_dense)
               ? share
               : 0;
}

void gather_volumes(const Scene& scene, const Frustum& frustum, FrameData& data) {
    data.volumes.clear();
    data.volume_sources.clear();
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
        float widening_m =
            data.frame.cell_pixels.x * pixel_m_at(data.frame, std::max(depth_m, 0.0F));
        if (const float share = data.frame.traced_share; share > 0) {
            widening_m += traced_reach(source, share, data) / (1 - share);
        }
        const auto rect = source.shape == SHAPE_WORLD
                              ? frustum.everywhere()
                              : frustum.project({center, source.bounding_radius + widening_m});
        if (!rect) {
            continue;
        }
        add_placed(data.placed_volumes, *rect, add_volume(scene, entry, data), depth_m);
        data.volume_sources.push_back(static_cast<std::uint32_t>(&entry - scene.volumes.data()));
        if (data.crowd.share_refined() > 0) { // In a thick crowd, none is missed if it blinks.
            data.volumes.back().widths = widths_in_cells(data.volumes.back(), data.frame);
        }
        if (source.density_texture != BRUME_NONE || source.shader != BRUME_NONE) {
            data.uneven_volumes.push_back(data.placed_volumes.back().object);
        }
    }
    data.frame.volume_count = static_cast<std::uint32_t>(data.volumes.size());
    sort_if_long(data.placed_volumes, data.frame.max_distance, data.spare_placed);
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
    const bool has_range = scene.fog.max_distance > scene.fog.start_distance;
    frame.self_shadow = scene.fog.self_shadow != 0 && has_range ? 1 : 0;
    frame.multiple_scattering = scene.fog.multiple_scattering != 0 ? frame.self_shadow : 0;
    frame.fog_map_reach = reach_of_fog(frame);
    frame.traced_share = traced_share(scene, settings, data);
    gather_volumes(scene, frustum, data);
    // Volumes out of view can still shade the surfaces in it.
    const bool casts_shade = frame.self_shadow != 0 && !scene.volumes.empty();
    frame.is_clear =
        frame.density == 0 && frame.haze_density == 0 && data.volumes.empty() && !casts_shade ? 1
                                                                                              : 0;
    gather_lights(scene, frustum, settings, data);
    describe_light(scene, data);
}

} // namespace brume::fog

#include "stage/draw_list.hpp"

#include "common/axes.hpp"
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <map>
#include <tuple>

namespace brume::stage {
namespace {

struct PosedPart {
    const scene::Mesh* mesh;
    const scene::Part* part;
    glm::dmat4 world_from_part;
    Box bounds;
    bool blended;
    double order; // Opaque parts: the batch. Blended parts: the distance, negated.
};

bool is_detailed(const scene::Part& part) {
    const scene::Material& material = part.material;
    return material.texture || !part.geometry->colors.empty() || !material.double_sided ||
           material.alpha_mode != scene::AlphaMode::opaque;
}

// Batches are numbered as they are first met, not by address, so that surfaces in the same plane
// are drawn in the same order on every run.
std::vector<PosedPart> sorted_parts(const scene::Scene& scene, const scene::Pose& pose,
                                    const View& view) {
    using Key =
        std::tuple<const void*, const void*, scene::Wrap, scene::Wrap, scene::AlphaMode, bool>;
    std::map<Key, std::size_t> batches;
    std::vector<PosedPart> parts;
    for (std::size_t i = 0; i < scene.meshes.size(); ++i) {
        for (const scene::Part& part : scene.meshes[i].parts) {
            const scene::Material& material = part.material;
            const glm::dmat4 matrix =
                recentre(pose.world_from_mesh[i] * part.mesh_from_part, view.origin);
            const Box bounds(matrix, part.geometry->min, part.geometry->max);
            const Key key(part.geometry.get(), material.texture.get(), material.wrap_u,
                          material.wrap_v, material.alpha_mode, is_detailed(part));
            const std::size_t batch = batches.try_emplace(key, batches.size()).first->second;
            const bool blended = material.alpha_mode == scene::AlphaMode::blend;
            parts.push_back({&scene.meshes[i], &part, matrix, bounds, blended,
                             blended ? -glm::length(bounds.centre) : static_cast<double>(batch)});
        }
    }
    std::ranges::stable_sort(
        parts, {}, [](const PosedPart& part) { return std::pair(part.blended, part.order); });
    return parts;
}

records::Instance instance_of(const PosedPart& posed, float pre_exposure) {
    const scene::Material& material = posed.part->material;
    // A blended surface casts a shadow where it is more solid than clear.
    const float cutoff = posed.blended ? 0.5F : material.alpha_cutoff;
    const std::uint32_t hidden_back =
        posed.mesh->back_shadows ? records::back_casts_only : records::back_absent;
    return {.world_from_part = posed.world_from_part,
            .color = material.color,
            .emission = material.unlit ? glm::vec3(0) : material.emission * pre_exposure,
            .alpha_cutoff = material.alpha_mode == scene::AlphaMode::opaque ? -1 : cutoff,
            .unlit_scale = material.unlit ? pre_exposure : 0,
            .back = material.double_sided ? records::back_drawn : hidden_back};
}

} // namespace

DrawList::DrawList(const scene::Scene& scene, const scene::Pose& pose, const View& view,
                   float pre_exposure, std::uint32_t shadow_texels) {
    const double lit_depth = add_parts(scene, pose, view, pre_exposure);
    std::vector<Box> casters;
    for (const Placement& placement : placements) {
        if (placement.casts_on != 0) {
            casters.push_back(placement.bounds);
        }
    }
    shadows = plan_shadows(scene, pose, view, casters, lit_depth, shadow_texels);
    for (std::size_t i = 0; i < scene.lights.size(); ++i) {
        for (std::uint32_t map = 0; map < shadows.runs[i].count; ++map) {
            shadows.maps[shadows.runs[i].first + map].caster_layers = scene.lights[i].shadow_layers;
        }
    }
    if (lit_depth > 0) {
        add_lights(scene, pose, view, pre_exposure);
        light_blended_parts();
    }
}

double DrawList::add_parts(const scene::Scene& scene, const scene::Pose& pose, const View& view,
                           float pre_exposure) {
    const Frustum frustum(view.widened().clip_from_world());
    const glm::dvec3 forward = glm::dvec3(0, 0, -1) * glm::dmat3(view.view_from_world);
    double lit_depth = 0;
    const std::vector<PosedPart> parts = sorted_parts(scene, pose, view);
    for (std::uint32_t i = 0; i < parts.size(); ++i) {
        const PosedPart& posed = parts[i];
        if (i == 0 || posed.blended || posed.order != parts[i - 1].order) {
            batches.push_back({posed.part, is_detailed(*posed.part), i, 0});
        }
        ++batches.back().count;
        const bool visible = posed.mesh->visible && frustum.may_touch(posed.bounds);
        placements.push_back({posed.bounds, static_cast<std::uint32_t>(batches.size() - 1), visible,
                              posed.mesh->shadows ? posed.mesh->layers : 0});
        instances.push_back(instance_of(posed, pre_exposure));
        batches.back().has_open_backs |= instances.back().back == records::back_absent;
        if (visible && !posed.part->material.unlit) {
            lit_depth = std::max(lit_depth, glm::dot(posed.bounds.centre, forward) +
                                                posed.bounds.reach(forward));
        }
    }
    return std::min(lit_depth, view.lens.far);
}

void DrawList::add_lights(const scene::Scene& scene, const scene::Pose& pose, const View& view,
                          float pre_exposure) {
    const Frustum frustum(view.widened().clip_from_world());
    std::uint32_t cookie_count = 0;
    for (std::size_t i = 0; i < scene.lights.size(); ++i) {
        const scene::Light& light = scene.lights[i];
        const std::uint32_t cookie = light.cookie ? cookie_count++ : records::no_cookie;
        const glm::dvec3 position = pose.lights[i].position - view.origin;
        if (light.type == scene::LightType::directional) {
            ++sun_count;
        } else if (!frustum.may_touch_sphere(position, scene::reach_of(light))) {
            continue;
        }
        lights.push_back(
            {.position = position,
             .range = scene::reach_of(light),
             .direction = glm::normalize(pose.lights[i].direction),
             .radius = light.radius,
             .intensity = light.color * (light.fog_only ? 0 : light.intensity * pre_exposure),
             .decay = light.decay,
             .cos_inner = std::cos(glm::radians(light.inner_angle_degrees)),
             .cos_outer = std::cos(glm::radians(light.outer_angle_degrees)),
             .cone_falloff = light.cone_falloff,
             .shadow_strength = light.shadow_strength,
             .type = static_cast<std::uint32_t>(light.type),
             .first_map = shadows.runs[i].first,
             .map_count = shadows.runs[i].count,
             .cookie = cookie,
             .right = axes_about(glm::normalize(pose.lights[i].direction),
                                 glm::normalize(light.cookie_up))
                          .right,
             .half_size = 0.5F * light.size});
    }
    std::ranges::stable_partition(lights, [](const records::Light& light) {
        return light.type == records::light_directional;
    });
    for (const ShadowMap& map : shadows.maps) {
        shadow_maps.push_back({.clip_from_world = map.clip_from_world,
                               .corner_texels = {map.x, map.y},
                               .side_texels = static_cast<float>(map.texels),
                               .layer = static_cast<float>(map.layer),
                               .texel_metres = static_cast<float>(map.texel_metres)});
    }
}

void DrawList::light_blended_parts() {
    for (const Batch& batch : batches) {
        const Placement& placement = placements[batch.first];
        if (!batch.is_blended() || !placement.visible || batch.part->material.unlit) {
            continue;
        }
        records::Instance& instance = instances[batch.first];
        instance.first_light = static_cast<std::uint32_t>(light_indices.size());
        for (std::uint32_t i = 0; i < lights.size(); ++i) {
            if (i < sun_count ||
                placement.bounds.may_touch_sphere(lights[i].position, lights[i].range)) {
                light_indices.push_back(i);
                ++instance.light_count;
            }
        }
    }
}

} // namespace brume::stage

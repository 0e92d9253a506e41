#include "scene/godot/lights.hpp"

#include "scene/godot/mapping.hpp"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>

namespace brume::scene::godot {
namespace {

enum SkyMode : std::uint8_t { light_and_sky, light_only, sky_only };

// The node's defaults, in Godot's units. A light that came with a model has the model's.
struct Defaults {
    glm::vec3 color{1};
    float energy = 1;
    float range = 5;
    float decay = 1;
    float angle_degrees = 45;
    float angle_attenuation = 1;
};

Defaults defaults_of(const Node& node) {
    if (node.model == nullptr || !node.model->light) {
        return {};
    }
    const Light& light = *node.model->light;
    const float soft_share = 1 - (light.inner_angle_degrees / light.outer_angle_degrees);
    return {light.color,
            light.intensity,
            std::min(light.range, 4096.0F),
            2,
            light.outer_angle_degrees,
            soft_share > 1e-4F ? (0.2F / soft_share) - 0.1F : 2000};
}

Emitter emitter_of(const Node& node) {
    if (node.type == "DirectionalLight3D") {
        return Emitter::sun;
    }
    return node.type == "OmniLight3D" ? Emitter::omni : Emitter::spot;
}

glm::vec3 color_of(const Node& node, const Viewpoint& viewpoint) {
    const Properties& from = node.properties;
    const glm::vec3 color = from.find("light_color") != nullptr
                                ? glm::vec3(from.color("light_color", glm::vec3(1)))
                                : defaults_of(node).color;
    return viewpoint.physical_units
               ? color * color_of_temperature(from.real("light_temperature", 6500))
               : color;
}

// With the camera's exposure. The sky takes it as it is.
float energy_of(const Node& node, const Viewpoint& viewpoint) {
    const Properties& from = node.properties;
    const float energy = from.real("light_energy", defaults_of(node).energy) * viewpoint.exposure *
                         (from.flag("light_negative", false) ? -1.0F : 1.0F);
    if (!viewpoint.physical_units) {
        return energy;
    }
    const Emitter emitter = emitter_of(node);
    return physical_intensity(energy,
                              emitter == Emitter::sun ? from.real("light_intensity_lux", 100000)
                                                      : from.real("light_intensity_lumens", 1000),
                              emitter);
}

void read_shape(const Node& node, Light& light) {
    const Properties& from = node.properties;
    const Defaults defaults = defaults_of(node);
    if (emitter_of(node) == Emitter::omni) {
        light.type = LightType::point;
        light.range = from.real("omni_range", defaults.range);
        light.decay = from.real("omni_attenuation", defaults.decay);
    } else if (emitter_of(node) == Emitter::spot) {
        light.type = LightType::spot;
        light.range = from.real("spot_range", defaults.range);
        light.decay = from.real("spot_attenuation", defaults.decay);
        light.outer_angle_degrees =
            std::min(from.real("spot_angle", defaults.angle_degrees), 180.0F);
        light.cone_falloff =
            cone_falloff(from.real("spot_angle_attenuation", defaults.angle_attenuation));
    } else if (const float reach = from.real("directional_shadow_max_distance", 100);
               light.shadows && reach > 0) {
        light.fog_shadow_distance =
            shadow_distance(reach, from.real("directional_shadow_fade_start", 0.8F));
    }
}

} // namespace

std::optional<Light> read_light(Loading& loading, const Node& node, const Viewpoint& viewpoint,
                                const glm::dmat4& world_from_node) {
    const Properties& from = node.properties;
    const float energy = energy_of(node, viewpoint);
    Light light{.color = color_of(node, viewpoint),
                .intensity = viewpoint.physical_units ? energy : intensity_of_energy(energy),
                .fog_intensity = fog_intensity(from.real("light_volumetric_fog_energy", 1)),
                .shadows = from.flag("shadow_enabled", false),
                .shadow_strength = std::clamp(from.real("shadow_opacity", 1), 0.0F, 1.0F),
                .shadow_layers = mask_of(from, "shadow_caster_mask", UINT32_MAX)};
    read_shape(node, light);
    from.trace(light.source, {{"color", "light_color"},
                              {"intensity", "light_energy"},
                              {"decay", "omni_attenuation"},
                              {"decay", "spot_attenuation"}});
    if (!(light.range > 0 && light.outer_angle_degrees > 0) ||
        from.integer("sky_mode", light_and_sky) == sky_only) {
        return std::nullopt;
    }
    if (light.type != LightType::directional && viewpoint.position &&
        from.flag("distance_fade_enabled", false)) {
        const auto distance_m =
            to_float(glm::distance(*viewpoint.position, glm::dvec3(world_from_node[3])));
        const float length_m = from.real("distance_fade_length", 10);
        light.intensity *=
            distance_fade(distance_m, from.real("distance_fade_begin", 40), length_m);
        light.shadow_strength *=
            distance_fade(distance_m, from.real("distance_fade_shadow", 50), length_m);
        light.shadows = light.shadows && light.shadow_strength > 0;
        loading.note("distance fades and visibility ranges stay as they are at time 0", node.name);
    }
    if (from.find("light_projector") != nullptr) {
        loading.note("lights' projector textures are left out", node.name);
    }
    return light;
}

std::optional<SkySun> read_sky_sun(const Node& node, const Viewpoint& viewpoint,
                                   const glm::dmat4& world_from_node) {
    const glm::vec3 towards(world_from_node[2]);
    if (emitter_of(node) != Emitter::sun || !(glm::length(towards) > 0) ||
        node.properties.integer("sky_mode", light_and_sky) == light_only) {
        return std::nullopt;
    }
    return SkySun{glm::normalize(towards), color_of(node, viewpoint), energy_of(node, viewpoint),
                  glm::radians(node.properties.real("light_angular_distance", 0))};
}

} // namespace brume::scene::godot

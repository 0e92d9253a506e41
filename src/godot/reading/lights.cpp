#include "godot/reading/lights.hpp"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <cmath>

namespace brume::godot {
namespace {

// Light3D.Param.
enum Parameter : std::uint8_t {
    energy = 0,
    fog_energy = 2,
    range = 4,
    angular_size = 5,
    attenuation = 6,
    spot_angle = 7,
    spot_attenuation = 8,
    shadow_distance = 9,
    first_split = 10,
    shadow_fade_start = 13,
    pancake_size = 16,
    shadow_opacity = 17,
    lux_or_lumens = 20
};

float parameter(Object* light, int which) {
    return static_cast<float>(Getter<double, "Light3D", "get_param", 1844084987>()(light, which));
}

// Not finite if the light is scaled to nothing.
glm::mat3 orthonormal_axes(const Transform& transform) {
    const glm::mat3 given = glm::transpose(transform.basis_rows);
    const glm::vec3 x = glm::normalize(given[0]);
    const glm::vec3 y = glm::normalize(given[1] - x * glm::dot(x, given[1]));
    return {x, y, glm::normalize(given[2] - x * glm::dot(x, given[2]) - y * glm::dot(y, given[2]))};
}

} // namespace

LightNode::LightNode(Object* node) : node_(node) {
    read_.light.type = is_a<"DirectionalLight3D">(node) ? BRUME_LIGHT_DIRECTIONAL
                       : is_a<"SpotLight3D">(node)      ? BRUME_LIGHT_SPOT
                       : is_a<"AreaLight3D">(node)      ? BRUME_LIGHT_AREA
                                                        : BRUME_LIGHT_POINT;
    store(read_.light.color, glm::vec3(0));
}

const Light& LightNode::read(const Project& project) {
    brume_light& light = read_.light;
    const bool takes_projector = light.type == BRUME_LIGHT_POINT || light.type == BRUME_LIGHT_SPOT;
    const Ref projector =
        takes_projector ? Getter<Ref, "Light3D", "get_projector", 3635182373>()(node_) : Ref();
    read_.projector = projector.get() != nullptr ? rid_of(projector.get()) : Rid::none;
    read_.layers = 0;
    if (!is_visible(node_) ||
        (!project.is_editor && BoolGetter<"Light3D", "is_editor_only">()(node_))) {
        return read_;
    }
    const Transform transform = transform_of(node_);
    read_.axes = orthonormal_axes(transform);
    if (!std::isfinite(read_.axes[2].x + transform.origin.x + transform.origin.y +
                       transform.origin.z)) {
        return read_;
    }
    read_.layers = static_cast<std::uint32_t>(layers_of(node_));
    store(light.position, transform.origin);
    store(light.direction, -read_.axes[2]);
    store(light.cookie_up, read_.axes[1]);
    read_.has_shadows = BoolGetter<"Light3D", "has_shadow">()(node_);
    if (read_.has_shadows) {
        light.shadow_strength = std::clamp(parameter(node_, shadow_opacity), 0.0F, 1.0F);
    }
    read_color(project);
    if (light.type == BRUME_LIGHT_DIRECTIONAL) {
        read_sun();
    } else {
        read_lamp();
    }
    return read_;
}

void LightNode::read_color(const Project& project) {
    brume_light& light = read_.light;
    const std::array colors{ColorGetter<"Light3D", "get_color">()(node_),
                            project.physical_light_units
                                ? ColorGetter<"Light3D", "get_correlated_color">()(node_)
                                : glm::vec4(1)};
    if (std::exchange(srgb_colors_, colors) != colors) {
        store(light.color, linear_color(colors[0]) * linear_color(colors[1]));
    }
    const float scale = parameter(node_, energy) *
                        mapping::fog_intensity(parameter(node_, fog_energy)) *
                        (BoolGetter<"Light3D", "is_negative">()(node_) ? -1.0F : 1.0F);
    const mapping::Emitter emitter = light.type == BRUME_LIGHT_DIRECTIONAL ? mapping::Emitter::sun
                                     : light.type == BRUME_LIGHT_POINT     ? mapping::Emitter::omni
                                                                           : mapping::Emitter::spot;
    light.intensity =
        project.physical_light_units
            ? mapping::physical_intensity(scale, parameter(node_, lux_or_lumens), emitter)
            : mapping::intensity_of_energy(scale);
}

void LightNode::read_sun() {
    constexpr std::int64_t sky_only = 2;
    if (Getter<std::int64_t, "DirectionalLight3D", "get_sky_mode", 3819982774>()(node_) ==
        sky_only) {
        read_.layers = 0;
    }
    read_.sun = {
        1 << Getter<std::int64_t, "DirectionalLight3D", "get_shadow_mode", 2765228544>()(node_),
        {parameter(node_, first_split), parameter(node_, first_split + 1),
         parameter(node_, first_split + 2)},
        BoolGetter<"DirectionalLight3D", "is_blend_splits_enabled">()(node_),
        parameter(node_, shadow_distance),
        parameter(node_, shadow_fade_start),
        parameter(node_, pancake_size),
        parameter(node_, angular_size)};
}

void LightNode::read_lamp() {
    brume_light& light = read_.light;
    light.range = parameter(node_, range);
    light.decay = std::clamp(parameter(node_, attenuation), -100.0F, 100.0F);
    if (light.type == BRUME_LIGHT_SPOT) {
        const float degrees = parameter(node_, spot_angle);
        light.outer_angle = glm::radians(std::min(degrees, 180.0F));
        light.cone_falloff = mapping::cone_falloff(parameter(node_, spot_attenuation));
        read_.has_shadows = read_.has_shadows && degrees < 90; // No flat map holds a wider cone.
    } else if (light.type == BRUME_LIGHT_AREA) {
        const Variant node(node_);
        const glm::vec2 size = glm::max(node.get("area_size"_name).as<glm::vec2>(), 1e-3F);
        store(light.area_size, size);
        light.intensity *= node.get("area_normalize_energy"_name).as<bool>() ? 1 : size.x * size.y;
    }
    if (!(light.range > 0 && light.outer_angle > 0)) {
        read_.layers = 0;
    }
    read_.fade.reset();
    if (BoolGetter<"Light3D", "is_distance_fade_enabled">()(node_)) {
        read_.fade = {
            static_cast<float>(RealGetter<"Light3D", "get_distance_fade_begin">()(node_)),
            static_cast<float>(RealGetter<"Light3D", "get_distance_fade_shadow">()(node_)),
            static_cast<float>(RealGetter<"Light3D", "get_distance_fade_length">()(node_))};
    }
}

} // namespace brume::godot

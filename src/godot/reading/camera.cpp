#include "godot/reading/camera.hpp"

#include <glm/gtc/type_ptr.hpp>

namespace brume::godot {
namespace {

float real_of(const Variant& object, const Name& property) {
    return object.get(property).as<float>();
}

float amount_of(const Variant& object, const Name& property) {
    return std::max(real_of(object, property), 0.0F);
}

float share_of(const Variant& object, const Name& property) {
    return std::min(amount_of(object, property), 1.0F);
}

glm::vec3 color_of(const Variant& object, const Name& property) {
    return linear_color(object.get(property).as<glm::vec4>());
}

float exposure_of(const Variant& attributes, const Project& project) {
    if (attributes.is_null()) {
        return 1;
    }
    const bool has_lens = is_a<"CameraAttributesPhysical">(attributes.as<Object*>());
    const float by_lens =
        !project.physical_light_units
            ? 1
            : mapping::physical_exposure(
                  has_lens ? real_of(attributes, "exposure_aperture"_name) : 16,
                  has_lens ? real_of(attributes, "exposure_shutter_speed"_name) : 100,
                  real_of(attributes, "exposure_sensitivity"_name));
    return amount_of(attributes, "exposure_multiplier"_name) * by_lens;
}

void read_environment(const Variant& from, brume_fog& fog) {
    fog.density = amount_of(from, "volumetric_fog_density"_name);
    store(fog.albedo, color_of(from, "volumetric_fog_albedo"_name));
    store(fog.emission, color_of(from, "volumetric_fog_emission"_name) *
                            amount_of(from, "volumetric_fog_emission_energy"_name));
    fog.anisotropy = std::clamp(real_of(from, "volumetric_fog_anisotropy"_name), -0.99F, 0.99F);
    fog.max_distance = amount_of(from, "volumetric_fog_length"_name);
    fog.sky_affect = share_of(from, "volumetric_fog_sky_affect"_name);
}

void read_settings(const Variant& from, brume_fog& fog) {
    fog.godot_rules = !from.get("physical_density"_name).as<bool>();
    fog.self_shadow = from.get("self_shadow"_name).as<bool>();
    fog.multiple_scattering = from.get("multiple_scattering"_name).as<bool>();
    fog.extinction_scale = amount_of(from, "extinction_scale"_name);
    store(fog.extinction_tint, color_of(from, "extinction_tint"_name));
    fog.start_distance = amount_of(from, "start_distance"_name);
    fog.height_base = real_of(from, "height_base"_name);
    fog.height_falloff = amount_of(from, "height_falloff"_name);
    fog.far_distance = amount_of(from, "far_distance"_name);
    fog.haze_density = amount_of(from, "haze_density"_name);
    store(fog.haze_color, color_of(from, "haze_color"_name));
    fog.aerial_perspective = share_of(from, "aerial_perspective"_name);
}

} // namespace

void Camera::read(const Variant& from, const Project& project) {
    const Variant environment = from.get("environment"_name);
    const Variant settings = from.get("settings"_name);
    world = from.get("world_id"_name).as<std::uint64_t>();
    cull_mask = from.get("cull_mask"_name).as<std::uint32_t>();
    exposure = exposure_of(from.get("attributes"_name), project);
    map_length = amount_of(from, "map_length"_name);
    map_spread = amount_of(from, "map_spread"_name);
    const int level = settings.get("quality"_name).as<int>();
    method = level > BRUME_QUALITY_HIGH ? BRUME_METHOD_REFERENCE : BRUME_METHOD_FROXEL;
    quality = level > BRUME_QUALITY_HIGH ? BRUME_QUALITY_MEDIUM
                                         : static_cast<brume_quality>(std::max(level, 0));
    fog = brume_default_fog();
    read_environment(environment, fog);
    fog.sky_affect *= from.get("fogs_background"_name).as<float>();
    read_settings(settings, fog);
    read_ambient(from, environment);
}

void Camera::read_ambient(const Variant& from, const Variant& environment) {
    const float inject = amount_of(environment, "volumetric_fog_ambient_inject"_name) *
                         amount_of(environment, "ambient_light_energy"_name);
    const float sky_share = share_of(environment, "ambient_light_sky_contribution"_name);
    store(fog.ambient,
          color_of(environment, "ambient_light_color"_name) * (1 - sky_share) * inject);

    const Variant panorama = from.get("sky_panorama"_name);
    has_sky_light_ = !panorama.is_null() && inject * sky_share > 0;
    awaits_sky = false;
    sky_texture = fog.aerial_perspective > 0 ? from.get("sky_texture"_name).as<Rid>() : Rid::none;
    const glm::mat3 world_from_sky =
        glm::transpose(from.get("sky_basis"_name).exactly<glm::mat3>(Type::basis));
    store(fog.sky_middle, world_from_sky[2]);
    if (has_sky_light_) {
        const Variant node = from.get("node"_name);
        const glm::mat4 world_from_view = transform_of(node.as<Object*>()).matrix();
        const auto& harmonics =
            sky_light_.of(panorama, {world_from_sky, mapping::sky_blur(fog.density), fog.anisotropy,
                                     -glm::normalize(glm::vec3(world_from_view[2])),
                                     glm::radians(real_of(node, "fov"_name) / 2)});
        awaits_sky = !harmonics;
        for (std::size_t i = 0; harmonics && i < harmonics->size(); ++i) {
            store(fog.sky_harmonics[i], (*harmonics)[i] * (inject * sky_share));
        }
    }
}

std::uint32_t Camera::features() const {
    const auto where = [](bool is_used, std::uint32_t feature) { return is_used ? feature : 0; };
    return where(method == BRUME_METHOD_REFERENCE, BRUME_FEATURE_REFERENCE) |
           where(fog.self_shadow != 0, BRUME_FEATURE_SELF_SHADOW) |
           where(fog.multiple_scattering != 0, BRUME_FEATURE_MULTIPLE_SCATTERING) |
           where(has_sky_light_, BRUME_FEATURE_SHAPED_AMBIENT) |
           where(glm::make_vec3(fog.extinction_tint) != glm::vec3(1), BRUME_FEATURE_TINT) |
           where(fog.far_distance > 0 || fog.haze_density > 0 || fog.aerial_perspective > 0,
                 BRUME_FEATURE_DISTANCE);
}

brume_fog Camera::fog_within(const Needs& needs) const {
    brume_fog within = fog;
    within.self_shadow &= needs.has(BRUME_FEATURE_SELF_SHADOW);
    within.multiple_scattering &= needs.has(BRUME_FEATURE_MULTIPLE_SCATTERING);
    if (!needs.has(BRUME_FEATURE_SHAPED_AMBIENT)) {
        std::memset(within.sky_harmonics, 0, sizeof within.sky_harmonics);
    }
    if (!needs.has(BRUME_FEATURE_TINT)) {
        store(within.extinction_tint, glm::vec3(1));
    }
    if (!needs.has(BRUME_FEATURE_DISTANCE)) {
        within.far_distance = within.haze_density = within.aerial_perspective = 0;
    }
    return within;
}

} // namespace brume::godot

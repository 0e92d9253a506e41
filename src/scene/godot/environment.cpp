#include "scene/godot/environment.hpp"

#include "scene/godot/sky.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace brume::scene::godot {
namespace {

enum BackgroundMode : std::uint8_t { clear_color, custom_color, sky_background };

constexpr float view_blur = 0.3F; // A lobe about as wide as a picture.

glm::vec3 radiance(const glm::vec3& color, float energy) {
    return glm::clamp(color * energy, 0.0F, 1e9F);
}

glm::vec3 mean_of(const SkyRadiance& sky) {
    constexpr float widest_blur = 1;
    glm::vec3 sum(0);
    for (int axis = 0; axis < 3; ++axis) {
        sum += blurred(sky, glm::mat3(1)[axis], widest_blur) +
               blurred(sky, -glm::mat3(1)[axis], widest_blur);
    }
    return sum / 6.0F;
}

void read_fog(const Properties& from, Fog& fog) {
    fog.enabled = from.flag("volumetric_fog_enabled", false);
    fog.density = from.real("volumetric_fog_density", 0.05F);
    fog.albedo = from.color("volumetric_fog_albedo", glm::vec3(1));
    fog.emission = radiance(from.color("volumetric_fog_emission", glm::vec3(0)),
                            from.real("volumetric_fog_emission_energy", 1));
    fog.anisotropy = std::clamp(from.real("volumetric_fog_anisotropy", 0.2F), -0.99F, 0.99F);
    fog.max_distance = from.real("volumetric_fog_length", 64);
    fog.sky_affect = std::clamp(from.real("volumetric_fog_sky_affect", 1), 0.0F, 1.0F);
    from.trace(fog.source, {{"density", "volumetric_fog_density"},
                            {"albedo", "volumetric_fog_albedo"},
                            {"max_distance", "volumetric_fog_length"}});
}

// Depth fog becomes the even fog that is half as opaque as it gets at the same distance.
float density_like_depth_fog(const Properties& from) {
    const float opacity = std::clamp(from.real("fog_density", 0.01F), 0.0F, 1.0F);
    const float smoothed = std::pow(0.5F, 1 / std::max(from.real("fog_depth_curve", 1), 1e-3F));
    const float share = 0.5F - std::sin(std::asin(1 - 2 * smoothed) / 3); // Undoes smoothstep.
    const float distance_m =
        std::lerp(from.real("fog_depth_begin", 10), from.real("fog_depth_end", 100), share);
    return -std::log(1 - 0.5F * opacity) / std::max(distance_m, 1e-3F);
}

void read_flat_fog(const Properties& from, bool has_sky, Fog& fog, Loading& loading) {
    if (!from.flag("fog_enabled", false)) {
        return;
    }
    const bool is_by_depth = from.integer("fog_mode", 0) == 1;
    // With no density at all, it still covers the sky.
    fog.haze_density = std::max(
        is_by_depth ? density_like_depth_fog(from) : from.real("fog_density", 0.01F), 1e-12F);
    fog.haze_color = radiance(from.color("fog_light_color", {0.518F, 0.553F, 0.608F}),
                              from.real("fog_light_energy", 1));
    fog.haze_sky_affect = std::clamp(from.real("fog_sky_affect", 1), 0.0F, 1.0F);
    fog.aerial_perspective =
        has_sky ? std::clamp(from.real("fog_aerial_perspective", 0), 0.0F, 1.0F) : 0;
    fog.sky_affect = fog.enabled ? fog.sky_affect : 1;
    if (is_by_depth) {
        loading.note("even haze stands in for depth fog");
    }
    for (const auto& [property, effect] :
         {std::pair("fog_height_density", "flat fog's height"),
          std::pair("fog_sun_scatter", "flat fog's sun scatter")}) {
        if (from.real(property, 0) != 0) {
            loading.note("effects are left out", effect);
        }
    }
}

void read_glow(const Properties& from, float white, PostSettings& post) {
    std::array levels{0.0F, 0.8F, 0.4F, 0.1F, 0.0F, 0.0F, 0.0F};
    for (std::size_t i = 0; i < levels.size(); ++i) {
        levels.at(i) = from.real(fmt::format("glow_levels/{}", i + 1), levels.at(i));
    }
    const GlowBlend blend = from.pick("glow_blend_mode", 1,
                                      {GlowBlend::additive, GlowBlend::screen,
                                       GlowBlend::soft_light, GlowBlend::replace, GlowBlend::mix});
    const float intensity =
        blend == GlowBlend::mix ? from.real("glow_mix", 0.05F) : from.real("glow_intensity", 0.3F);
    if (from.flag("glow_normalized", false)) {
        const float sum = std::max(std::accumulate(levels.begin(), levels.end(), 0.0F), 1e-6F);
        std::ranges::transform(levels, levels.begin(), [&](float level) { return level / sum; });
    }
    const Bloom bloom = bloom_of_glow(blend, intensity, from.real("glow_bloom", 0), levels,
                                      from.real("glow_strength", 1), white);
    post.bloom = bloom.share;
    post.exposure *= bloom.gain;
}

void read_post(const Properties& from, PostSettings& post) {
    // Godot brightens the picture, and its white, before two of the curves.
    const auto [mapper, gain] =
        from.pick<std::pair<ToneMapper, float>>("tonemap_mode", 0,
                                                {{ToneMapper::linear, 1},
                                                 {ToneMapper::reinhard, 1},
                                                 {ToneMapper::filmic, 2},
                                                 {ToneMapper::aces, 1.8F},
                                                 {ToneMapper::godot_agx, 1}});
    post.tone_mapper = mapper;
    post.exposure = gain * std::clamp(from.real("tonemap_exposure", 1), 1e-6F, 1e9F);
    float white = 1;
    if (mapper == ToneMapper::godot_agx) {
        white = std::clamp(from.real("tonemap_agx_white", 16.29F), 2.0F, 1e4F);
        post.agx_contrast = std::clamp(from.real("tonemap_agx_contrast", 1.25F), 0.01F, 10.0F);
    } else if (mapper != ToneMapper::linear) {
        white = std::clamp(from.real("tonemap_white", 1), 1.0F, 1e4F);
    }
    if (mapper != ToneMapper::linear) {
        post.white = gain * white;
    }
    if (from.flag("glow_enabled", false)) {
        read_glow(from, white, post);
    }
}

void note_what_is_left_out(const Properties& from, Loading& loading) {
    if (!from.flag("volumetric_fog_enabled", false)) {
        loading.note("volumetric fog is off in the Environment; --set fog.enabled=true shows it");
    }
    for (const auto& [property, effect] :
         std::initializer_list<std::pair<std::string_view, std::string_view>>{
             {"sdfgi_enabled", "SDFGI"},
             {"ssao_enabled", "SSAO"},
             {"ssil_enabled", "SSIL"},
             {"ssr_enabled", "reflections"},
             {"adjustment_enabled", "colour adjustments"}}) {
        if (from.flag(property, false)) {
            loading.note("effects are left out", effect);
        }
    }
    if (from.flag("glow_enabled", false)) {
        loading.note("a bloom with no threshold stands in for glow");
    }
    if (from.integer("background_mode", clear_color) > sky_background) {
        loading.note("the clear colour stands in for a canvas or camera background");
    }
    if (from.real("sky_custom_fov", 0) != 0) {
        loading.note("effects are left out", "the sky's own field of view");
    }
}

} // namespace

void read_environment(Project& project, Textures& textures, const Viewpoint& viewpoint,
                      std::span<const SkySun> suns) {
    Scene& scene = project.loading().scene();
    const Resource& environment = *viewpoint.environment;
    const Properties& from = environment.properties;
    const int mode = from.integer("background_mode", clear_color);
    const float energy =
        std::clamp(from.real("background_energy_multiplier", 1) * viewpoint.exposure *
                       (viewpoint.physical_units ? from.real("background_intensity", 30000) : 1),
                   0.0F, 1e6F);
    const std::optional<Background> own_sky = read_sky(project, textures, from, suns);
    Background sky = own_sky.value_or(Background());
    sky.intensity *= sky.panorama ? energy : 1;
    const bool shows_sky = mode == sky_background && own_sky;

    Background background = shows_sky ? sky : Background();
    background.source = scene.background.source;
    if (mode == custom_color) {
        background.color = from.color("background_color", glm::vec3(0), energy);
    } else if (mode != sky_background) {
        background.color =
            project.settings("rendering")
                .color("environment/defaults/default_clear_color", glm::vec3(0.3F), energy);
    }

    const glm::vec3 sky_mean = mean_of(radiance_of(sky));
    const float ambient_energy = from.real("ambient_light_energy", 1);
    const glm::vec3 color = from.color("ambient_light_color", glm::vec3(0));
    const float sky_share = std::clamp(from.real("ambient_light_sky_contribution", 1), 0.0F, 1.0F);
    const glm::vec3 mixed = radiance(glm::mix(color, sky_mean, sky_share), ambient_energy);
    background.surface_ambient = from.pick("ambient_light_source", 0,
                                           {mode == sky_background ? mixed : background.color,
                                            glm::vec3(0), radiance(color, ambient_energy), mixed});
    scene.background = std::move(background);

    Fog& fog = scene.fog;
    fog.source.set(std::make_shared<const std::string>(environment.location.file),
                   environment.location.line);
    read_fog(from, fog);
    read_flat_fog(from, shows_sky, fog, project.loading());
    // A sky that is the background lights the fog by direction; any other, as it does ahead.
    const float inject =
        std::clamp(from.real("volumetric_fog_ambient_inject", 0) * ambient_energy, 0.0F, 1e9F);
    const float blur = sky_blur(fog.density);
    const glm::vec3 overhead = blurred(radiance_of(sky), {0, 1, 0}, blur);
    const glm::vec3 ahead =
        blurred(radiance_of(sky), viewpoint.forward * (fog.anisotropy < 0 ? -1.0F : 1.0F),
                std::max(blur, view_blur));
    fog.sky_ambient = shows_sky ? inject * sky_share : 0;
    fog.ambient = radiance(
        glm::mix(color, shows_sky ? glm::vec3(0) : sky_light(overhead, ahead, fog.anisotropy),
                 sky_share),
        inject);

    read_post(from, scene.post);
    note_what_is_left_out(from, project.loading());
}

bool uses_legacy_blending(const Project& project) {
    const Value* features = project.settings("application").find("config/features");
    for (const Value& feature :
         features != nullptr ? features->as_list() : std::span<const Value>()) {
        if (feature.text.size() == 3 && feature.text >= "4.0" && feature.text <= "4.5") {
            return true;
        }
    }
    return project.settings("rendering").flag("environment/fog/use_legacy_blending", false);
}

} // namespace brume::scene::godot

#include "scene/godot/environment.hpp"

#include "scene/base/bytes.hpp"

#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace brume::scene::godot {
namespace {

enum BackgroundMode : std::uint8_t { clear_color, custom_color, sky_background };

glm::vec3 radiance(const glm::vec3& color, float energy) {
    return glm::clamp(color * energy, 0.0F, 1e9F);
}

glm::vec3 panorama_mean(const Texture& texture) {
    constexpr std::uint32_t steps = 64;
    const std::string_view bytes(reinterpret_cast<const char*>(texture.texels.data()),
                                 texture.texels.size());
    glm::vec3 sum(0);
    for (std::uint32_t row = 0; row < steps; ++row) {
        // Rows of equal area.
        const double v = std::acos(1 - ((2 * row + 1.0) / steps)) / std::numbers::pi;
        for (std::uint32_t column = 0; column < steps; ++column) {
            const std::size_t texel =
                (static_cast<std::size_t>(v * texture.height) * texture.width) +
                (column * texture.width / steps);
            const glm::vec4 color =
                texture.format == TexelFormat::rgba8
                    ? linear_color(glm::vec4(load<glm::vec<4, std::uint8_t>>(bytes, 4 * texel)) /
                                   255.0F)
                    : load<glm::vec4>(bytes, sizeof(glm::vec4) * texel);
            sum += glm::clamp(glm::vec3(color), 0.0F, 100.0F); // The sun is a light of its own.
        }
    }
    return sum / static_cast<float>(steps * steps);
}

// Over all directions; the weights are the integrals of the gradient in scene.hpp.
glm::vec3 mean_radiance(const Background& sky) {
    return sky.intensity * (sky.panorama ? panorama_mean(*sky.panorama)
                                         : (glm::mix(sky.horizon, sky.zenith, 4 / 5.0F) +
                                            glm::mix(sky.horizon, sky.ground, 16 / 17.0F)) /
                                               2.0F);
}

std::optional<Background> read_sky(Project& project, Textures& textures,
                                   const Properties& environment) {
    const Resource* sky = project.resource(environment.find("sky"));
    const Resource* material =
        sky != nullptr ? project.resource(sky->properties.find("sky_material")) : nullptr;
    if (material == nullptr) {
        return std::nullopt;
    }
    const Properties& from = material->properties;
    Background result{.sky = Sky::gradient,
                      .intensity = std::clamp(from.real("energy_multiplier", 1), 0.0F, 1e6F)};
    if (material->type == "ProceduralSkyMaterial") {
        const float energy = from.real("sky_energy_multiplier", 1);
        result.zenith = radiance(from.color("sky_top_color", {0.385F, 0.454F, 0.55F}), energy);
        result.horizon =
            radiance(from.color("sky_horizon_color", {0.6463F, 0.6558F, 0.6708F}), energy);
        result.ground = radiance(from.color("ground_bottom_color", {0.2F, 0.169F, 0.133F}),
                                 from.real("ground_energy_multiplier", 1));
        return result;
    }
    const TexturePtr panorama = textures.find(from.find("panorama"), true);
    if (panorama && panorama->kind == TextureKind::flat) {
        result.sky = Sky::panorama;
        result.panorama = panorama;
        project.loading().run_deferred(); // Its texels light the fog.
        // Godot's panorama has its seam ahead, and brume's behind.
        result.rotation_degrees = static_cast<float>(
            180 + glm::degrees(std::fmod(environment.vector("sky_rotation", glm::dvec3(0)).y,
                                         2 * std::numbers::pi)));
    } else {
        project.loading().note("a plain gradient stands in for the sky", material->type);
    }
    return result;
}

void read_fog(const Properties& from, const glm::vec3& ambient, Fog& fog) {
    fog.enabled = from.flag("volumetric_fog_enabled", false);
    fog.density = from.real("volumetric_fog_density", 0.05F);
    fog.albedo = from.color("volumetric_fog_albedo", glm::vec3(1));
    fog.emission = radiance(from.color("volumetric_fog_emission", glm::vec3(0)),
                            from.real("volumetric_fog_emission_energy", 1));
    fog.anisotropy = std::clamp(from.real("volumetric_fog_anisotropy", 0.2F), -0.99F, 0.99F);
    fog.max_distance = from.real("volumetric_fog_length", 64);
    fog.ambient = radiance(ambient, from.real("volumetric_fog_ambient_inject", 0));
    fog.sky_affect = std::clamp(from.real("volumetric_fog_sky_affect", 1), 0.0F, 1.0F);
    from.trace(fog.source, {{"density", "volumetric_fog_density"},
                            {"albedo", "volumetric_fog_albedo"},
                            {"max_distance", "volumetric_fog_length"}});
}

void read_post(const Properties& from, PostSettings& post) {
    post.tone_mapper = from.pick("tonemap_mode", 0,
                                 {ToneMapper::linear, ToneMapper::reinhard, ToneMapper::aces,
                                  ToneMapper::aces, ToneMapper::agx});
    post.exposure = std::max(from.real("tonemap_exposure", 1), 1e-6F);
    post.bloom = from.flag("glow_enabled", false) ? 0.04F : 0;
}

void note_what_is_left_out(const Properties& from, Loading& loading) {
    if (!from.flag("volumetric_fog_enabled", false)) {
        loading.note("volumetric fog is off in the Environment; --set fog.enabled=true shows it");
    }
    for (const auto& [property, effect] :
         std::initializer_list<std::pair<std::string_view, std::string_view>>{
             {"fog_enabled", "flat fog"},
             {"sdfgi_enabled", "SDFGI"},
             {"ssao_enabled", "SSAO"},
             {"ssil_enabled", "SSIL"},
             {"ssr_enabled", "reflections"},
             {"adjustment_enabled", "colour adjustments"}}) {
        if (from.flag(property, false)) {
            loading.note("effects are left out", effect);
        }
    }
    if (from.integer("tonemap_mode", 0) == 2) {
        loading.note("ACES stands in for the filmic tone mapper");
    }
}

} // namespace

void read_environment(Project& project, Textures& textures, const Resource& environment) {
    Scene& scene = project.loading().scene();
    const Properties& from = environment.properties;
    const int mode = from.integer("background_mode", clear_color);
    const float energy = std::clamp(from.real("background_energy_multiplier", 1), 0.0F, 1e6F);
    const std::optional<Background> sky = read_sky(project, textures, from);
    const glm::vec3 sky_light = sky ? energy * mean_radiance(*sky) : glm::vec3(0);

    Background background = mode == sky_background ? sky.value_or(Background()) : Background();
    background.source = scene.background.source;
    if (background.sky != Sky::color) {
        background.intensity *= energy;
    } else if (mode == custom_color) {
        background.color = radiance(from.color("background_color", glm::vec3(0)), energy);
    } else {
        background.color =
            radiance(project.settings("rendering")
                         .color("environment/defaults/default_clear_color", glm::vec3(0.3F)),
                     energy);
    }

    const glm::vec3 color = from.color("ambient_light_color", glm::vec3(0));
    const float ambient_energy = from.real("ambient_light_energy", 1);
    const glm::vec3 mixed =
        radiance(glm::mix(color, sky_light,
                          std::clamp(from.real("ambient_light_sky_contribution", 1), 0.0F, 1.0F)),
                 ambient_energy);
    background.surface_ambient = from.pick("ambient_light_source", 0,
                                           {background.sky == Sky::color ? background.color : mixed,
                                            glm::vec3(0), radiance(color, ambient_energy), mixed});
    scene.background = std::move(background);

    scene.fog.source.set(std::make_shared<const std::string>(environment.location.file),
                         environment.location.line);
    read_fog(from, mixed, scene.fog);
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

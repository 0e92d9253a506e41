#include "scene/godot/sky.hpp"

#include "scene/base/bytes.hpp"
#include "scene/textures/texture.hpp"

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace brume::scene::godot {
namespace {

constexpr float sky_pi = std::numbers::pi_v<float>;

// Godot's panoramas have their seam ahead, at -Z, and brume's behind.
constexpr float seam_degrees = 180;

// Linear, with straight alpha. Null is clear black.
glm::vec4 panorama_at(const TexturePtr& panorama, const glm::vec3& direction) {
    if (!panorama) {
        return glm::vec4(0);
    }
    const auto index = [](float share, std::uint32_t count) -> std::size_t {
        return share > 0 ? std::min(static_cast<std::uint32_t>(share * static_cast<float>(count)),
                                    count - 1)
                         : 0;
    };
    const float u = glm::fract(std::atan2(direction.x, -direction.z) / (2 * sky_pi));
    const float v = std::acos(std::clamp(direction.y, -1.0F, 1.0F)) / sky_pi;
    const std::size_t texel =
        (index(v, panorama->height) * panorama->width) + index(u, panorama->width);
    const std::string_view bytes(reinterpret_cast<const char*>(panorama->texels.data()),
                                 panorama->texels.size());
    return panorama->format == TexelFormat::rgba8
               ? linear_color(glm::vec4(load<glm::vec<4, std::uint8_t>>(bytes, 4 * texel)) / 255.0F)
               : load<glm::vec4>(bytes, sizeof(glm::vec4) * texel);
}

glm::vec3 finite_radiance(const glm::vec3& color) {
    return glm::clamp(glm::mix(color, glm::vec3(0), glm::isnan(color)), 0.0F, 1e9F);
}

// A flat texture whose texels are there, or null.
TexturePtr find_panorama(Project& project, Textures& textures, const Value* reference) {
    const TexturePtr texture = textures.find(reference, true);
    if (!texture || texture->kind != TextureKind::flat) {
        return nullptr;
    }
    project.loading().run_deferred();
    return texture;
}

// One half of a procedural sky.
struct Dome {
    glm::vec3 pole;
    glm::vec3 horizon;
    float power;

    [[nodiscard]] glm::vec3 at(float height) const {
        return glm::mix(pole, horizon, std::min(std::pow(std::max(1 - height, 0.0F), power), 1.0F));
    }
};

Dome read_dome(const Properties& from, const std::string& half, std::string_view pole,
               const glm::vec3& pole_srgb, float curve) {
    const float energy = from.real(half + "_energy_multiplier", 1);
    return {from.color(pole, pole_srgb, energy),
            from.color(half + "_horizon_color", {0.6463F, 0.6558F, 0.6708F}, energy),
            0.6F / from.real(half + "_curve", curve)};
}

struct ProceduralSky {
    ProceduralSky(const Properties& from, std::span<const SkySun> all_suns,
                  TexturePtr cover_texture)
        : above(read_dome(from, "sky", "sky_top_color", {0.385F, 0.454F, 0.55F}, 0.15F)),
          below(read_dome(from, "ground", "ground_bottom_color", {0.2F, 0.169F, 0.133F}, 0.02F)),
          suns(all_suns.first(std::min<std::size_t>(all_suns.size(), 4))),
          cos_halo(std::cos(glm::radians(from.real("sun_angle_max", 30)))),
          halo_power(1.6F / std::pow(from.real("sun_curve", 0.15F), 1.4F)),
          cover(std::move(cover_texture)),
          cover_tint(from.color("sky_cover_modulate", glm::vec3(1))) {
        cover_tint.a *= from.real("sky_energy_multiplier", 1);
    }

    glm::vec3 operator()(const glm::vec3& towards) const {
        if (towards.y < 0) {
            return below.at(-towards.y);
        }
        glm::vec3 color = above.at(towards.y);
        for (const SkySun& sun : suns) {
            const float cosine = glm::dot(sun.towards, towards);
            const float cos_disc = std::cos(sun.radius_radians);
            if (cosine > std::min(cos_halo, cos_disc)) {
                const float nearness = (cosine - cos_halo) / (cos_disc - cos_halo);
                color = glm::mix(color, sun.color * sun.energy,
                                 cosine > cos_disc ? 1 : std::pow(nearness, halo_power));
            }
        }
        const glm::vec4 clouds = panorama_at(cover, towards) * cover_tint;
        return color + glm::vec3(clouds) * clouds.a;
    }

    Dome above;
    Dome below;
    std::span<const SkySun> suns;
    float cos_halo;
    float halo_power;
    TexturePtr cover;
    glm::vec4 cover_tint;
};

// Hoffman and Preetham's single scattering, with Godot's constants and its curves on top. The
// sun's disc is left out.
struct PhysicalSky {
    PhysicalSky(const Properties& from, const SkySun& first_sun, TexturePtr night_texture)
        : sun(first_sun), daylight(std::min(std::exp(sun.towards.y), 1.0F)),
          rayleigh(glm::vec3(from.color("rayleigh_color", {0.3F, 0.405F, 0.6F})) * 1e-4F *
                   (from.real("rayleigh_coefficient", 2) - 1 + daylight)),
          mie(glm::vec3(from.color("mie_color", {0.69F, 0.729F, 0.812F})) * 4.34e-4F *
              from.real("turbidity", 10) * from.real("mie_coefficient", 0.005F)),
          g(from.real("mie_eccentricity", 0.8F)),
          ground(from.color("ground_color", {0.1F, 0.07F, 0.034F})),
          night(std::move(night_texture)) {}

    glm::vec3 operator()(const glm::vec3& towards) const {
        constexpr float air_height_m = 8400;
        constexpr float haze_height_m = 1250;
        const float rise = std::max(towards.y, 0.0F);
        const float air_mass = 1 / (rise + (0.15F * std::pow(3.885F + (54.5F * rise), -1.253F)));
        const glm::vec3 through =
            glm::exp(-air_mass * (rayleigh * air_height_m + mie * haze_height_m));

        const float cosine = glm::dot(towards, sun.towards);
        const float rayleigh_phase = 3 * (1 + ((cosine + 1) * (cosine + 1) / 4)) / (16 * sky_pi);
        const float mie_phase =
            (1 - (g * g)) / (4 * sky_pi * std::pow(1 + (g * g) - (2 * g * cosine), 1.5F));
        const glm::vec3 source = std::max(0.757F * sun.towards.y, 0.0F) * sun.energy *
                                 (rayleigh * rayleigh_phase + mie * mie_phase) / (rayleigh + mie);
        const float dusk = std::min(std::pow(1 - sun.towards.y, 5.0F), 1.0F);
        const glm::vec3 scattered =
            glm::pow(source * (1.0F - through), glm::vec3(1.5F)) *
            glm::mix(glm::vec3(1), glm::sqrt(source * through), dusk) *
            glm::mix(ground, glm::vec3(1), glm::smoothstep(-0.1F, 0.1F, towards.y));
        return glm::pow(scattered + glm::vec3(panorama_at(night, towards)) * through,
                        glm::vec3(1 / (1.2F * (1 + daylight))));
    }

    SkySun sun;
    float daylight;
    glm::vec3 rayleigh; // Scattering, 1/m.
    glm::vec3 mie;
    float g;
    glm::vec3 ground;
    TexturePtr night;
};

// One column is enough for a sky that is the same all the way round.
TexturePtr bake(Loading& loading, const SkyRadiance& sky, const glm::mat3& sky_from_world,
                bool varies_all_round, const Location& location) {
    constexpr std::uint32_t side = 512;
    const std::uint32_t width = varies_all_round ? side : 1;
    Image image = make_image(width, side, 3, SampleType::float32);
    auto texel = image.samples<glm::vec3>().begin();
    for (std::uint32_t row = 0; row < side; ++row) {
        const float tilt = sky_pi * (static_cast<float>(row) + 0.5F) / side;
        for (std::uint32_t column = 0; column < width; ++column) {
            const float heading = 2 * sky_pi * (static_cast<float>(column) + 0.5F) / side;
            const glm::vec3 towards(std::sin(tilt) * std::sin(heading), std::cos(tilt),
                                    -std::sin(tilt) * std::cos(heading));
            *texel++ = finite_radiance(sky(sky_from_world * towards));
        }
    }
    return texture_from_image(loading, std::move(image), {}, location);
}

} // namespace

std::optional<Background> read_sky(Project& project, Textures& textures,
                                   const Properties& environment, std::span<const SkySun> suns) {
    const Resource* sky = project.resource(environment.find("sky"));
    if (sky == nullptr) {
        return std::nullopt;
    }
    const Resource* material = project.resource(sky->properties.find("sky_material"));
    if (material == nullptr) {
        return Background();
    }
    Loading& loading = project.loading();
    const Properties& from = material->properties;
    const auto panorama = [&](std::string_view name) {
        return find_panorama(project, textures, from.find(name));
    };
    const glm::dvec3 turned = environment.vector("sky_rotation", glm::dvec3(0));
    const bool is_tilted = turned.x != 0 || turned.z != 0;
    const glm::mat3 sky_from_world(
        glm::transpose(Transform{.rotation_degrees = glm::degrees(turned)}.matrix()));
    Background result{.sky = Sky::panorama,
                      .rotation_degrees = seam_degrees,
                      .intensity = std::clamp(from.real("energy_multiplier", 1), 0.0F, 1e6F)};

    const bool is_physical = material->type == "PhysicalSkyMaterial";
    if (material->type == "ProceduralSkyMaterial") {
        const ProceduralSky procedural(from, suns, panorama("sky_cover"));
        result.panorama = bake(loading, procedural, sky_from_world,
                               is_tilted || !suns.empty() || procedural.cover, material->location);
        // For whoever changes the sky to a gradient.
        result.zenith = finite_radiance(procedural.above.pole);
        result.horizon = finite_radiance(procedural.above.horizon);
        result.ground = finite_radiance(procedural.below.pole);
    } else if (is_physical && !suns.empty()) {
        result.panorama = bake(loading, PhysicalSky(from, suns.front(), panorama("night_sky")),
                               sky_from_world, true, material->location);
    } else if (is_physical || material->type == "PanoramaSkyMaterial") {
        result.panorama = panorama(is_physical ? "night_sky" : "panorama");
        result.rotation_degrees += to_float(glm::degrees(std::fmod(turned.y, 2.0 * sky_pi)));
        if (is_tilted) {
            loading.note("effects are left out", "the panorama's tilt");
        }
    } else {
        loading.note("sky shaders are not run, so the sky is black; --set background.color=R,G,B "
                     "colours it");
    }
    return result.panorama ? result : Background();
}

SkyRadiance radiance_of(const Background& sky) {
    return [&sky](const glm::vec3& towards) {
        // A sample that falls on a panorama's sun would stand for too much of the sky.
        constexpr float brightest = 100;
        return sky.intensity *
               glm::min(finite_radiance(panorama_at(sky.panorama, towards)), brightest);
    };
}

} // namespace brume::scene::godot

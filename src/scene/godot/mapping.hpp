// From the values of Godot 4.6 to brume's, as plain functions of numbers. Nothing here knows of
// files or nodes, so that code inside Godot can use it too. Colours are linear.
#pragma once

#include <brume/common.h>

#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_int2.hpp>

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace brume::scene::godot {

// ---- Lights ----

// Without physical light units.
float intensity_of_energy(float energy);

// With them. `lux_or_lumens` is a sun's lux or a lamp's lumens; a spot's do not depend on its cone.
enum class Emitter : std::uint8_t { sun, omni, spot };
float physical_intensity(float energy, float lux_or_lumens, Emitter emitter);

// A black body's colour, with its brightest channel at 1.
glm::vec3 color_of_temperature(float kelvin);

// What a camera multiplies light by, with physical light units.
float physical_exposure(float f_stop, float shutter_per_second, float iso);

// From light_volumetric_fog_energy.
float fog_intensity(float fog_energy);

// From spot_angle_attenuation.
float cone_falloff(float attenuation);

// The share of a lamp, or of its shadow, that distance fade leaves.
float distance_fade(float distance_m, float begin_m, float length_m);

// The view depth at which a sun's shadows have half faded.
float shadow_distance(float max_distance_m, float fade_start);

// ---- Volumes ----

// The `size` of a world-shaped volume. The last two are the project's volume_size and volume_depth.
glm::vec3 world_volume_size(glm::ivec2 viewport_pixels, int grid_size, int grid_depth);

// Gives a volume with no material as much fog as its soft rim leaves it in Godot.
float edge_fade_without_material(const glm::vec3& size);

struct Medium {
    float density = 1;
    glm::vec3 albedo{1};
    glm::vec3 emission{0};
};

// A FogMaterial as Godot draws it, after rounding it down to small integers. That dims faint fog
// and drops the faintest. `is_even`: it has one density throughout, so the loss is not an average.
Medium after_rounding(const Medium& medium, bool is_even);

// ---- Shader parameters ----

// Godot decodes a Color for any uniform but one with color_conversion_disabled.
bool may_keep_srgb(std::string_view code, std::string_view name);

// A number for a vector does, and so does a vector for a number.
bool reads_as_zero(std::size_t number_count, const brume_uniform_info& info);

// Any other value, padded, trimmed and converted. `given` numbers make one element. What is missing
// is 0, or from the identity for a matrix. Empty if the uniform is to keep its default.
std::vector<double> fitted_numbers(const std::vector<double>& numbers, std::size_t given,
                                   const brume_uniform_info& info);

// ---- Sky ----

// Radiance, by the unit direction towards it.
using SkyRadiance = std::function<glm::vec3(const glm::vec3&)>;

// Denser fog is lit by a more blurred sky. This is the width of the blur, as GGX's alpha.
float sky_blur(float density);
glm::vec3 blurred(const SkyRadiance& sky, const glm::vec3& direction, float blur);

// The sky's light in fog. `along_ray` is the sky ahead, or behind where anisotropy is negative.
glm::vec3 sky_light(const glm::vec3& overhead, const glm::vec3& along_ray, float anisotropy);

// ---- Glow ----

enum class GlowBlend : std::uint8_t { additive, screen, soft_light, replace, mix };

struct Bloom {
    float share = 0; // As post.bloom.
    float gain = 1;  // For the exposure.
};

// Matches the glow of colours below the threshold; brighter ones get a fixed small bloom.
// `intensity` is glow_mix for the mix mode.
Bloom bloom_of_glow(GlowBlend blend, float intensity, float glow_bloom,
                    std::span<const float> level_weights, float strength, float white);

} // namespace brume::scene::godot

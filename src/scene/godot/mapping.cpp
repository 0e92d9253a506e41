#include "scene/godot/mapping.hpp"

#include <glm/common.hpp>
#include <glm/ext/matrix_float3x3.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace brume::scene::godot {
namespace {

constexpr float half_turn = std::numbers::pi_v<float>;

// The share of `value` that is left once it is rounded down to `steps` for each unit.
float share_after_rounding(float value, float steps, bool is_even) {
    constexpr float steps_that_hide_it = 16; // From here up, the artist's number is kept as it is.
    const float count = value * steps;
    if (count <= 0 || count >= steps_that_hide_it) {
        return 1;
    }
    return (is_even || count < 1 ? std::floor(count) : count - 0.5F) / count;
}

// Integers wrap round.
double as_type(double number, brume_uniform_type type) {
    if (type == BRUME_UNIFORM_FLOAT) {
        return number;
    }
    if (type == BRUME_UNIFORM_BOOL) {
        return number != 0 ? 1 : 0;
    }
    const auto whole = static_cast<std::int64_t>(std::abs(number) < 0x1p62 ? number : 0);
    return type == BRUME_UNIFORM_UINT ? static_cast<double>(static_cast<std::uint32_t>(whole))
                                      : static_cast<double>(static_cast<std::int32_t>(whole));
}

bool is_plain(const brume_uniform_info& info) {
    return info.array_size == 0 && info.columns == 1;
}

// One integer gives a bvec its bits.
bool is_bit_set(std::size_t number_count, const brume_uniform_info& info) {
    return is_plain(info) && info.type == BRUME_UNIFORM_BOOL && info.rows > 1 && number_count == 1;
}

} // namespace

float intensity_of_energy(float energy) {
    return energy * half_turn;
}

float physical_intensity(float energy, float lux_or_lumens, Emitter emitter) {
    const float steradians = emitter == Emitter::omni ? 4 * half_turn : half_turn;
    return energy * lux_or_lumens / (emitter == Emitter::sun ? 1 : steradians);
}

// By Krystek's rational fit (1985) of the Planckian locus in CIE 1960 UCS.
glm::vec3 color_of_temperature(float kelvin) {
    const float t = std::clamp(kelvin, 1000.0F, 15000.0F);
    const glm::vec3 powers(1, t, t * t);
    const float u = glm::dot(powers, {0.860117757F, 1.54118254e-4F, 1.28641212e-7F}) /
                    glm::dot(powers, {1, 8.42420235e-4F, 7.08145163e-7F});
    const float v = glm::dot(powers, {0.317398726F, 4.22806245e-5F, 4.20481691e-8F}) /
                    glm::dot(powers, {1, -2.89741816e-5F, 1.61456053e-7F});
    const glm::mat3 srgb_from_xyz(3.2405F, -0.9693F, 0.0556F, -1.5371F, 1.876F, -0.204F, -0.4985F,
                                  0.0416F, 1.0572F);
    const glm::vec3 color = srgb_from_xyz * glm::vec3(3 * u, 2 * v, 4 - u - (10 * v));
    return glm::max(color / std::max({color.r, color.g, color.b}), 0.0F);
}

float physical_exposure(float f_stop, float shutter_per_second, float iso) {
    return iso / std::max(120 * f_stop * f_stop * shutter_per_second, 1e-6F);
}

float fog_intensity(float fog_energy) {
    return fog_energy > 0.001F ? fog_energy : 0;
}

float cone_falloff(float attenuation) {
    return 1 / std::max(attenuation, 1e-4F);
}

float distance_fade(float distance_m, float begin_m, float length_m) {
    return 1 - glm::smoothstep(0.0F, std::max(length_m, 1e-6F), distance_m - begin_m);
}

float shadow_distance(float max_distance_m, float fade_start) {
    return max_distance_m * (1 + std::clamp(fade_start, 0.0F, 1.0F)) / 2;
}

glm::vec3 world_volume_size(glm::ivec2 viewport_pixels, int grid_size, int grid_depth) {
    const glm::vec2 pixels = glm::max(viewport_pixels, 1);
    const float stretch = pixels.x / std::floor((pixels.x + pixels.y) / 2);
    const auto side = static_cast<float>(grid_size);
    return 2.0F * glm::max(glm::floor(glm::vec3(side * stretch, side / stretch, grid_depth)), 1.0F);
}

// The rim takes 0.1 m from a path through the volume, and a fade of f leaves 1 / (1 + f) of it.
float edge_fade_without_material(const glm::vec3& size) {
    constexpr float rim_m = 0.1F;
    return rim_m / std::max(std::min({size.x, size.y, size.z}) - rim_m, rim_m / 2);
}

Medium after_rounding(const Medium& medium, bool is_even) {
    const float density = std::abs(medium.density);
    if (density <= 0.001F) {
        return {0, medium.albedo, medium.emission};
    }
    const float density_share = share_after_rounding(density, 1024, is_even);
    const auto rounded = [&](glm::vec3 color, const glm::vec3& steps) {
        for (int i = 0; i < 3; ++i) {
            color[i] *= share_after_rounding(color[i] * std::min(density, 1.0F), steps[i], is_even);
        }
        return color / density_share;
    };
    return {medium.density * density_share, rounded(medium.albedo, {2047, 2047, 1023}),
            rounded(medium.emission, {511, 511, 255})};
}

// To a compiled shader that hint looks like no hint, so it is sought in the text. An include may
// hide it.
bool may_keep_srgb(std::string_view code, std::string_view name) {
    constexpr std::string_view hint = "color_conversion_disabled";
    std::size_t start = 0;
    for (std::size_t at = code.find(hint); at != std::string_view::npos;
         at = code.find(hint, start)) {
        const std::string_view before = code.substr(start, at - start);
        if (before.substr(before.rfind(';') + 1).find(name) != std::string_view::npos) {
            return true;
        }
        start = at + hint.size();
    }
    return code.find("#include") != std::string_view::npos;
}

bool reads_as_zero(std::size_t number_count, const brume_uniform_info& info) {
    return is_plain(info) && !is_bit_set(number_count, info) &&
           (number_count == 0 || (number_count == 1) != (info.rows == 1));
}

std::vector<double> fitted_numbers(const std::vector<double>& numbers, std::size_t given,
                                   const brume_uniform_info& info) {
    std::vector<double> fitted;
    if (is_bit_set(numbers.size(), info)) {
        const auto bits = static_cast<std::uint32_t>(as_type(numbers[0], BRUME_UNIFORM_UINT));
        for (std::uint32_t bit = 0; bit < info.rows; ++bit) {
            fitted.push_back((bits >> bit) & 1U);
        }
        return fitted;
    }
    const std::size_t wanted = std::size_t{info.rows} * info.columns;
    // A flat list of numbers fills vectors in order.
    const std::size_t flat =
        info.array_size > 0 ? wanted : std::max<std::size_t>(numbers.size(), 1);
    const std::size_t stride = given == 1 ? flat : given;
    const std::size_t given_rows = stride == 16 ? 4 : stride == 9 ? 3 : info.rows;
    const std::size_t count =
        std::min<std::size_t>(numbers.size() / stride, std::max(info.array_size, 1U));
    for (std::size_t element = 0; element < count; ++element) {
        for (std::size_t i = 0; i < wanted; ++i) {
            const std::size_t column = i / info.rows;
            const std::size_t row = i % info.rows;
            const std::size_t from = (column * given_rows) + row;
            const double missing = info.columns > 1 && row == column ? 1 : 0;
            fitted.push_back(from < stride && row < given_rows
                                 ? as_type(numbers[(element * stride) + from], info.type)
                                 : missing);
        }
    }
    return fitted;
}

// Godot takes the nearest of eight layers, from the third for thin fog to the last at density 1.
float sky_blur(float density) {
    return std::pow(std::round(2 + (5 * std::clamp(density, 0.0F, 1.0F))) / 7, 4.0F);
}

glm::vec3 blurred(const SkyRadiance& sky, const glm::vec3& direction, float blur) {
    constexpr int samples = 48;
    constexpr float golden_angle = 2.3999632F;
    const glm::vec3 right = glm::normalize(glm::cross(
        direction, std::abs(direction.y) < 0.9F ? glm::vec3(0, 1, 0) : glm::vec3(1, 0, 0)));
    const glm::vec3 up = glm::cross(right, direction);
    // A mirror tilted by GGX's distribution turns the direction twice as far. Tilts past 45° count
    // for nothing, so the samples cover only the share of the distribution below that.
    const float share = 1 / (1 + (blur * blur));
    glm::vec4 sum(0);
    for (int i = 0; i < samples; ++i) {
        const float quantile = share * (static_cast<float>(i) + 0.5F) / samples;
        const float angle = 2 * std::atan(blur * std::sqrt(quantile / (1 - quantile)));
        const float heading = golden_angle * static_cast<float>(i);
        const glm::vec3 aside = right * std::cos(heading) + up * std::sin(heading);
        sum += std::cos(angle) *
               glm::vec4(sky(direction * std::cos(angle) + aside * std::sin(angle)), 1);
    }
    return glm::vec3(sum) / sum.a;
}

glm::vec3 sky_light(const glm::vec3& overhead, const glm::vec3& along_ray, float anisotropy) {
    return glm::mix(overhead, along_ray, std::abs(anisotropy));
}

Bloom bloom_of_glow(GlowBlend blend, float intensity, float glow_bloom,
                    std::span<const float> level_weights, float strength, float white) {
    float glow = 0;
    float level_gain = intensity * std::clamp(glow_bloom, 0.0F, 1.0F);
    for (const float weight : level_weights) {
        level_gain *= strength;
        glow += weight * level_gain;
    }
    // Two of the modes add less to brighter colours. They are matched at this one.
    constexpr float grey = 0.18F;
    float kept = 1;
    if (blend == GlowBlend::screen) {
        glow *= 1 - (grey / white);
    } else if (blend == GlowBlend::soft_light) {
        glow *= std::sqrt(grey) - grey;
    } else if (blend != GlowBlend::additive) {
        kept = blend == GlowBlend::mix ? std::clamp(1 - intensity, 0.0F, 1.0F) : 0;
    }
    glow = glow > 0 ? std::min(glow, 100.0F) : 0;
    const float gain = std::max(kept + glow, 1e-3F);
    constexpr float least_share = 0.04F;
    return {std::max(glow / gain, least_share), gain};
}

} // namespace brume::scene::godot

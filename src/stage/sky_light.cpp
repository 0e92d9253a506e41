#include "stage/sky_light.hpp"

#include "scene/images/image.hpp"

#include <glm/common.hpp>

#include <cmath>
#include <cstring>
#include <numbers>

namespace brume::stage {
namespace {

// The sky is summed in cells of longitude and latitude. A gradient changes fast at the horizon.
constexpr std::size_t columns = 32;
constexpr std::size_t rows = 64;
constexpr float pi = std::numbers::pi_v<float>;

// Every texel counts, since most of a panorama's light may be in a few.
std::vector<glm::vec3> thumbnail_of(const scene::Texture& panorama) {
    std::array<float, 256> linear{};
    for (std::size_t i = 0; i < linear.size(); ++i) {
        linear[i] = scene::linear_from_srgb(static_cast<float>(i) / 255);
    }
    const auto texel = [&](std::size_t index) {
        glm::vec3 color{};
        if (panorama.format == scene::TexelFormat::rgba32f) {
            std::memcpy(&color, &panorama.texels[index * sizeof(glm::vec4)], sizeof color);
            return glm::clamp(glm::mix(color, glm::vec3(0), glm::isnan(color)), 0.0F, 1e9F);
        }
        for (int i = 0; i < 3; ++i) {
            color[i] = linear[std::to_integer<std::size_t>(panorama.texels[4 * index + i])];
        }
        return color;
    };
    std::vector<glm::vec3> cells;
    for (std::size_t cell = 0; cell < rows * columns; ++cell) {
        const std::size_t top = cell / columns * panorama.height / rows;
        const std::size_t left = cell % columns * panorama.width / columns;
        const std::size_t bottom = std::max((cell / columns + 1) * panorama.height / rows, top + 1);
        const std::size_t right =
            std::max((cell % columns + 1) * panorama.width / columns, left + 1);
        glm::dvec3 sum(0);
        for (std::size_t y = top; y < bottom; ++y) {
            for (std::size_t x = left; x < right; ++x) {
                sum += texel(y * panorama.width + x);
            }
        }
        cells.emplace_back(sum / static_cast<double>((bottom - top) * (right - left)));
    }
    return cells;
}

glm::vec3 gradient_at(const scene::Background& sky, float y) {
    return y >= 0 ? glm::mix(sky.zenith, sky.horizon, std::pow(1 - y, 4.0F))
                  : glm::mix(sky.ground, sky.horizon, std::pow(1 + y, 16.0F));
}

std::array<float, 9> basis_at(const glm::vec3& d) {
    return {0.2820948F,
            0.4886025F * d.y,
            0.4886025F * d.z,
            0.4886025F * d.x,
            1.0925484F * d.x * d.y,
            1.0925484F * d.y * d.z,
            0.3153916F * (3 * d.z * d.z - 1),
            1.0925484F * d.x * d.z,
            0.5462742F * (d.x * d.x - d.y * d.y)};
}

} // namespace

std::array<glm::vec3, 9> SkyLight::harmonics(const scene::Background& background) {
    const bool is_panorama = background.sky == scene::Sky::panorama && background.panorama;
    if (is_panorama && panorama_ != background.panorama) {
        thumbnail_ = thumbnail_of(*background.panorama);
        panorama_ = background.panorama;
    }
    std::array<glm::vec2, columns> headings{};
    for (std::size_t column = 0; column < columns; ++column) {
        const float turns = (static_cast<float>(column) + 0.5F) / columns - 0.5F -
                            background.rotation_degrees / 360;
        headings[column] = {std::sin(2 * pi * turns), -std::cos(2 * pi * turns)};
    }
    std::array<glm::vec3, 9> sums{};
    for (std::size_t row = 0; row < rows; ++row) {
        const float top = std::cos(pi * static_cast<float>(row) / rows);
        const float bottom = std::cos(pi * static_cast<float>(row + 1) / rows);
        const float weight = background.intensity * (top - bottom) * 2 * pi / columns;
        const float y = 0.5F * (top + bottom);
        const glm::vec3 plain =
            background.sky == scene::Sky::gradient ? gradient_at(background, y) : background.color;
        for (std::size_t column = 0; column < columns; ++column) {
            const glm::vec2 level = headings[column] * std::sqrt(1 - y * y);
            const std::array<float, 9> basis = basis_at({level.x, y, level.y});
            const glm::vec3 radiance = is_panorama ? thumbnail_[row * columns + column] : plain;
            for (std::size_t i = 0; i < sums.size(); ++i) {
                sums[i] += radiance * (weight * basis[i]);
            }
        }
    }
    return sums;
}

} // namespace brume::stage

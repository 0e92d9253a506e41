#include "stage/sky_light.hpp"

#include "scene/godot/mapping.hpp"
#include "scene/godot/sky_fit.hpp"
#include "scene/images/image.hpp"

#include <glm/common.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

namespace brume::stage {
namespace {

using scene::basis_at;
using scene::for_cells;
using scene::sky_columns;
using scene::sky_rows;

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
    for (std::size_t cell = 0; cell < sky_rows * sky_columns; ++cell) {
        const std::size_t top = cell / sky_columns * panorama.height / sky_rows;
        const std::size_t left = cell % sky_columns * panorama.width / sky_columns;
        const std::size_t bottom =
            std::max((cell / sky_columns + 1) * panorama.height / sky_rows, top + 1);
        const std::size_t right =
            std::max((cell % sky_columns + 1) * panorama.width / sky_columns, left + 1);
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

// The global fog's, or failing that the mean of the volumes'.
float typical_density(const scene::Scene& scene) {
    if (scene.fog.density > 0 || scene.volumes.empty()) {
        return scene.fog.density > 0 ? scene.fog.density : 0;
    }
    float sum = 0;
    for (const scene::Volume& volume : scene.volumes) {
        sum += volume.density > 0 ? std::min(volume.density, 1.0F) : 0;
    }
    return sum / static_cast<float>(scene.volumes.size());
}

} // namespace

std::vector<glm::vec3> SkyLight::cells_of(const scene::Background& background) {
    if (background.sky == scene::Sky::panorama && background.panorama) {
        if (panorama_ != background.panorama) {
            thumbnail_ = thumbnail_of(*background.panorama);
            panorama_ = background.panorama;
        }
        return thumbnail_;
    }
    std::vector<glm::vec3> cells(sky_rows * sky_columns, background.color);
    if (background.sky == scene::Sky::gradient) {
        for_cells(0, [&](std::size_t cell, const glm::vec3& direction, float /*steradians*/) {
            cells[cell] =
                cell % sky_columns == 0 ? gradient_at(background, direction.y) : cells[cell - 1];
        });
    }
    return cells;
}

const scene::TexturePtr& SkyLight::panorama_of(const scene::Background& background) {
    if (background.sky == scene::Sky::panorama && background.panorama) {
        return background.panorama;
    }
    constexpr std::uint32_t rows = 1024; // A gradient has a corner at the horizon.
    std::vector<glm::vec4> texels;
    for (std::uint32_t row = 0; row < rows; ++row) {
        const float y =
            std::cos(std::numbers::pi_v<float> * (static_cast<float>(row) + 0.5F) / rows);
        texels.emplace_back(background.sky == scene::Sky::gradient
                                ? gradient_at(background, std::abs(y))
                                : background.color,
                            1);
    }
    const auto bytes = std::as_bytes(std::span(texels));
    if (!plain_ || !std::ranges::equal(bytes, plain_->texels)) {
        plain_ = std::make_shared<scene::Texture>(
            scene::Texture{.format = scene::TexelFormat::rgba32f,
                           .width = 1,
                           .height = rows,
                           .texels = {bytes.begin(), bytes.end()}});
    }
    return plain_;
}

SkyLight::Harmonics SkyLight::harmonics(const scene::Background& background) {
    const std::vector<glm::vec3> cells = cells_of(background);
    Harmonics sums{};
    for_cells(background.rotation_degrees,
              [&](std::size_t cell, const glm::vec3& direction, float steradians) {
                  const std::array<float, 9> basis = basis_at(direction);
                  for (std::size_t i = 0; i < sums.size(); ++i) {
                      sums[i] += cells[cell] * (background.intensity * steradians * basis[i]);
                  }
              });
    return sums;
}

SkyLight::Harmonics SkyLight::godot_harmonics(const scene::Scene& scene, const scene::Pose& pose) {
    const float blur = scene::godot::sky_blur(typical_density(scene));
    if (std::vector<glm::vec3> cells = cells_of(scene.background);
        cells != sharp_ || blur != blur_) {
        blurred_ = scene::godot::blur_cells(cells, blur);
        sharp_ = std::move(cells);
        blur_ = blur;
    }
    const float half_fov =
        scene.camera.ortho_height ? 0 : glm::radians(scene.camera.fov_degrees / 2);
    const glm::mat3 world_from_sky(glm::rotate(
        glm::mat4(1), glm::radians(scene.background.rotation_degrees), glm::vec3(0, 1, 0)));
    Harmonics result = scene::godot::fit_sky_light(blurred_, world_from_sky, scene.fog.anisotropy,
                                                   -pose.world_from_camera[2], half_fov);
    for (glm::vec3& coefficient : result) {
        coefficient *= scene.background.intensity;
    }
    return result;
}

} // namespace brume::stage

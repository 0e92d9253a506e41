#include "stage/sky_light.hpp"

#include "scene/godot/mapping.hpp"
#include "scene/images/image.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>

namespace brume::stage {
namespace {

// The sky is summed in cells of longitude and latitude. A gradient changes fast at the horizon.
constexpr std::size_t sky_columns = 32;
constexpr std::size_t sky_rows = 64;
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

// Calls visit(cell, direction, steradians) for each cell.
template <typename Visit>
void for_cells(float rotation_degrees, Visit visit) {
    std::array<glm::vec2, sky_columns> headings{};
    for (std::size_t column = 0; column < sky_columns; ++column) {
        const float turns =
            (static_cast<float>(column) + 0.5F) / sky_columns - 0.5F - rotation_degrees / 360;
        headings[column] = {std::sin(2 * pi * turns), -std::cos(2 * pi * turns)};
    }
    for (std::size_t row = 0; row < sky_rows; ++row) {
        const float top = std::cos(pi * static_cast<float>(row) / sky_rows);
        const float bottom = std::cos(pi * static_cast<float>(row + 1) / sky_rows);
        const float y = 0.5F * (top + bottom);
        for (std::size_t column = 0; column < sky_columns; ++column) {
            const glm::vec2 level = headings[column] * std::sqrt(1 - y * y);
            visit(row * sky_columns + column, glm::vec3(level.x, y, level.y),
                  (top - bottom) * 2 * pi / sky_columns);
        }
    }
}

std::size_t cell_towards(const glm::vec3& d) {
    const auto row =
        static_cast<std::size_t>(std::acos(std::clamp(d.y, -1.0F, 1.0F)) / pi * sky_rows);
    const auto column =
        static_cast<std::size_t>((0.5F + std::atan2(d.x, -d.z) / (2 * pi)) * sky_columns);
    return std::min(row, sky_rows - 1) * sky_columns + column % sky_columns;
}

std::vector<glm::vec3> blur_cells(const std::vector<glm::vec3>& cells, float blur) {
    // A sun in a panorama is a small spot in Godot's fog, but would ring through a smooth fit.
    const glm::vec3 brightest = 8.0F * std::accumulate(cells.begin(), cells.end(), glm::vec3(0)) /
                                static_cast<float>(cells.size());
    const scene::godot::SkyRadiance sky = [&](const glm::vec3& d) {
        return cells[cell_towards(d)];
    };
    std::vector<glm::vec3> result(cells.size());
    for_cells(0, [&](std::size_t cell, const glm::vec3& direction, float /*steradians*/) {
        const glm::vec3 radiance = scene::godot::blurred(sky, direction, blur);
        result[cell] = cell < sky_columns ? radiance : glm::min(radiance, brightest);
    });
    return result;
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

// Weighted least squares, by the normal equations.
class HarmonicFit {
public:
    void add(const glm::vec3& direction, const glm::vec3& radiance, double weight) {
        const std::array<float, 9> basis = basis_at(direction);
        for (std::size_t i = 0; i < 9; ++i) {
            sums_[i] += glm::dvec3(radiance) * (weight * basis[i]);
            for (std::size_t j = 0; j < 9; ++j) {
                products_[i][j] += weight * basis[i] * basis[j];
            }
        }
    }

    // The matrix is positive definite, so elimination needs no pivoting.
    SkyLight::Harmonics solve() && {
        for (std::size_t pivot = 0; pivot < 9; ++pivot) {
            for (std::size_t i = 0; i < 9; ++i) {
                const double factor =
                    i == pivot ? 0 : products_[i][pivot] / products_[pivot][pivot];
                sums_[i] -= factor * sums_[pivot];
                for (std::size_t j = 0; j < 9; ++j) {
                    products_[i][j] -= factor * products_[pivot][j];
                }
            }
        }
        SkyLight::Harmonics result{};
        for (std::size_t i = 0; i < 9; ++i) {
            result[i] = sums_[i] / products_[i][i];
        }
        return result;
    }

private:
    std::array<std::array<double, 9>, 9> products_{};
    std::array<glm::dvec3, 9> sums_{};
};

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
        const float y = std::cos(pi * (static_cast<float>(row) + 0.5F) / rows);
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
        blurred_ = blur_cells(cells, blur);
        sharp_ = std::move(cells);
        blur_ = blur;
    }
    const glm::vec3 overhead =
        std::accumulate(blurred_.begin(), blurred_.begin() + sky_columns, glm::vec3(0)) /
        static_cast<float>(sky_columns);

    // Weights fall smoothly away from the camera's axis, so that the light changes smoothly as it
    // turns. They stay wider than a cell, and never reach 0.
    const float half_fov =
        scene.camera.ortho_height ? 0 : glm::radians(scene.camera.fov_degrees / 2);
    const float spread = 1 - std::cos(std::max(half_fov, 2 * pi / sky_columns));
    const glm::vec3 forward = -pose.world_from_camera[2];
    const float g = scene.fog.anisotropy;
    HarmonicFit fit;
    for_cells(scene.background.rotation_degrees,
              [&](std::size_t cell, const glm::vec3& direction, float steradians) {
                  const glm::vec3 ray = g < 0 ? -direction : direction;
                  const float weight = std::exp((glm::dot(ray, forward) - 1) / spread);
                  fit.add(ray, scene::godot::sky_light(overhead, blurred_[cell], g),
                          steradians * (weight + 1e-3 * spread));
              });

    // libbrume multiplies band l by g to the power l. Near g = 0 only the first is left.
    Harmonics result = std::move(fit).solve();
    const float per_band = std::abs(g) > 1e-3F ? 1 / g : 0;
    for (std::size_t i = 0; i < result.size(); ++i) {
        result[i] *= scene.background.intensity * (i > 0 ? per_band : 1) * (i > 3 ? per_band : 1);
    }
    return result;
}

} // namespace brume::stage

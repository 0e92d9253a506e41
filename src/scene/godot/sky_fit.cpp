#include "scene/godot/sky_fit.hpp"

#include "scene/godot/mapping.hpp"

#include <glm/common.hpp>
#include <glm/ext/vector_double3.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <numeric>

namespace brume::scene::godot {
namespace {

std::size_t cell_towards(const glm::vec3& d) {
    const auto row = static_cast<std::size_t>(std::acos(std::clamp(d.y, -1.0F, 1.0F)) /
                                              std::numbers::pi_v<float> * sky_rows);
    const auto column = static_cast<std::size_t>(
        (0.5F + std::atan2(d.x, -d.z) / (2 * std::numbers::pi_v<float>)) * sky_columns);
    return std::min(row, sky_rows - 1) * sky_columns + column % sky_columns;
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
    Harmonics solve() && {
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
        Harmonics result{};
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

std::vector<glm::vec3> blur_cells(const std::vector<glm::vec3>& cells, float blur) {
    // A sun in a panorama is a small spot in Godot's fog, but would ring through a smooth fit.
    const glm::vec3 brightest = 8.0F * std::accumulate(cells.begin(), cells.end(), glm::vec3(0)) /
                                static_cast<float>(cells.size());
    const SkyRadiance sky = [&](const glm::vec3& d) { return cells[cell_towards(d)]; };
    std::vector<glm::vec3> result(cells.size());
    for_cells(0, [&](std::size_t cell, const glm::vec3& direction, float /*steradians*/) {
        const glm::vec3 radiance = blurred(sky, direction, blur);
        result[cell] = cell < sky_columns ? radiance : glm::min(radiance, brightest);
    });
    return result;
}

Harmonics fit_sky_light(const std::vector<glm::vec3>& blurred_cells,
                        const glm::mat3& world_from_sky, float anisotropy, const glm::vec3& forward,
                        float half_fov) {
    const glm::vec3 overhead =
        std::accumulate(blurred_cells.begin(), blurred_cells.begin() + sky_columns, glm::vec3(0)) /
        static_cast<float>(sky_columns);

    // Weights fall smoothly away from the camera's axis, so that the light changes smoothly as it
    // turns. They stay wider than a cell, and never reach 0.
    const float spread =
        1 - std::cos(std::max(half_fov, 2 * std::numbers::pi_v<float> / sky_columns));
    const float g = anisotropy;
    HarmonicFit fit;
    for_cells(0, [&](std::size_t cell, const glm::vec3& direction, float steradians) {
        const glm::vec3 ray = world_from_sky * (g < 0 ? -direction : direction);
        const float weight = std::exp((glm::dot(ray, forward) - 1) / spread);
        fit.add(ray, sky_light(overhead, blurred_cells[cell], g),
                steradians * (weight + 1e-3 * spread));
    });

    // libbrume multiplies band l by g to the power l. Near g = 0 only the first is left.
    Harmonics result = std::move(fit).solve();
    const float per_band = std::abs(g) > 1e-3F ? 1 / g : 0;
    for (std::size_t i = 0; i < result.size(); ++i) {
        result[i] *= (i > 0 ? per_band : 1) * (i > 3 ? per_band : 1);
    }
    return result;
}

} // namespace brume::scene::godot

// A coarse sky, and the harmonics that libbrume takes one in.
#pragma once

#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_float3.hpp>

#include <array>
#include <cmath>
#include <numbers>

namespace brume::scene {

// The sky is summed in cells of longitude and latitude. A gradient changes fast at the horizon.
inline constexpr std::size_t sky_columns = 32;
inline constexpr std::size_t sky_rows = 64;

using Harmonics = std::array<glm::vec3, 9>; // As brume_fog::sky_harmonics.

inline std::array<float, 9> basis_at(const glm::vec3& d) {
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
    constexpr float pi = std::numbers::pi_v<float>;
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

} // namespace brume::scene

// The light that Godot's fog takes from a sky, as harmonics. Code inside Godot uses it too.
#pragma once

#include "scene/base/sky_cells.hpp"

#include <glm/ext/matrix_float3x3.hpp>

#include <vector>

namespace brume::scene::godot {

// `blur` is sky_blur's.
std::vector<glm::vec3> blur_cells(const std::vector<glm::vec3>& cells, float blur);

// The harmonics that libbrume scatters into Godot's light. That has more detail than nine hold, so
// they are fitted to what a camera sees.
Harmonics fit_sky_light(const std::vector<glm::vec3>& blurred_cells,
                        const glm::mat3& world_from_sky, float anisotropy, const glm::vec3& forward,
                        float half_fov);

} // namespace brume::scene::godot

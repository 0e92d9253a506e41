// The light that a scene's sky sheds on its fog.
#pragma once

#include "scene/base/sky_cells.hpp"
#include "scene/data/pose.hpp"

#include <vector>

namespace brume::stage {

class SkyLight {
public:
    using Harmonics = scene::Harmonics;

    // The background's radiance.
    Harmonics harmonics(const scene::Background& background);

    // Those that libbrume scatters into the light that Godot takes from the background. That has
    // more detail than nine harmonics hold, so they are fitted to what the camera sees.
    Harmonics godot_harmonics(const scene::Scene& scene, const scene::Pose& pose);

    // The background above the horizon as a flat texture, before its rotation and intensity.
    const scene::TexturePtr& panorama_of(const scene::Background& background);

private:
    // In cells of longitude and latitude, before the background's rotation and intensity.
    std::vector<glm::vec3> cells_of(const scene::Background& background);

    scene::TexturePtr plain_;    // The last colour or gradient, as a panorama.
    scene::TexturePtr panorama_; // The last one seen, and its cells.
    std::vector<glm::vec3> thumbnail_;
    std::vector<glm::vec3> sharp_; // The last cells that were blurred, by how much, and the result.
    float blur_ = 0;
    std::vector<glm::vec3> blurred_;
};

} // namespace brume::stage

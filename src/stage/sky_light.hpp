// The light that a scene's sky sheds on its fog.
#pragma once

#include "scene/data/scene.hpp"

#include <array>
#include <vector>

namespace brume::stage {

class SkyLight {
public:
    // The background's radiance, in the form of brume_fog::sky_harmonics.
    std::array<glm::vec3, 9> harmonics(const scene::Background& background);

private:
    scene::TexturePtr panorama_; // The last one seen, and a small copy of it.
    std::vector<glm::vec3> thumbnail_;
};

} // namespace brume::stage

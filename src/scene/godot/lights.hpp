// DirectionalLight3D, OmniLight3D and SpotLight3D.
#pragma once

#include "scene/godot/viewpoint.hpp"

namespace brume::scene::godot {

// A directional light as a sky material sees it.
struct SkySun {
    glm::vec3 towards{0, 1, 0};
    glm::vec3 color{1};
    float energy = 1;
    float radius_radians = 0;
};

// Not yet placed. Nothing if it gives no light, as seen from the camera.
std::optional<Light> read_light(Loading& loading, const Node& node, const Viewpoint& viewpoint,
                                const glm::dmat4& world_from_node);

// Nothing if it is a lamp, or is kept out of the sky.
std::optional<SkySun> read_sky_sun(const Node& node, const Viewpoint& viewpoint,
                                   const glm::dmat4& world_from_node);

} // namespace brume::scene::godot

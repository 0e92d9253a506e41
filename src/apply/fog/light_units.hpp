// glTF counts light in lux and candela, and a renderer's picture mostly in watts.
#pragma once

#include "apply/plate/picture.hpp"
#include "scene/data/scene.hpp"

#include <functional>

namespace brume::apply {

// As Blender's exporter has it.
inline constexpr float lumens_per_watt = 683;

// Divides the lights that came from a model by lumens_per_watt, if they are far too bright to have
// lit the picture, and says whether it did. The picture is read only if they are bright at all.
bool fit_model_lights(scene::Scene& scene, const std::function<Picture()>& read_picture);

} // namespace brume::apply

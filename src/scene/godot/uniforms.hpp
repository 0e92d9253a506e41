// What Godot makes of a value that is given to a uniform of another type.
#pragma once

#include "scene/data/scene.hpp"

#include <brume/common.h>

namespace brume::scene::godot {

// Makes its numbers linear, if they are still Godot's sRGB colours.
void decode_colors(Uniform& value);

// Pads, trims and converts a loose value. False, with a note, if the uniform is to keep its
// default.
bool fit_to_uniform(Scene& scene, Uniform& value, const brume_uniform_info& info);

} // namespace brume::scene::godot

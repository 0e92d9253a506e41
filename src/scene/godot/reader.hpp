// Godot 4's .tscn files. docs/godot.md says what is read and how.
#pragma once

#include "scene/data/loading.hpp"

namespace brume::scene::godot {

// Fills the scene from the file at its own path.
void read_scene(Loading& loading);

} // namespace brume::scene::godot

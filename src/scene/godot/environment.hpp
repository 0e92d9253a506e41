// Godot's Environment: fog, sky, ambient light and tone mapping.
#pragma once

#include "scene/godot/lights.hpp"
#include "scene/godot/textures.hpp"

namespace brume::scene::godot {

// The viewpoint has one.
void read_environment(Project& project, Textures& textures, const Viewpoint& viewpoint,
                      std::span<const SkySun> suns);

// Whether the project blends fog as Godot did before 4.6.
bool uses_legacy_blending(const Project& project);

} // namespace brume::scene::godot

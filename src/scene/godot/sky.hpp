// Godot's sky materials.
#pragma once

#include "scene/godot/lights.hpp"
#include "scene/godot/mapping.hpp"
#include "scene/godot/textures.hpp"

namespace brume::scene::godot {

// The Environment's sky as a panorama, or black. Nothing if it has no Sky.
std::optional<Background> read_sky(Project& project, Textures& textures,
                                   const Properties& environment, std::span<const SkySun> suns);

// Of a background from read_sky, which must outlive it. It takes no notice of the rotation.
SkyRadiance radiance_of(const Background& sky);

} // namespace brume::scene::godot

// The one check of whether a scene draws. It asks libbrume's planner, and needs no GPU.
#pragma once

#include "stage/shader_pack.hpp"

namespace brume::stage {

// Throws the scene::Error that drawing the scene would, at time 0 or at any of its keyframes. What
// depends on the device or on the picture's size is left to them. Textures need no texels yet.
void check_scene(const scene::Scene& scene, const ShaderPack& pack);

// The same, but a scene that draws at other times must still open, so it gets a line of warning.
std::string check_scene_opens(const scene::Scene& scene, const ShaderPack& pack);

} // namespace brume::stage

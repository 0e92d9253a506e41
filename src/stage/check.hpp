// The one check of whether a scene draws. It needs no GPU.
#pragma once

#include "stage/shader_pack.hpp"

namespace brume::stage {

// Throws the scene::Error that drawing the scene would.
void check_scene(const scene::Scene& scene, const ShaderPack& pack);

} // namespace brume::stage

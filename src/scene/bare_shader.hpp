// The scene that shows a fog shader which comes with none.
#pragma once

#include "scene/data/loading.hpp"

namespace brume::scene {

// One box of the shader at the scene's path, on a floor and under a sun.
void stage_bare_shader(Loading& loading);

} // namespace brume::scene

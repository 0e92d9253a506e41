// Widgets for a shader's uniforms, by their types and hints.
#pragma once

#include "viewer/panel/widgets.hpp"

#include <brume/common.h>

namespace brume::viewer {

// A volume's own uniforms, or with `global` the scene's. Returns whether anything changed.
bool edit_uniforms(scene::Scene& scene, std::span<const brume_shader_info* const> shaders,
                   bool global, std::vector<scene::Uniform>& uniforms, Keyframes& keyframes);

} // namespace brume::viewer

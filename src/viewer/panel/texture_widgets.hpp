// Adding, editing and removing noise. Other textures are edited in the scene file.
#pragma once

#include "scene/data/scene.hpp"

namespace brume::viewer {

// `slot` is one of the scene's, and may be null. New noise is of this `kind`. During a drag the
// noise is made at a low resolution, so that it keeps up. Returns whether anything changed.
bool edit_texture(scene::Scene& scene, const std::string& label, scene::TexturePtr& slot,
                  scene::TextureKind kind);

// Makes such drafts at their full size. Returns whether there were any.
bool finish_noise(scene::Scene& scene);

} // namespace brume::viewer

// The widgets that edit a scene. They come from the scene file's own list of keys, and from the
// shaders' uniforms and hints.
#pragma once

#include "viewer/document.hpp"
#include "viewer/navigation.hpp"

namespace brume::viewer {

// Fills ImGui's current window. Returns whether the scene changed.
bool edit_scene(Document& document, Selection& selection, double time);

} // namespace brume::viewer

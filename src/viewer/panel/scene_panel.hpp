// The panel that edits a scene. Its widgets come from the scene file's own list of keys, and from
// the shaders' uniforms and hints.
#pragma once

#include "viewer/document/document.hpp"
#include "viewer/panel/navigation.hpp"
#include "viewer/panel/widgets.hpp"

namespace brume::viewer {

// Fills ImGui's current window, and returns whether the scene changed. `view` is the camera that
// the user looks through.
bool edit_scene(Document& document, Selection& selection, const scene::Camera& view,
                Playback& playback);

// Puts the scene's camera where `view` is. One that has keyframes gets another, as any does with
// `as_keyframe`.
void place_camera(scene::Camera& camera, const scene::Camera& view, double time,
                  bool as_keyframe = false);

} // namespace brume::viewer

// The strip at the foot of the window: errors, warnings, and edits that collide.
#pragma once

#include "viewer/document/session.hpp"

namespace brume::viewer {

// Draws nothing if all is well. It spans the window from `left` on, and returns whether one of its
// buttons changed the scene.
bool draw_problems(Session& session, const std::string& draw_error, float left,
                   bool shows_warnings);

} // namespace brume::viewer

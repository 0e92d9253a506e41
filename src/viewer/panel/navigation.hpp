// Flying and orbiting, and the outlines that show where things are. Both read ImGui's frame.
#pragma once

#include "scene/data/scene.hpp"

#include <optional>

namespace brume::viewer {

// Moves the camera by this frame's mouse and keys, so that at `time` it is where they put it.
// Returns whether it moved.
bool navigate(scene::Camera& camera, double time);

struct Selection {
    std::optional<std::size_t> light;
    std::optional<std::size_t> volume;
};

// The selected light and volume, and with `all` the other volumes and lamps more faintly.
void draw_outlines(const scene::Scene& scene, const scene::Camera& camera, double time,
                   const Selection& selection, bool all);

} // namespace brume::viewer

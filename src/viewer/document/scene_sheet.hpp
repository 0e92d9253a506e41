// From a scene to its sheet, and back.
#pragma once

#include "viewer/document/sheet.hpp"

namespace brume::viewer {

// Parallel to a scene's lists. The lights that models bring come last, and have none.
struct Serials {
    std::vector<std::string> lights;
    std::vector<std::string> volumes;
};

Serials serials_of(const Sheet& sheet);

// For an item that has no line in the scene's file.
scene::Source scene_source(const scene::Scene& scene);

// It shares with `earlier` the tables that are the same.
Sheet sheet_of(const scene::Scene& scene, const Serials& serials, const Sheet& earlier = {});

// A scene whose sheet is `from`, changed so that it is `to`. Textures that stay the same are not
// made again, and shaders that it lacks are added to its list. Throws scene::Error.
scene::Scene rebuilt(scene::Scene scene, const Sheet& from, const Sheet& to);

} // namespace brume::viewer

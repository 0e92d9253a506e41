// Writing a scene in brume's own format.
#pragma once

#include "scene/base/files.hpp"
#include "scene/data/scene.hpp"

namespace brume::scene {

// NAME.toml, which comes last and names the scene's shaders, images and models where they are.
// Triangles and pixels that have no file of their own go beside it, into NAME.meshes.glb and
// NAME.texture_N.*.
//
// Call conform_to_shaders() first: a scene file's uniforms must fit their shader.
NamedFiles scene_files(const Scene& scene, const std::string& path);

// Writes those files and returns their paths; or none, if one of them may not be replaced. A file
// that the scene was read from never may.
std::vector<std::string> write_scene(const Scene& scene, const std::string& path,
                                     Existing existing = Existing::refuse);

} // namespace brume::scene

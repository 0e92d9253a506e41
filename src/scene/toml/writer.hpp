// Writing a scene in brume's own format.
#pragma once

#include "scene/toml/keys.hpp"

namespace brume::scene {

// Writes NAME.toml, which names the scene's shaders, images and models where they are. Triangles
// and pixels that have no file of their own go beside it, into NAME.meshes.glb and
// NAME.texture_N.*. Returns the files written. It refuses to replace a file that the scene was read
// from.
//
// Call conform_to_shaders() first: a scene file's uniforms must fit their shader.
std::vector<std::string> write_scene(const Scene& scene, const std::string& path);

// A key's value as TOML. Empty if it has none.
std::string toml_value(const Key& key);

// A TOML string that holds `text`, whatever is in it.
std::string toml_string(std::string_view text);

} // namespace brume::scene

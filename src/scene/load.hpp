// Opening a scene, and joining it to what the compiler and libbrume say about it.
#pragma once

#include "scene/data/loading.hpp"

#include <brume/common.h>

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace brume::scene {

// Reads a .toml, .gltf, .glb, .tscn or .gdshader file. Each override is `KEY=VALUE` as given to
// --set, such as "fog.density=0.1" or "light.0.color=[1, 0, 0]". Throws scene::Error.
//
// Values that libbrume checks pass through as they are; all others are finite and in range.
// `check` sees the scene before its textures have their texels, which are slow to make.
Scene load_scene(const std::string& path, std::span<const std::string> overrides = {},
                 const std::function<void(Scene&)>& check = {});

// The scene that the TOML file `path` would be if it held these bytes.
Scene load_scene_text(const std::string& path, std::string bytes,
                      const std::function<void(Scene&)>& check = {});

// Call it once the shaders are compiled; `shaders` runs parallel to Scene::shaders. It fits Godot's
// loose values, hex colours and keyframes to the uniforms, and notes the samplers and matrices that
// nothing sets. Throws scene::Error for keyframes that differ in their count of numbers.
void conform_to_shaders(Scene& scene, std::span<const brume_shader_info* const> shaders);

// Where the value was written that libbrume calls `field` ("fog.density", "lights.range",
// "volumes.uniforms.speed", "globals.wind", "grid_rows"). `index` counts the scene's own lights or
// volumes, so undo any skipping of hidden ones. An unknown field gives the scene's file.
Location locate(const Scene& scene, std::string_view field, int index);

} // namespace brume::scene

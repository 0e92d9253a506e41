#pragma once

#include "scene/data/scene.hpp"

#include <span>

namespace brume::scene {

// A GLB file with one root node for each mesh, holding its parts, named as packed_node_name says.
std::string encode_glb(std::span<const Mesh* const> meshes);

std::string packed_node_name(std::size_t index);

} // namespace brume::scene

// The triangles of Godot's meshes and CSG nodes, wound brume's way.
#pragma once

#include "scene/godot/tree.hpp"

namespace brume::scene::godot {

inline constexpr int max_segments = 256; // A round shape with more gets this many.
inline constexpr std::size_t max_outline_points = 512;

// Nothing if it is no PrimitiveMesh that brume knows.
std::optional<Geometry> primitive_geometry(const Resource& mesh);

// One entry of an ArrayMesh's _surfaces. Empty for points and lines.
Geometry surface_geometry(const Value& surface);

// Nothing for a CSG node that has no shape of its own, or one that brume does not know.
std::optional<Geometry> csg_geometry(const Node& node);

// About how many vertices a primitive or a CSG node of this type has; 0 if it cannot have many.
std::size_t estimate_vertices(std::string_view type, const Properties& from);

} // namespace brume::scene::godot

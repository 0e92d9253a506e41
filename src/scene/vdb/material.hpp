// How a volume with a .vdb file is drawn: as a box, with a texture or with a fog shader.
#pragma once

#include "scene/vdb/sequence.hpp"

namespace brume::scene {

inline constexpr std::string_view vdb_uniform = "grid"; // Where a fog shader finds the texture.

// The built-in material glows only where it is dense, but a flame is bright where its smoke is
// thin. So a volume whose file has an emission grid is drawn with this fog shader.
std::string_view flame_shader_code();

// Adds it to the scene's shaders if the volume could need it.
void add_flame_shader(Loading& loading, const Volume& volume);

// The box that stands for `volume`, in the space of Voxels::file_from_box.
Volume as_box(const Scene& scene, const Volume& volume, const Voxels& voxels);

} // namespace brume::scene

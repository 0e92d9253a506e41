// A .vdb file's grids as files that engines load, since neither Godot nor a browser reads OpenVDB.
#pragma once

#include "scene/base/files.hpp"
#include "scene/vdb/voxels.hpp"

namespace brume::scene {

// In each, the file at `path` comes last, and the others are named after it.

// A .tscn of one FogVolume, and an EXR of slices with the settings that import it as a Texture3D.
NamedFiles baked_for_godot(const Voxels& voxels, const std::string& path);

// A .json that places the box, and a .bin of RG16F texels.
NamedFiles baked_as_texels(const Voxels& voxels, const std::string& path);

} // namespace brume::scene

// One .vdb file as a 3D texture, and the box that it fills.
#pragma once

#include "scene/data/scene.hpp"

namespace brume::scene {

inline constexpr std::uint32_t min_vdb_side = 4;
inline constexpr std::uint32_t max_vdb_side = 2048;
inline constexpr std::size_t max_vdb_texels = std::size_t{1} << 26;

struct VdbGrids {
    std::string density; // Empty: the usual names are tried.
    std::string emission;
    std::uint32_t max_side = max_vdb_side;
};

struct Voxels {
    TexturePtr texture; // Red is the density, and green the emission.
    bool has_emission = false;
    glm::dmat4 file_from_box{1}; // Its axes have length 1.
    glm::vec3 box_size{0};
    std::string resampling; // "from 900x40x40 to 450x40x40", or empty.
};

// Throws an Error that names the file.
Voxels read_voxels(const std::string& path, const VdbGrids& grids);

} // namespace brume::scene

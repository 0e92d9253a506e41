// What the program brume-vdb writes to standard output: a VoxelHeader, and then two half floats for
// each texel, its density and its emission. x runs fastest.
#pragma once

#include <array>
#include <cstdint>

namespace brume::scene {

inline constexpr int vdb_refusal_status = 3; // It has then written only the reason.

struct VoxelHeader {
    std::array<std::uint64_t, 3> size{};       // In texels.
    std::array<std::uint64_t, 3> whole_size{}; // What it would be with no limit.
    std::uint64_t has_emission = 0;
    // The box that the texels fill, in the file's space: its three edges, and its middle.
    std::array<std::array<double, 3>, 3> edges{};
    std::array<double, 3> middle{};
};

} // namespace brume::scene

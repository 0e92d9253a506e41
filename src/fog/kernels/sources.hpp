// The kernels that are built into the library, each with all of its variants still in it.
#pragma once

#include "pack/pack.hpp"

namespace brume::fog {

struct KernelSource {
    const char* name;
    std::vector<std::uint32_t> spirv;
    std::uint32_t constant_bytes;
    std::vector<std::uint32_t> vertex_spirv; // Of a draw, whose `spirv` is its fragment shader.
};

// The kernels that evaluate no medium, and so are the same under every pack.
enum class FixedKernel : std::uint8_t {
    composite,
    cores,
    upsample,
    apply_band,
    resolve_depth,
    find_detail,
    edges,
    lookup_texture,
    draw,
    light_cells,
    diffuse,
    view_cells
};

// For the built-in material alone.
KernelSource source_of(pack::Kernel kernel);
KernelSource source_of(FixedKernel kernel);

} // namespace brume::fog

// The benchmark's method: frames 0 to 60 at 60 a second, into RGBA16F, with no TAA.
#pragma once

#include "stage/renderer.hpp"

namespace brume::stage {

struct Benchmark {
    FogCost cost;            // Each figure is its median over frames 20 to 60.
    scene::Image last_frame; // In the encoding that was asked for.
};

// The reference method, which has no history and takes seconds, draws frame 60 alone.
Benchmark run_benchmark(const GpuDevice& device, const scene::Scene& scene, const ShaderPack& pack,
                        VkExtent2D extent, std::uint32_t view_count, Encoding encoding,
                        const Progress& progress);

// The root mean square change, from one frame to the next, of the difference from the reference
// method: in display levels, over all pixels and channels of frames 56 to 60.
double measure_flicker(const GpuDevice& device, const scene::Scene& scene, const ShaderPack& pack,
                       VkExtent2D extent, const Progress& progress);

} // namespace brume::stage

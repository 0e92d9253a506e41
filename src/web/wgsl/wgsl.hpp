// Writes a kernel as WGSL.
//
// Kernels are specialised, and fog shaders linked, while a page runs, so this must run there too.
// tint and naga are each several times the size of the whole package. This is small because it
// reads only what glslang writes, unoptimised: that still has the shape of the source.
#pragma once

#include <brume/plan.h>

#include <span>
#include <string>

namespace brume::wgsl {

// The entry point is "main". Refuses an instruction that it does not know.
std::string translate(std::span<const std::uint32_t> spirv, std::span<const brume_slot> slots);

} // namespace brume::wgsl

// Makes one variant of a kernel from the SPIR-V that holds them all.
//
// A driver could do this, given specialisation constants. But the bindings of dead code would still
// count against the device's limits, and WebGPU and Godot cannot size arrays by such constants.
// SPIRV-Tools could too, but is several times the size of this library.
#pragma once

#include "fog/spirv/module.hpp"

#include <bitset>

namespace brume::fog::spirv {

inline constexpr std::size_t max_bindings = 192;

// What a kernel asks of a device.
struct Demands {
    std::bitset<max_bindings> bindings; // Of set 0.
    std::bitset<max_bindings> written_buffers;
    bool uses_other_sets = false;
    bool has_constants = false;
    std::uint32_t group_threads = 0;
    std::uint32_t shared_bytes = 0;
};

// In the order that they are called:

// Turns specialisation constant i into the plain constant values[i], and takes out the branches
// that constants rule out.
void fix_constants(Module& module, std::span<const std::uint32_t> values);

// Takes out the functions, variables, types and capabilities that the entry point does not reach.
void strip_unused(Module& module);

Demands demands_of(const Module& module);

// Marks the storage buffers that are not written, for the sake of APIs that bind those apart.
void mark_read_only_buffers(Module& module, const Demands& demands);

// Turns the push constants into a uniform buffer in set 0.
void bind_constants(Module& module, std::uint32_t binding);

} // namespace brume::fog::spirv

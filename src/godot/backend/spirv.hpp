// Two changes that kernels need on their way through Godot.
#pragma once

#include <brume/plan.h>

#include <span>
#include <vector>

namespace brume::godot {

// Godot takes a resource's use from its first binding. The composite binds the picture to read it
// before it binds it to write, so this declares no storage image read-only.
std::vector<std::uint32_t> with_writable_images(const brume_kernel& kernel);

// Godot's Vulkan driver runs an optimiser that breaks some kernels. It spares a shader that has a
// specialisation constant and is given no value for it, so this adds one that nothing reads.
std::vector<std::uint32_t> with_idle_constant(std::span<const std::uint32_t> spirv);

} // namespace brume::godot

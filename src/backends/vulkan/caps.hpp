// What a Vulkan device can do, in the planner's terms, and the planner's refusals in Vulkan's.
#pragma once

#include "gpu/device.hpp"

#include <brume/plan.h>

namespace brume::vulkan {

template <typename Function>
Function instance_function(const brume_context_desc& desc, const char* name) {
    return reinterpret_cast<Function>(desc.get_instance_proc_addr(desc.instance, name));
}

// Refuses an instance or a device that is older than Vulkan 1.1.
brume_caps caps_of(const brume_context_desc& desc, const gpu::Device& device);
brume_table_sizes table_sizes_of(const brume_image_slots& slots);
// Of the queue family with compute whose timestamps have the fewest.
std::uint32_t timestamp_bits(const brume_context_desc& desc);

[[noreturn]] void rethrow(const brume_error& error);

// Calls one of the planner's functions, and throws its refusal.
template <typename Function, typename... Arguments>
void ask_planner(Function function, Arguments... arguments) {
    brume_error error;
    if (function(arguments..., &error) != BRUME_SUCCESS) {
        rethrow(error);
    }
}

} // namespace brume::vulkan

#include "gpu/device.hpp"

#include <string>

namespace brume::gpu {
namespace {

std::string describe(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return "out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return "out of GPU memory";
    case VK_ERROR_DEVICE_LOST:
        return "the GPU was lost";
    default:
        return "VkResult " + std::to_string(result);
    }
}

template <typename Function>
Function required(PFN_vkVoidFunction function, const char* name) {
    if (function == nullptr) {
        throw VulkanError(VK_ERROR_INITIALIZATION_FAILED, name);
    }
    return reinterpret_cast<Function>(function);
}

} // namespace

VulkanError::VulkanError(VkResult result, const char* call)
    : std::runtime_error(std::string(call) + " failed: " + describe(result)), result_(result) {}

Device::Device(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
               VkPhysicalDevice physical_device, VkDevice device)
    : handle(device) {
#define BRUME_FROM_INSTANCE(name) \
    required<PFN_##name>(get_instance_proc_addr(instance, #name), #name)
    BRUME_FROM_INSTANCE(vkGetPhysicalDeviceProperties)(physical_device, &properties);
    BRUME_FROM_INSTANCE(vkGetPhysicalDeviceMemoryProperties)(physical_device, &memory_properties);
    const auto get_device_proc_addr = BRUME_FROM_INSTANCE(vkGetDeviceProcAddr);
#undef BRUME_FROM_INSTANCE

#define BRUME_LOAD(name) \
    vk.name = required<PFN_vk##name>(get_device_proc_addr(device, "vk" #name), "vk" #name);
    BRUME_DEVICE_FUNCTIONS(BRUME_LOAD)
#undef BRUME_LOAD
}

} // namespace brume::gpu

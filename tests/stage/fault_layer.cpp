// A Vulkan layer that makes the call named by FAULT_CALL fail, once FAULT_AFTER of them have
// passed. A submit or a wait loses the device; vkAllocateMemory runs out of memory.
#include <vulkan/vk_layer.h>

#include <atomic>
#include <cstdlib>
#include <string_view>

namespace {

// The command has one instance and one device.
PFN_vkGetInstanceProcAddr next_instance_function;
PFN_vkGetDeviceProcAddr next_device_function;
VkInstance the_instance;
VkDevice the_device;
std::atomic<bool> is_lost;

#define NEXT(name) reinterpret_cast<PFN_##name>(next_device_function(the_device, #name))

bool fails(std::string_view call) {
    static const char* const chosen = std::getenv("FAULT_CALL");
    static const char* const after = std::getenv("FAULT_AFTER");
    static std::atomic<long> left = after != nullptr ? std::strtol(after, nullptr, 10) : 0;
    return chosen != nullptr && call == chosen && left-- <= 0;
}

bool loses(std::string_view call) {
    if (fails(call)) {
        is_lost = true;
    }
    return is_lost;
}

VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* infos,
                                      VkFence fence) {
    return loses("vkQueueSubmit") ? VK_ERROR_DEVICE_LOST
                                  : NEXT(vkQueueSubmit)(queue, count, infos, fence);
}

// A wait is real even when it fails, since a lost device has stopped using its objects.
VKAPI_ATTR VkResult VKAPI_CALL wait_for_fences(VkDevice device, std::uint32_t count,
                                               const VkFence* fences, VkBool32 all,
                                               std::uint64_t timeout) {
    const VkResult result = NEXT(vkWaitForFences)(device, count, fences, all, timeout);
    return loses("vkWaitForFences") ? VK_ERROR_DEVICE_LOST : result;
}

VKAPI_ATTR VkResult VKAPI_CALL wait_idle(VkQueue queue) {
    const VkResult result = NEXT(vkQueueWaitIdle)(queue);
    return loses("vkQueueWaitIdle") ? VK_ERROR_DEVICE_LOST : result;
}

VKAPI_ATTR VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo* info,
                                        const VkAllocationCallbacks* host, VkDeviceMemory* memory) {
    return fails("vkAllocateMemory") ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                                     : NEXT(vkAllocateMemory)(device, info, host, memory);
}

// The loader's link to the layer below, which it takes off the chain.
template <typename Chain>
auto take_link(const void* next, VkStructureType type) {
    auto* chain = static_cast<Chain*>(const_cast<void*>(next));
    while (chain->sType != type || chain->function != VK_LAYER_LINK_INFO) {
        chain = static_cast<Chain*>(const_cast<void*>(chain->pNext));
    }
    const auto link = *chain->u.pLayerInfo;
    chain->u.pLayerInfo = link.pNext;
    return link;
}

VKAPI_ATTR VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* info,
                                               const VkAllocationCallbacks* host,
                                               VkInstance* instance) {
    next_instance_function = take_link<VkLayerInstanceCreateInfo>(
                                 info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                                 .pfnNextGetInstanceProcAddr;
    const VkResult result = reinterpret_cast<PFN_vkCreateInstance>(
        next_instance_function(nullptr, "vkCreateInstance"))(info, host, instance);
    the_instance = *instance;
    return result;
}

VKAPI_ATTR VkResult VKAPI_CALL create_device(VkPhysicalDevice physical_device,
                                             const VkDeviceCreateInfo* info,
                                             const VkAllocationCallbacks* host, VkDevice* device) {
    next_device_function =
        take_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO)
            .pfnNextGetDeviceProcAddr;
    const VkResult result = reinterpret_cast<PFN_vkCreateDevice>(next_instance_function(
        the_instance, "vkCreateDevice"))(physical_device, info, host, device);
    the_device = *device;
    return result;
}

#define OFFER(call, own)                                  \
    if (std::string_view(name) == #call) {                \
        return reinterpret_cast<PFN_vkVoidFunction>(own); \
    }

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function(VkDevice device, const char* name) {
    OFFER(vkGetDeviceProcAddr, device_function)
    OFFER(vkQueueSubmit, submit)
    OFFER(vkWaitForFences, wait_for_fences)
    OFFER(vkQueueWaitIdle, wait_idle)
    OFFER(vkAllocateMemory, allocate)
    return next_device_function(device, name);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_function(VkInstance instance, const char* name) {
    OFFER(vkGetInstanceProcAddr, instance_function)
    OFFER(vkGetDeviceProcAddr, device_function)
    OFFER(vkCreateInstance, create_instance)
    OFFER(vkCreateDevice, create_device)
    return next_instance_function(instance, name);
}

} // namespace

// The manifest gives this as the layer's vkNegotiateLoaderLayerInterfaceVersion.
extern "C" [[gnu::visibility("default")]] VKAPI_ATTR VkResult VKAPI_CALL
negotiate(VkNegotiateLayerInterface* interface) {
    interface->loaderLayerInterfaceVersion = 2;
    interface->pfnGetInstanceProcAddr = instance_function;
    interface->pfnGetDeviceProcAddr = device_function;
    interface->pfnGetPhysicalDeviceProcAddr = nullptr;
    return VK_SUCCESS;
}

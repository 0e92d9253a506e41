#pragma once

#include <brume/brume.h>

#include <stdexcept>
#include <utility>
#include <vector>

namespace brume::gpu {

// A Vulkan call that failed. The message names the call and the result.
class VulkanError : public std::runtime_error {
public:
    VulkanError(VkResult result, const char* call);
    [[nodiscard]] VkResult result() const { return result_; }

private:
    VkResult result_;
};

inline void check(VkResult result, const char* call) {
    if (result < VK_SUCCESS) {
        throw VulkanError(result, call);
    }
}

// clang-format off
#define BRUME_DEVICE_FUNCTIONS(X) \
    X(AllocateDescriptorSets) X(AllocateMemory) X(BindBufferMemory) X(BindImageMemory) \
    X(CmdBindDescriptorSets) X(CmdBindPipeline) X(CmdDispatch) X(CmdPipelineBarrier) \
    X(CmdPushConstants) X(CmdResetQueryPool) X(CmdWriteTimestamp) X(CreateBuffer) \
    X(CreateComputePipelines) X(CreateDescriptorPool) X(CreateDescriptorSetLayout) X(CreateImage) \
    X(CreateImageView) X(CreatePipelineLayout) X(CreateQueryPool) X(CreateSampler) \
    X(CreateShaderModule) X(DestroyBuffer) X(DestroyDescriptorPool) X(DestroyDescriptorSetLayout) \
    X(DestroyImage) X(DestroyImageView) X(DestroyPipeline) X(DestroyPipelineLayout) \
    X(DestroyQueryPool) X(DestroySampler) X(DestroyShaderModule) X(FreeMemory) \
    X(GetBufferMemoryRequirements) X(GetImageMemoryRequirements) X(GetQueryPoolResults) \
    X(CmdDispatchIndirect) X(MapMemory) X(ResetDescriptorPool) X(UpdateDescriptorSets) \
    X(CmdDraw) X(CmdSetScissor) X(CmdSetViewport) X(CreateGraphicsPipelines)
// clang-format on

// Vulkan's entry points for one device, named without their "vk".
struct Functions {
#define BRUME_DECLARE(name) PFN_vk##name name = nullptr;
    BRUME_DEVICE_FUNCTIONS(BRUME_DECLARE)
#undef BRUME_DECLARE
};

// A device that someone else created and will destroy.
struct Device {
    Device(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
           VkPhysicalDevice physical_device, VkDevice device);

    VkDevice handle;
    Functions vk;
    VkPhysicalDeviceProperties properties{};
    VkPhysicalDeviceMemoryProperties memory_properties{};
    brume_memory_callbacks memory_callbacks{}; // Without them, each resource has its own memory.
    VkPipelineCache pipeline_cache = VK_NULL_HANDLE;
    std::vector<std::uint32_t> queue_families; // That share every resource, if there are several.
};

// Owns a handle that is destroyed by a call of the form vkDestroyThing(device, thing, allocator).
template <typename Handle>
class Owned {
public:
    using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

    Owned() = default;
    Owned(VkDevice device, Handle handle, Destroy destroy)
        : device_(device), handle_(handle), destroy_(destroy) {}
    Owned(Owned&& other) noexcept { swap(other); }
    Owned& operator=(Owned&& other) noexcept {
        swap(other);
        return *this;
    }
    ~Owned() {
        if (handle_ != VK_NULL_HANDLE) {
            destroy_(device_, handle_, nullptr);
        }
    }

    [[nodiscard]] Handle get() const { return handle_; }

private:
    void swap(Owned& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(handle_, other.handle_);
        std::swap(destroy_, other.destroy_);
    }

    VkDevice device_ = VK_NULL_HANDLE;
    Handle handle_ = VK_NULL_HANDLE;
    Destroy destroy_ = nullptr;
};

// Makes any object whose constructor has the form vkCreateThing(device, info, allocator, &thing).
template <typename Info, typename Handle>
Owned<Handle> create(VkDevice device, const Info& info,
                     VkResult(VKAPI_PTR* construct)(VkDevice, const Info*,
                                                    const VkAllocationCallbacks*, Handle*),
                     typename Owned<Handle>::Destroy destroy, const char* call) {
    Handle handle = VK_NULL_HANDLE;
    check(construct(device, &info, nullptr, &handle), call);
    return {device, handle, destroy};
}

} // namespace brume::gpu

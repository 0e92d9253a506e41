// The planner's kernels on a device.
#pragma once

#include "backends/vulkan/stock.hpp"

#include <atomic>
#include <list>

namespace brume::vulkan {

VkDescriptorType descriptor_type_of(brume_slot_kind kind);

struct SetLayout {
    gpu::Owned<VkDescriptorSetLayout> handle;
    std::uint64_t serial = 0; // Unlike a handle, it is never used again.
};

// A kernel's `user` points to its own. A draw's has no handle, since that depends on the host's
// pass.
struct Pipeline {
    SetLayout set_layout;
    gpu::Owned<VkPipelineLayout> layout;
    gpu::Owned<VkPipeline> handle;
};

inline const Pipeline& pipeline_of(const brume_kernel& kernel) {
    return *static_cast<const Pipeline*>(kernel.user);
}

inline VkShaderStageFlags stages_of(const brume_kernel& kernel) {
    return kernel.vertex_spirv != nullptr
               ? VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT
               : VkShaderStageFlags{VK_SHADER_STAGE_COMPUTE_BIT};
}

using Pipelines = std::list<Pipeline>;

// Any thread may use it.
class PipelineMaker {
public:
    PipelineMaker(const gpu::Device& device, const Stock& stock);

    SetLayout make_set_layout(std::span<const brume_slot> slots, VkShaderStageFlags stages);
    // For those of the kernels that have none yet. `host_set` is the layout of set 2, or null.
    void add_pipelines(brume_kernel_list kernels, VkDescriptorSetLayout host_set, Pipelines& owner);

private:
    const gpu::Device& device_;
    const Stock& stock_;
    gpu::Owned<VkDescriptorSetLayout> empty_set_;
    std::atomic<std::uint64_t> last_serial_ = 0;
};

} // namespace brume::vulkan

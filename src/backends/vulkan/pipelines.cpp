#include "backends/vulkan/pipelines.hpp"

#include "common/refusal.hpp"
#include "gpu/pipelines.hpp"

#include <vector>

namespace brume::vulkan {

VkDescriptorType descriptor_type_of(brume_slot_kind kind) {
    switch (kind) {
    case BRUME_SLOT_CONSTANTS:
    case BRUME_SLOT_UNIFORM_BUFFER:
        return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case BRUME_SLOT_STORAGE_BUFFER:
        return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    case BRUME_SLOT_SAMPLER:
    case BRUME_SLOT_COMPARE_SAMPLER:
        return VK_DESCRIPTOR_TYPE_SAMPLER;
    case BRUME_SLOT_STORAGE_IMAGE:
        return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    default:
        return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    }
}

PipelineMaker::PipelineMaker(const gpu::Device& device, const Stock& stock)
    : device_(device), stock_(stock), empty_set_(gpu::make_set_layout(device, {})) {}

// Slots come in the order of their bindings, without which Turnip crashes.
SetLayout PipelineMaker::make_set_layout(std::span<const brume_slot> slots,
                                         VkShaderStageFlags stages) {
    std::vector<VkDescriptorSetLayoutBinding> bindings(slots.size());
    std::ranges::transform(slots, bindings.begin(), [&](const brume_slot& slot) {
        return VkDescriptorSetLayoutBinding{slot.binding, descriptor_type_of(slot.kind), 1, stages,
                                            stock_.sampler_for(slot)};
    });
    return {gpu::make_set_layout(device_, bindings), ++last_serial_};
}

void PipelineMaker::add_pipelines(brume_kernel_list kernels, VkDescriptorSetLayout host_set,
                                  Pipelines& owner) {
    constexpr std::uint32_t spirv_of_vulkan_1_1 = 0x10300;
    for (brume_kernel* kernel : std::span(kernels.kernels, kernels.count)) {
        if (kernel->user != nullptr) {
            continue;
        }
        if (kernel->spirv[1] > spirv_of_vulkan_1_1 &&
            device_.properties.apiVersion < VK_API_VERSION_1_2) {
            refuse(BRUME_ERROR_LIMIT, "a pack whose visibility() uses extensions needs Vulkan 1.2");
        }
        Pipeline made{make_set_layout({kernel->slots, kernel->slot_count}, stages_of(*kernel))};
        const std::array sets = {made.set_layout.handle.get(), empty_set_.get(), host_set};
        made.layout = gpu::make_pipeline_layout(
            device_, std::span(sets).first(kernel->reads_host_set != 0 ? 3 : 1), stages_of(*kernel),
            kernel->constant_bytes);
        if (kernel->vertex_spirv == nullptr) {
            made.handle = gpu::make_compute_pipeline(device_, made.layout.get(),
                                                     {kernel->spirv, kernel->spirv_word_count});
        }
        kernel->user = &owner.emplace_back(std::move(made));
    }
}

} // namespace brume::vulkan

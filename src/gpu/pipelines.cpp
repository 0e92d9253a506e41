#include "gpu/pipelines.hpp"

#include <vector>

namespace brume::gpu {

Owned<VkShaderModule> make_shader_module(const Device& device, Spirv code) {
    const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = code.size_bytes(),
                                        .pCode = code.data()};
    return create(device.handle, info, device.vk.CreateShaderModule, device.vk.DestroyShaderModule,
                  "vkCreateShaderModule");
}

Owned<VkDescriptorSetLayout>
make_set_layout(const Device& device, std::span<const VkDescriptorSetLayoutBinding> bindings) {
    const VkDescriptorSetLayoutCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = static_cast<std::uint32_t>(bindings.size()),
        .pBindings = bindings.data()};
    return create(device.handle, info, device.vk.CreateDescriptorSetLayout,
                  device.vk.DestroyDescriptorSetLayout, "vkCreateDescriptorSetLayout");
}

Owned<VkDescriptorPool> make_descriptor_pool(const Device& device,
                                             std::span<const VkDescriptorSetLayoutBinding> bindings,
                                             std::uint32_t set_count) {
    std::vector<VkDescriptorPoolSize> sizes;
    for (const VkDescriptorSetLayoutBinding& binding : bindings) {
        sizes.push_back({binding.descriptorType, binding.descriptorCount * set_count});
    }
    const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = set_count,
                                          .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                                          .pPoolSizes = sizes.data()};
    return create(device.handle, info, device.vk.CreateDescriptorPool,
                  device.vk.DestroyDescriptorPool, "vkCreateDescriptorPool");
}

VkDescriptorSet allocate_set(const Device& device, VkDescriptorPool pool,
                             VkDescriptorSetLayout layout) {
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pool,
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(device.vk.AllocateDescriptorSets(device.handle, &info, &set), "vkAllocateDescriptorSets");
    return set;
}

Owned<VkPipelineLayout> make_pipeline_layout(const Device& device,
                                             std::span<const VkDescriptorSetLayout> sets,
                                             VkShaderStageFlags push_stages,
                                             std::uint32_t push_bytes) {
    const VkPushConstantRange push{push_stages, 0, push_bytes};
    const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = static_cast<std::uint32_t>(sets.size()),
                                          .pSetLayouts = sets.data(),
                                          .pushConstantRangeCount = push_bytes > 0 ? 1U : 0U,
                                          .pPushConstantRanges = &push};
    return create(device.handle, info, device.vk.CreatePipelineLayout,
                  device.vk.DestroyPipelineLayout, "vkCreatePipelineLayout");
}

Owned<VkPipeline> make_compute_pipeline(const Device& device, VkPipelineLayout layout, Spirv code,
                                        std::span<const std::uint32_t> constants) {
    constexpr std::uint32_t word = sizeof(std::uint32_t);
    std::vector<VkSpecializationMapEntry> entries(constants.size());
    for (std::uint32_t id = 0; id < entries.size(); ++id) {
        entries[id] = {id, id * word, word};
    }
    const VkSpecializationInfo specialization{static_cast<std::uint32_t>(entries.size()),
                                              entries.data(), constants.size_bytes(),
                                              constants.data()};
    const Owned<VkShaderModule> module = make_shader_module(device, code);
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = module.get(),
                  .pName = "main",
                  .pSpecializationInfo = &specialization},
        .layout = layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(device.vk.CreateComputePipelines(device.handle, device.pipeline_cache, 1, &info, nullptr,
                                           &pipeline),
          "vkCreateComputePipelines");
    return {device.handle, pipeline, device.vk.DestroyPipeline};
}

} // namespace brume::gpu

#pragma once

#include "common/divide_up.hpp"
#include "gpu/device.hpp"

#include <cstdint>
#include <span>

namespace brume::gpu {

using Spirv = std::span<const std::uint32_t>;

Owned<VkShaderModule> make_shader_module(const Device& device, Spirv code);

Owned<VkDescriptorSetLayout>
make_set_layout(const Device& device, std::span<const VkDescriptorSetLayoutBinding> bindings);

// Room for `set_count` sets that between them hold `bindings` that many times over.
Owned<VkDescriptorPool> make_descriptor_pool(const Device& device,
                                             std::span<const VkDescriptorSetLayoutBinding> bindings,
                                             std::uint32_t set_count);

VkDescriptorSet allocate_set(const Device& device, VkDescriptorPool pool,
                             VkDescriptorSetLayout layout);

Owned<VkPipelineLayout> make_pipeline_layout(const Device& device,
                                             std::span<const VkDescriptorSetLayout> sets,
                                             VkShaderStageFlags push_stages,
                                             std::uint32_t push_bytes);

// constants[i] is the specialisation constant with id i.
Owned<VkPipeline> make_compute_pipeline(const Device& device, VkPipelineLayout layout, Spirv code,
                                        std::span<const std::uint32_t> constants = {});

using brume::divide_up;

} // namespace brume::gpu

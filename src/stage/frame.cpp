#include "stage/frame.hpp"

#include "gpu/pipelines.hpp"

#include <algorithm>
#include <array>

namespace brume::stage {
namespace {

constexpr std::uint32_t sets_per_pool = 64;
// The most that any one set holds.
constexpr std::array<VkDescriptorSetLayoutBinding, 3> largest_set{{
    {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 8},
    {0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1},
    {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 8},
}};

constexpr gpu::Access any_write{VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_WRITE_BIT};
constexpr gpu::Access any_use{VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                              VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};

} // namespace

Descriptor sampled(VkImageView view, VkSampler sampler, VkImageLayout layout) {
    return {.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, .image = {sampler, view, layout}};
}

Descriptor storage(const gpu::Image& image) {
    return {.type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
            .image = {VK_NULL_HANDLE, image.view(), VK_IMAGE_LAYOUT_GENERAL}};
}

gpu::Owned<VkDescriptorSetLayout> make_layout(const gpu::Device& device,
                                              std::initializer_list<VkDescriptorType> types) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (const VkDescriptorType type : types) {
        bindings.push_back(
            {static_cast<std::uint32_t>(bindings.size()), type, 1, VK_SHADER_STAGE_ALL});
    }
    return gpu::make_set_layout(device, bindings);
}

gpu::Buffer make_staging(const gpu::Device& device, std::span<const std::byte> bytes) {
    gpu::Buffer buffer(device, bytes.size(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                       gpu::MemoryUse::staging);
    std::ranges::copy(bytes, buffer.mapped().begin());
    return buffer;
}

void full_barrier(const gpu::Device& device, VkCommandBuffer commands) {
    gpu::memory_barrier(device, commands, any_write, any_use);
}

void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to,
                   std::uint32_t level) {
    const VkImageMemoryBarrier barrier{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = any_write.access,
        .dstAccessMask = any_use.access,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, level, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
    vkCmdPipelineBarrier(commands, any_write.stages, any_use.stages, 0, 0, nullptr, 0, nullptr, 1,
                         &barrier);
}

void discard_to_general(VkCommandBuffer commands, const gpu::Image& image) {
    change_layout(commands, image.handle(), VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
}

Frame::Frame(const GpuDevice& device) : device_(device.gpu()), commands_(device) {}

void Frame::begin() {
    commands_.begin();
    for (const gpu::Owned<VkDescriptorPool>& pool : pools_) {
        vkResetDescriptorPool(device_.handle, pool.get(), 0);
    }
    buffers_used_ = 0;
    sets_used_ = 0;
}

void Frame::flush() {
    gpu::memory_barrier(device_, commands(), any_write,
                        {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT});
    commands_.submit();
    commands_.begin();
}

Descriptor Frame::upload_bytes(std::span<const std::byte> bytes) {
    if (buffers_used_ == buffers_.size()) {
        buffers_.emplace_back();
    }
    gpu::Buffer& buffer = buffers_[buffers_used_++];
    if (buffer.size() <= bytes.size()) {
        buffer = gpu::Buffer(device_, bytes.size() + bytes.size() / 2 + 256,
                             VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, gpu::MemoryUse::upload);
    }
    std::ranges::copy(bytes, buffer.mapped().begin());
    return {.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            .buffer = {buffer.handle(), 0, std::max<VkDeviceSize>(bytes.size(), 256)}};
}

VkDescriptorSet Frame::make_set(VkDescriptorSetLayout layout,
                                std::initializer_list<Descriptor> descriptors) {
    const std::size_t pool = sets_used_++ / sets_per_pool;
    if (pool == pools_.size()) {
        pools_.push_back(gpu::make_descriptor_pool(device_, largest_set, sets_per_pool));
    }
    VkDescriptorSet set = gpu::allocate_set(device_, pools_[pool].get(), layout);
    std::vector<VkWriteDescriptorSet> writes;
    for (const Descriptor& descriptor : descriptors) {
        writes.push_back({.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                          .dstSet = set,
                          .dstBinding = static_cast<std::uint32_t>(writes.size()),
                          .descriptorCount = 1,
                          .descriptorType = descriptor.type,
                          .pImageInfo = &descriptor.image,
                          .pBufferInfo = &descriptor.buffer});
    }
    vkUpdateDescriptorSets(device_.handle, static_cast<std::uint32_t>(writes.size()), writes.data(),
                           0, nullptr);
    return set;
}

} // namespace brume::stage

// What one frame in flight owns: its commands, and the buffers and sets that they read.
#pragma once

#include "gpu/resources.hpp"
#include "stage/gpu_device.hpp"

#include <initializer_list>
#include <span>
#include <vector>

namespace brume::stage {

// One binding of a set. A set's bindings are numbered in order.
struct Descriptor {
    VkDescriptorType type;
    VkDescriptorImageInfo image;
    VkDescriptorBufferInfo buffer;
};

Descriptor sampled(VkImageView view, VkSampler sampler,
                   VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL);
Descriptor storage(const gpu::Image& image);

gpu::Owned<VkDescriptorSetLayout> make_layout(const gpu::Device& device,
                                              std::initializer_list<VkDescriptorType> types);

// A copy of `bytes` for the GPU to copy from.
gpu::Buffer make_staging(const gpu::Device& device, std::span<const std::byte> bytes);

// Orders all earlier commands before all later ones. The stage's passes form one chain, and each
// fills the GPU, so finer barriers would gain nothing.
void full_barrier(const gpu::Device& device, VkCommandBuffer commands);

// The same, while it changes the layout of one mip level of a colour image.
void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to,
                   std::uint32_t level = 0);

// The same, while it drops an image's contents and gives it the GENERAL layout.
void discard_to_general(VkCommandBuffer commands, const gpu::Image& image);

class Frame {
public:
    explicit Frame(const GpuDevice& device);

    // Waits for this frame's last use, then takes back its buffers and sets.
    void begin();
    void submit() { commands_.submit(); }
    // Submits, waits and goes on recording. Buffers and sets stay valid.
    void flush();

    [[nodiscard]] VkCommandBuffer commands() const { return commands_.handle(); }

    // A storage buffer that holds a copy of `items`.
    template <typename Item>
    Descriptor upload(const std::vector<Item>& items) {
        return upload_bytes(std::as_bytes(std::span(items)));
    }
    VkDescriptorSet make_set(VkDescriptorSetLayout layout,
                             std::initializer_list<Descriptor> descriptors);

private:
    Descriptor upload_bytes(std::span<const std::byte> bytes);

    const gpu::Device& device_;
    std::vector<gpu::Buffer> buffers_; // The nth upload of each frame reuses the nth buffer.
    std::size_t buffers_used_ = 0;
    std::vector<gpu::Owned<VkDescriptorPool>> pools_;
    std::size_t sets_used_ = 0;
    Commands commands_; // Last, since destroying it waits for the GPU.
};

} // namespace brume::stage

#pragma once

#include "gpu/device.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace brume::gpu {

enum class MemoryUse : std::uint8_t {
    device,   // Only the GPU touches it.
    upload,   // The CPU writes it and kernels read it in place, so it prefers the GPU's own memory.
    staging,  // The CPU writes it and the GPU copies it once.
    readback, // The GPU writes it and the CPU reads it.
};

// Memory for one resource. All that the CPU can reach is mapped and coherent.
class Memory {
public:
    Memory() = default;
    Memory(const Device& device, const VkMemoryRequirements& requirements, MemoryUse use);

    [[nodiscard]] const brume_allocation& allocation() const { return *allocation_; }
    [[nodiscard]] VkDeviceSize size() const { return size_; }

private:
    struct Free {
        const Device* device;
        void operator()(brume_allocation* allocation) const;
    };
    std::unique_ptr<brume_allocation, Free> allocation_;
    VkDeviceSize size_ = 0;
};

class Buffer {
public:
    Buffer() = default;
    Buffer(const Device& device, VkDeviceSize size, VkBufferUsageFlags usage, MemoryUse use);

    [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
    [[nodiscard]] VkDeviceSize size() const { return size_; }
    [[nodiscard]] VkDeviceSize memory_bytes() const { return memory_.size(); }
    // Not for MemoryUse::device.
    [[nodiscard]] std::span<std::byte> mapped() const;

private:
    Memory memory_;
    Owned<VkBuffer> buffer_;
    VkDeviceSize size_ = 0;
};

struct ImageDesc {
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkExtent3D extent{1, 1, 1};
    VkImageUsageFlags usage = 0;
    VkImageViewType view_type = VK_IMAGE_VIEW_TYPE_2D;
    std::uint32_t layers = 1;
    std::uint32_t levels = 1;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    VkImageCreateFlags flags = 0;
};

bool is_depth_format(VkFormat format);

// An optimally tiled image, with a view of all of it.
class Image {
public:
    Image() = default;
    Image(const Device& device, const ImageDesc& desc);

    [[nodiscard]] VkImage handle() const { return image_.get(); }
    [[nodiscard]] VkImageView view() const { return view_.get(); }
    [[nodiscard]] const ImageDesc& desc() const { return desc_; }
    [[nodiscard]] VkImageSubresourceRange range() const;
    [[nodiscard]] VkDeviceSize memory_bytes() const { return memory_.size(); }

    [[nodiscard]] Owned<VkImageView> make_view(const Device& device, VkImageViewType type,
                                               VkFormat format, std::uint32_t first_layer,
                                               std::uint32_t layer_count) const;

private:
    ImageDesc desc_;
    Memory memory_;
    Owned<VkImage> image_;
    Owned<VkImageView> view_;
};

// One side of a barrier.
struct Access {
    VkPipelineStageFlags stages = VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT;
    VkAccessFlags access = 0;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
};

void memory_barrier(const Device& device, VkCommandBuffer commands, Access before, Access after);
void image_barrier(const Device& device, VkCommandBuffer commands, const Image& image,
                   Access before, Access after);

} // namespace brume::gpu

// Gets a frame's data and images to the kernels.
#pragma once

#include "fog/view/frame_data.hpp"

namespace brume::fog {

class Context;

// Collects writes to a view's two sets, without allocating, and applies them in one call.
class DescriptorWriter {
public:
    explicit DescriptorWriter(const std::array<VkDescriptorSet, 2>& sets) : sets_(sets) {}

    void buffer(LookupBinding binding, const VkDescriptorBufferInfo& info);
    void buffer(PassBinding binding, const VkDescriptorBufferInfo& info);
    // A null view is skipped: no kernel that is dispatched then uses the binding.
    void image(PassBinding binding, VkDescriptorType type, VkImageView view,
               VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL);
    void image(LookupBinding binding, const VkDescriptorImageInfo& info);
    // Fills the first `count` slots with `images` and then with `dummy`.
    void table(Table table, std::span<const VkDescriptorImageInfo> images, std::uint32_t count,
               const VkDescriptorImageInfo& dummy);
    void apply(const gpu::Device& device) const;

private:
    VkWriteDescriptorSet& add(std::size_t set, std::uint32_t binding, VkDescriptorType type,
                              std::uint32_t count);
    void add_buffer(std::size_t set, std::uint32_t binding, bool is_uniform,
                    const VkDescriptorBufferInfo& info);

    static constexpr std::size_t max_writes = 36;
    std::array<VkDescriptorSet, 2> sets_;
    std::array<VkWriteDescriptorSet, max_writes> writes_{};
    std::array<VkDescriptorBufferInfo, max_writes> buffers_{};
    std::array<VkDescriptorImageInfo, table_count * max_table_size> images_{};
    std::uint32_t write_count_ = 0;
    std::uint32_t image_count_ = 0;
};

inline VkDescriptorBufferInfo whole(const gpu::Buffer& buffer) {
    return {buffer.handle(), 0, VK_WHOLE_SIZE};
}

// What a view needs one of for each frame in flight.
struct FrameSlot {
    // Copies the frame's data to the GPU, growing the buffer if it must, and names it in `writer`.
    void upload(const Context& context, const FrameData& data, const glsl::History& history,
                DescriptorWriter& writer);

    std::array<VkDescriptorSet, 2> sets{};
    gpu::Buffer buffer;
    std::array<std::uint32_t, table_count> images_in_tables =
        table_sizes;         // Slots that are not dummies.
    std::uint64_t frame = 0; // That it was last recorded in.
};

} // namespace brume::fog

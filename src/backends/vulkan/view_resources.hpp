// The buffers and images that a view's plans ask for.
#pragma once

#include "backends/vulkan/context.hpp"

namespace brume::vulkan {

// As brume's own images are while kernels use them.
inline constexpr gpu::Access compute_uses{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                                          VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT,
                                          VK_IMAGE_LAYOUT_GENERAL};

class ViewResources {
public:
    explicit ViewResources(Context& context)
        : context_(context), uploads_(context.desc().frames_in_flight) {}

    // Makes those of a new generation. Frames in flight keep the old ones.
    void update(brume_resource_list wanted);
    // Into the buffer of this frame's slot, which holds all uploaded resources side by side.
    void upload(const brume_plan& plan);
    // Records new images' first layout transition.
    void prepare(VkCommandBuffer commands);
    // Those that this frame recorded will not run.
    void drop_frame();

    [[nodiscard]] const VkDescriptorBufferInfo& buffer(std::uint32_t id) const {
        return ranges_[id];
    }
    [[nodiscard]] VkImageView image(std::uint32_t id) const { return made_[id]->image.view(); }
    // It is above 1, and changes whenever what a descriptor holds for the resource does.
    [[nodiscard]] std::uint32_t serial(std::uint32_t id) const { return serials_[id]; }
    [[nodiscard]] std::uint64_t memory_bytes() const;

private:
    struct Made {
        std::uint32_t generation = 0;
        gpu::Buffer buffer;
        gpu::Image image;
        std::uint64_t prepared_in = 0; // A frame, or 0.
    };

    struct Uploads {
        gpu::Buffer buffer;
        std::uint32_t first_serial = 0; // Those of its resources count on from this.
    };

    Context& context_;
    std::array<std::shared_ptr<Made>, BRUME_MAX_RESOURCES> made_;
    std::array<VkDescriptorBufferInfo, BRUME_MAX_RESOURCES> ranges_{};
    std::array<std::uint32_t, BRUME_MAX_RESOURCES> serials_{};
    std::uint32_t last_serial_ = 1;
    std::vector<Uploads> uploads_; // By slot.
};

} // namespace brume::vulkan

// The descriptor sets of one view for one frame in flight.
#pragma once

#include "backends/vulkan/view_resources.hpp"

namespace brume::vulkan {

// Sets are kept for the layouts that have been used, so a steady frame allocates none.
class FrameSets {
public:
    explicit FrameSets(const gpu::Device& device);

    // Writes the sets of all of the plan's kernels, and its lookup set.
    void write(const brume_plan& plan, Context& context, const ViewResources& resources);
    // For one of the written plan's lists of bindings; otherwise null.
    [[nodiscard]] VkDescriptorSet set_for(const brume_binding* bindings) const;

private:
    // Twice what one plan can use.
    static constexpr std::uint32_t max_sets = 2 * 20;

    struct Set {
        std::uint64_t layout_serial = 0;
        VkDescriptorSet handle = VK_NULL_HANDLE;
        const brume_binding* bindings = nullptr; // Those of this plan that it holds, if any.
        // What each of its slots holds, so that few are written again: a resource's serial, 1 for a
        // placeholder, or 0 for nothing or a host's image, whose handle may since have been reused.
        std::array<std::uint32_t, 136> contents{};
    };

    Set& take_set(const gpu::Device& device, const SetLayout& layout);
    void write_set(const SetLayout& layout, std::span<const brume_binding> bindings,
                   Context& context, const ViewResources& resources);

    gpu::Owned<VkDescriptorPool> pool_;
    std::array<Set, max_sets> sets_{};
    std::uint32_t set_count_ = 0;
};

} // namespace brume::vulkan

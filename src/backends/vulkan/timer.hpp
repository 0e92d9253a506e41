#pragma once

#include "gpu/device.hpp"

#include <array>
#include <vector>

namespace brume::vulkan {

// Timestamps between a view's passes, for each frame in flight.
class PassTimer {
public:
    PassTimer() = default; // Records nothing.
    PassTimer(const gpu::Device& device, std::uint32_t slot_count, std::uint32_t valid_bits);

    void start(VkCommandBuffer commands, std::uint32_t slot);
    // With no name, the time since the last stamp is the host's, and is not counted.
    void finish_pass(VkCommandBuffer commands, std::uint32_t slot, const char* name);
    // The GPU must have finished the slot's frame.
    void read(std::uint32_t slot, brume_view_stats& stats) const;

private:
    static constexpr std::uint32_t most_passes = 2 * BRUME_MAX_PASSES; // More than any plan has.
    static constexpr std::uint32_t stamps_per_slot = most_passes + 1;

    struct Passes {
        std::array<const char*, most_passes> names{};
        std::uint32_t count = 0;
    };

    void stamp(VkCommandBuffer commands, std::uint32_t query) const;

    const gpu::Device* device_ = nullptr;
    std::uint64_t tick_mask_ = 0; // The counter wraps after these bits.
    gpu::Owned<VkQueryPool> pool_;
    std::vector<Passes> slots_;
};

} // namespace brume::vulkan

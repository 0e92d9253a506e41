#include "backends/vulkan/timer.hpp"

#include "common/refusal.hpp"

namespace brume::vulkan {

PassTimer::PassTimer(const gpu::Device& device, std::uint32_t slot_count, std::uint32_t valid_bits)
    : device_(&device), slots_(slot_count) {
    if (valid_bits == 0) {
        ArgumentChecker("").refuse("timings", "needs timestamps, which this device lacks",
                                   BRUME_ERROR_LIMIT);
    }
    tick_mask_ = ~std::uint64_t{0} >> (64 - valid_bits);
    const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = slot_count * stamps_per_slot};
    pool_ = gpu::create(device.handle, info, device.vk.CreateQueryPool, device.vk.DestroyQueryPool,
                        "vkCreateQueryPool");
}

// lavapipe hands a timestamp to its rasteriser, which runs at the next barrier, while it runs
// dispatches at once. Without a barrier here the next pass would come before its own start.
void PassTimer::stamp(VkCommandBuffer commands, std::uint32_t query) const {
    device_->vk.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_.get(),
                                  query);
    if (device_->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) {
        device_->vk.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                                       VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 0, nullptr, 0,
                                       nullptr, 0, nullptr);
    }
}

void PassTimer::start(VkCommandBuffer commands, std::uint32_t slot) {
    if (device_ != nullptr) {
        slots_[slot].count = 0;
        device_->vk.CmdResetQueryPool(commands, pool_.get(), slot * stamps_per_slot,
                                      stamps_per_slot);
        stamp(commands, slot * stamps_per_slot);
    }
}

void PassTimer::finish_pass(VkCommandBuffer commands, std::uint32_t slot, const char* name) {
    if (device_ != nullptr && slots_[slot].count < most_passes) {
        Passes& passes = slots_[slot];
        passes.names[passes.count++] = name;
        stamp(commands, slot * stamps_per_slot + passes.count);
    }
}

void PassTimer::read(std::uint32_t slot, brume_view_stats& stats) const {
    if (device_ == nullptr) {
        return;
    }
    const Passes& passes = slots_[slot];
    std::array<std::uint64_t, stamps_per_slot> ticks{};
    if (device_->vk.GetQueryPoolResults(device_->handle, pool_.get(), slot * stamps_per_slot,
                                        passes.count + 1, sizeof ticks, ticks.data(),
                                        sizeof ticks[0], VK_QUERY_RESULT_64_BIT) != VK_SUCCESS) {
        return;
    }
    const float us_per_tick = device_->properties.limits.timestampPeriod / 1000;
    for (std::uint32_t i = 0; i < passes.count; ++i) {
        if (passes.names[i] != nullptr) {
            const float gpu_us =
                static_cast<float>((ticks[i + 1] - ticks[i]) & tick_mask_) * us_per_tick;
            if (stats.pass_count < BRUME_MAX_PASSES) {
                stats.passes[stats.pass_count++] = {passes.names[i], gpu_us};
            } else {
                brume_pass_time& last = stats.passes[BRUME_MAX_PASSES - 1];
                last = {"the rest", last.gpu_us + gpu_us};
            }
            stats.gpu_us += gpu_us;
        }
    }
}

} // namespace brume::vulkan

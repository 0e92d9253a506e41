// The samplers, and the images that fill the slots which a scene does not.
#pragma once

#include "gpu/resources.hpp"

#include <brume/plan.h>

#include <array>

namespace brume::vulkan {

class Stock {
public:
    explicit Stock(const gpu::Device& device);

    // Records the images' first layout transition, once. They are never read, so they need no
    // contents.
    void prepare(const gpu::Device& device, VkCommandBuffer commands, std::uint64_t frame);
    // That frame's commands were not submitted.
    void forget(std::uint64_t frame) { prepared_in_ = prepared_in_ == frame ? 0 : prepared_in_; }
    [[nodiscard]] VkSampler sampler(std::uint32_t mode) const { return samplers_[mode]; }
    // Null for a slot that is no sampler.
    [[nodiscard]] const VkSampler* sampler_for(const brume_slot& slot) const;
    [[nodiscard]] VkImageView placeholder_for(const brume_slot& slot) const;

private:
    static constexpr std::uint32_t compare_sampler = 8; // The others are by their modes.

    std::array<gpu::Owned<VkSampler>, compare_sampler + 1> owned_samplers_;
    std::array<VkSampler, compare_sampler + 1> samplers_{};
    gpu::Image depth_;
    gpu::Image cube_;
    gpu::Image volume_;
    gpu::Owned<VkImageView> depth_array_;
    gpu::Owned<VkImageView> color_2d_;
    gpu::Owned<VkImageView> color_array_;
    std::uint64_t prepared_in_ = 0; // A frame, or 0.
};

} // namespace brume::vulkan

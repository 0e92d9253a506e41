// The kernels that follow the fog. All their colour images are in the GENERAL layout.
#pragma once

#include "gpu/pipelines.hpp"
#include "stage/frame.hpp"
#include "stage/shaders/records.h"

#include <array>

namespace brume::stage {

class Post {
public:
    explicit Post(const gpu::Device& device);

    // Forgets the images that were made for another size. The GPU must be idle.
    void release_images();

    void combine(Frame& frame, const gpu::Image& surfaces, const gpu::Image& fog,
                 const gpu::Image& depth, const records::Combine& settings,
                 const gpu::Image& target);

    // Blends `color` into the history and returns that. The first call needs a weight of 1.
    const gpu::Image& resolve(Frame& frame, const gpu::Image& color, const gpu::Image& depth,
                              const records::Resolve& settings);

    void develop(Frame& frame, const gpu::Image& color, const records::Develop& settings,
                 const gpu::Image& target);

private:
    enum Kernel : std::uint8_t { combining, resolving, halving, spreading, developing, count };

    const gpu::Image& bloom(Frame& frame, const gpu::Image& color);
    [[nodiscard]] Descriptor input(const gpu::Image& image) const;

    template <typename Push>
    void run(Frame& frame, Kernel kernel, std::array<const gpu::Image*, 3> inputs, const Push& push,
             const gpu::Image& target);

    const gpu::Device& device_;
    gpu::Owned<VkSampler> linear_sampler_;
    gpu::Owned<VkSampler> nearest_sampler_;
    gpu::Owned<VkDescriptorSetLayout> set_layout_;
    gpu::Owned<VkPipelineLayout> layout_;
    std::array<gpu::Owned<VkPipeline>, count> pipelines_; // Each is built at its first use.

    std::vector<gpu::Image> history_; // The newest first.
    std::vector<gpu::Image> halved_;
    std::vector<gpu::Image> spread_;
};

} // namespace brume::stage

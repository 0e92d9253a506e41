// A view's draws, built for one of the host's passes.
#pragma once

#include "backends/vulkan/pipelines.hpp"

#include <vector>

namespace brume::vulkan {

class DrawPipelines {
public:
    // The kernels must have their layouts. Refuses a `pass` that does not suit the view.
    DrawPipelines(const gpu::Device& device, brume_kernel_list kernels, const brume_view_desc& view,
                  brume_draw_pass pass);

    [[nodiscard]] bool suit(const brume_view_desc& view) const {
        return view.output == BRUME_OUTPUT_DRAW && view.depth_samples == depth_samples_ &&
               view.view_mask == view_mask_;
    }
    void record(const gpu::Device& device, VkCommandBuffer commands, const brume_draw& draw,
                VkDescriptorSet set) const;

private:
    struct Built {
        const brume_kernel* kernel;
        gpu::Owned<VkPipeline> handle;
    };

    std::vector<Built> built_;
    brume_sample_count depth_samples_;
    std::uint32_t view_mask_;
};

} // namespace brume::vulkan

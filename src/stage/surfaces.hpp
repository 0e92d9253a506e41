// Draws a DrawList: shadow maps, opaque surfaces under the sky, and blended surfaces.
//
// Opaque surfaces are lit in a compute kernel, after a pass that only stores them. That copes with
// thousands of lamps, and suits GPUs made for compute, whose fragment shaders are slow.
#pragma once

#include "stage/draw_list.hpp"
#include "stage/frame.hpp"
#include "stage/meshes.hpp"
#include "stage/raster.hpp"
#include "stage/textures.hpp"

#include <array>

namespace brume::stage {

// What surfaces need libbrume's lookup set for.
struct LookupUse {
    VkDescriptorSetLayout layout = VK_NULL_HANDLE;
    bool blends = false;
    bool filters_light = false; // By cookies, or by the fog on its way.
    std::uint32_t cookie_slots = 0;
};

class Surfaces {
public:
    Surfaces(const GpuDevice& device, Textures& textures, VkFormat color_format,
             const LookupUse& lookup);

    // `color` is where blended surfaces go, and gives the size. The GPU must be idle.
    void resize(const gpu::Image& color);

    // Makes ready all that the calls below need, for this frame only. `clip_from_view` has jitter.
    void prepare(Frame& frame, const scene::Scene& scene, const DrawList& list, const View& view,
                 const glm::dmat4& clip_from_view, float pre_exposure);

    void draw_shadows(Frame& frame, const DrawList& list) const;
    void draw_opaque(Frame& frame, const DrawList& list) const;
    // Lights what draw_opaque stored. `lookup` is needed only to filter light.
    void shade(Frame& frame, const gpu::Image& target, VkDescriptorSet lookup) const;
    void draw_blended(Frame& frame, const DrawList& list, VkDescriptorSet lookup) const;

    [[nodiscard]] const gpu::Image& depth() const { return depth_; }
    [[nodiscard]] const gpu::Image& shadow_layers() const { return shadow_layers_; }

private:
    // For plain batches, then for those that need a texture or a test.
    using Pipelines = std::array<gpu::Owned<VkPipeline>, 2>;

    void make_pipelines(const LookupUse& lookup);
    void make_shadow_pipelines(VkFormat format);
    void reserve_shadow_layers(const ShadowPlan& plan);
    void start_drawing(VkCommandBuffer commands, VkPipelineLayout layout) const;
    void draw(VkCommandBuffer commands, const DrawList& list, VkPipelineLayout layout,
              const glm::mat4& clip_from_world, std::span<const std::uint32_t> instances,
              const std::function<VkPipeline(const Batch&)>& pipeline_for) const;
    [[nodiscard]] VkSampler sampler(scene::Wrap u, scene::Wrap v) const;

    const GpuDevice& device_;
    Textures& textures_;
    VkFormat color_format_;
    Meshes meshes_;
    std::vector<gpu::Owned<VkSampler>> samplers_;
    gpu::Owned<VkSampler> nearest_sampler_;
    gpu::Owned<VkSampler> shadow_sampler_;

    gpu::Owned<VkDescriptorSetLayout> surface_set_layout_;
    gpu::Owned<VkDescriptorSetLayout> material_set_layout_;
    gpu::Owned<VkDescriptorSetLayout> shade_set_layout_;
    gpu::Owned<VkPipelineLayout> draw_layout_;
    gpu::Owned<VkPipelineLayout> blend_layout_;
    gpu::Owned<VkPipelineLayout> shade_layout_;
    gpu::Owned<VkRenderPass> shadow_pass_;
    gpu::Owned<VkRenderPass> opaque_pass_;
    gpu::Owned<VkRenderPass> blend_pass_;
    Pipelines sun_pipelines_;
    Pipelines lamp_pipelines_;
    Pipelines opaque_pipelines_;
    gpu::Owned<VkPipeline> blend_pipeline_;
    gpu::Owned<VkPipeline> shade_pipeline_;

    VkExtent2D extent_{};
    gpu::Image glow_;
    gpu::Image albedo_;
    gpu::Image normal_;
    gpu::Image depth_;
    gpu::Owned<VkFramebuffer> opaque_framebuffer_;
    gpu::Owned<VkFramebuffer> blend_framebuffer_;

    struct ShadowLayer {
        gpu::Owned<VkImageView> view;
        gpu::Owned<VkFramebuffer> framebuffer;
    };
    gpu::Image shadow_layers_;
    std::vector<ShadowLayer> shadow_targets_;

    // Of the prepared frame.
    glm::mat4 clip_from_world_{1};
    VkDescriptorSet surface_set_ = VK_NULL_HANDLE;
    std::vector<VkDescriptorSet> material_sets_; // Parallel to the batches.
};

} // namespace brume::stage

// One camera's GPU resources, and the recording of its frames.
#pragma once

#include "fog/view/descriptors.hpp"
#include "fog/view/timer.hpp"

#include <memory>

namespace brume::fog {

// Its size and method are fixed. To change them is to make another, while frames in flight keep
// this one alive.
class View : public std::enable_shared_from_this<View> {
public:
    View(Context& context, const brume_view_desc& desc);

    // Whatever can fail comes before the first command.
    void record_light(VkCommandBuffer commands, const brume_frame& given);
    // `resumes`: the host may have recorded work of its own since record_light.
    void record_fog(VkCommandBuffer commands, bool resumes);
    [[nodiscard]] VkDescriptorSet lookup_set() const;
    [[nodiscard]] brume_view_stats stats() const;

private:
    // What the temporal option knows of the last frame recorded.
    struct Earlier {
        glsl::BrumeFrame frame;
        glm::dvec3 eye_in_world;
    };

    // A frame whose light has been recorded and whose fog has not.
    struct Pending {
        brume_frame given;
        std::uint64_t frame;
        std::uint64_t scene_number;
    };

    void make_resources();
    void fit_core_light(std::uint32_t square_count);
    void fit_fog_map_atlas();
    [[nodiscard]] glsl::History reproject(const brume_frame& given) const;
    void write_descriptors(FrameSlot& slot, const brume_frame& given, const glsl::History& history);

    // In passes.cpp.
    void record_light_passes(VkCommandBuffer commands, bool fills_fog_maps);
    // `first_set` stands in for the view's own.
    void bind_sets(VkCommandBuffer commands, VkDescriptorSet first_set = VK_NULL_HANDLE) const;
    void record_passes(VkCommandBuffer commands, const brume_frame& given);
    void record_grid(VkCommandBuffer commands, bool composites);
    void fetch_composite(VkCommandBuffer commands) const;
    void record_cores(VkCommandBuffer commands, VkPipeline pipeline) const;
    void record_bands(VkCommandBuffer commands, const brume_frame& given);
    void dispatch(VkCommandBuffer commands, VkPipeline pipeline, const glsl::Pass& constants,
                  glm::uvec2 groups, std::uint32_t group_layers = 1) const;
    void barrier(VkCommandBuffer commands) const;
    template <typename Work>
    void pass(VkCommandBuffer commands, const char* name, const Work& work);

    Context& context_;
    Settings settings_;
    VkPipeline output_pipeline_ = VK_NULL_HANDLE;
    VkPipeline cores_pipeline_ = VK_NULL_HANDLE;
    VkPipeline global_fog_cores_pipeline_ = VK_NULL_HANDLE;
    VkPipeline apply_band_pipeline_ = VK_NULL_HANDLE;
    VkPipeline resolve_depth_pipeline_ = VK_NULL_HANDLE;
    VkPipeline history_pipeline_ = VK_NULL_HANDLE;

    // A buffer that the view has no use for is a stub, since kernels still declare it.
    gpu::Buffer columns_;
    gpu::Buffer grid_;
    gpu::Buffer scattering_;
    gpu::Buffer band_;
    std::shared_ptr<const gpu::Buffer> core_light_; // It can grow; frames in flight share it.
    gpu::Image ray_fog_;
    gpu::Image ray_nearness_;
    gpu::Image resolved_depth_;
    std::shared_ptr<const gpu::Image>
        fog_map_atlas_; // Made when needed; frames in flight share it.
    bool are_images_prepared_ = false;

    gpu::Owned<VkDescriptorPool> descriptor_pool_;
    std::vector<FrameSlot> slots_;
    PassTimer timer_;
    FrameData data_;
    std::optional<Earlier> earlier_;
    std::array<std::uint32_t, 2> first_nodes_{}; // In grid_: this frame's, and the last frame's.
    std::optional<Pending> pending_;
    // What the fog maps were last filled for.
    std::uint64_t mapped_scene_number_ = 0;
    glsl::BrumeFrame mapped_frame_{};
};

} // namespace brume::fog

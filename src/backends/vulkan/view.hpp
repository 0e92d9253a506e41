// One camera's resources, and the recording of its plans.
#pragma once

#include "backends/vulkan/descriptors.hpp"
#include "backends/vulkan/draw_pipelines.hpp"
#include "backends/vulkan/timer.hpp"

namespace brume::vulkan {

// Its size and method are fixed. To change them is to make another, while frames in flight keep
// this one alive.
class View : public std::enable_shared_from_this<View> {
public:
    // `replaced` may be null. Its draws' pipelines are taken over if they still serve.
    View(Context& context, const brume_view_desc& desc, const View* replaced);

    void set_draw_pass(const brume_draw_pass& pass);

    // Plans a frame, and does all that can fail. It records nothing.
    void prepare(brume_frame frame);
    void record_light(VkCommandBuffer commands);
    // `resumes`: the host may have recorded work of its own since record_light.
    void record_fog(VkCommandBuffer commands, bool resumes);
    // Both halves of each view, which `prepare` has readied.
    static void record_together(VkCommandBuffer commands, std::span<View* const> views);
    void record_draws(VkCommandBuffer commands) const;
    void drop_frame();
    [[nodiscard]] VkDescriptorSet lookup_set() const;
    [[nodiscard]] VkImageView lookup_texture() const;
    [[nodiscard]] const brume_lookup_constants& lookup_constants() const {
        return lookup_constants_;
    }
    [[nodiscard]] brume_view_stats stats() const;

private:
    struct Slot {
        FrameSets sets;
        std::uint64_t frame = 0; // That it was last recorded in.
    };

    static void open(VkCommandBuffer commands, std::span<View* const> views);
    static void close(VkCommandBuffer commands, std::span<View* const> views);
    [[nodiscard]] bool is_recorded() const;
    [[nodiscard]] bool has_results_to_share() const {
        return desc_.output == BRUME_OUTPUT_DRAW ||
               desc_.lookup_texture == BRUME_LOOKUP_TEXTURE_OWN;
    }
    // Those of the plan from `first` to just before `end`.
    void record_dispatches(VkCommandBuffer commands, std::uint32_t first, std::uint32_t end);
    void record_dispatch(VkCommandBuffer commands, const brume_dispatch& dispatch,
                         bool is_bound) const;

    Context& context_;
    brume_view_desc desc_;
    std::unique_ptr<brume_planner_view, DestroyWith<brume_destroy_planner_view>> planned_;
    ViewResources resources_;
    std::vector<Slot> slots_;
    PassTimer timer_;
    const brume_plan* plan_ = nullptr; // While its light has been recorded and its fog has not.
    std::uint64_t scene_number_ = 0;   // Of that plan.
    const brume_binding* lookup_bindings_ = nullptr;
    brume_lookup_constants lookup_constants_{};
    std::span<const brume_draw> draws_;
    std::shared_ptr<const DrawPipelines> draw_pipelines_;
    VkPipelineStageFlags readers_ = 0; // As brume_frame::reader_stages.
    mutable std::atomic<bool> has_lent_set_ = false;
    bool is_plan_unfinished_ = false;
};

} // namespace brume::vulkan

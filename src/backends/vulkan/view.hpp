// One camera's resources, and the recording of its plans.
#pragma once

#include "backends/vulkan/descriptors.hpp"
#include "backends/vulkan/timer.hpp"

namespace brume::vulkan {

// Its size and method are fixed. To change them is to make another, while frames in flight keep
// this one alive.
class View : public std::enable_shared_from_this<View> {
public:
    View(Context& context, const brume_view_desc& desc);

    // Plans a frame, and does all that can fail. It records nothing.
    void prepare(brume_frame frame);
    void record_light(VkCommandBuffer commands);
    // `resumes`: the host may have recorded work of its own since record_light.
    void record_fog(VkCommandBuffer commands, bool resumes);
    // Both halves of each view, which `prepare` has readied.
    static void record_together(VkCommandBuffer commands, std::span<View* const> views);
    [[nodiscard]] VkDescriptorSet lookup_set() const;
    [[nodiscard]] brume_view_stats stats() const;

private:
    struct Slot {
        FrameSets sets;
        std::uint64_t frame = 0; // That it was last recorded in.
    };

    static void open(VkCommandBuffer commands, std::span<View* const> views);
    // Those of the plan from `first` to just before `end`.
    void record_dispatches(VkCommandBuffer commands, std::uint32_t first, std::uint32_t end);
    void record_dispatch(VkCommandBuffer commands, const brume_dispatch& dispatch,
                         bool is_bound) const;

    Context& context_;
    std::unique_ptr<brume_planner_view, DestroyWith<brume_destroy_planner_view>> planned_;
    ViewResources resources_;
    std::vector<Slot> slots_;
    PassTimer timer_;
    const brume_plan* plan_ = nullptr; // While its light has been recorded and its fog has not.
    std::uint64_t scene_number_ = 0;   // Of that plan.
    const brume_binding* lookup_bindings_ = nullptr;
    bool is_plan_unfinished_ = false;
};

} // namespace brume::vulkan

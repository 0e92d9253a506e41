// One camera's plans. Its size and method are fixed.
#pragma once

#include "fog/plan/passes.hpp"
#include "fog/plan/settling.hpp"

#include <optional>

namespace brume::fog {

class PlannerView {
public:
    PlannerView(Planner& planner, const brume_view_desc& desc);
    PlannerView(const PlannerView&) = delete;
    PlannerView& operator=(const PlannerView&) = delete;

    [[nodiscard]] const ViewKernels& kernels() const { return kernels_; }
    [[nodiscard]] const Resources& resources() const { return resources_; }
    const brume_plan& plan(const brume_frame& given);

private:
    // What is known of the last frame planned.
    struct Earlier {
        glsl::BrumeFrame frame;
        std::uint64_t scene_number;
    };

    void check_frame(const brume_frame& given) const;
    void describe(const brume_frame& given);
    void place_records();
    void list_uploads();
    [[nodiscard]] bool has_fog_maps_of(const brume_frame& given) const;

    const Planner& planner_;
    Settings settings_;
    Resources resources_;
    ViewKernels kernels_;
    FrameData data_;
    FogMaps fog_maps_;
    Settling settling_;
    DispatchList dispatches_;
    Sources sources_{};
    std::array<brume_upload, 8> uploads_{};
    brume_plan plan_{};
    std::optional<Earlier> earlier_;
};

} // namespace brume::fog

// Which dispatches draw a frame, in what order, and with how many groups.
#pragma once

#include "fog/frame/fog_maps.hpp"
#include "fog/plan/dispatch_list.hpp"
#include "fog/plan/lookup_texture.hpp"
#include "fog/plan/view_kernels.hpp"

#include <optional>

namespace brume::fog {

// What the passes of one frame are planned from and into. They add their lists to `data`.
struct PassContext {
    const Settings& settings;
    const brume_frame& given;
    const PackKernels& pack;
    const ViewKernels& own;
    Options needs; // The least that a kernel must have to draw this frame.
    const LookupTexture& lookup;
    FrameData& data;
    Resources& resources;
    DispatchList& dispatches;

    [[nodiscard]] Kernel& kernel(pack::Kernel which) const {
        return pack[which].smallest_for(needs);
    }
    [[nodiscard]] Kernel& grid_reader(const std::array<Kernel*, 2>& variants) const {
        return *variants[data.frame.core_count > 0 ? 1 : 0];
    }
};

// passes.cpp
Options needs_of(const Scene& scene, const FrameData& data);
void plan_fog_map_passes(const PassContext& context, const FogMaps& maps);
// All that reads depth or shadow maps.
void plan_fog_passes(const PassContext& context, std::optional<glm::uvec2> settling_turn);
// How many groups write the target, side by side.
std::uint32_t strip_groups_across(const FrameData& data);

// draw_passes.cpp
void plan_depth_resolve(const PassContext& context);
void plan_edges(const PassContext& context);
void plan_draws(const PassContext& context);

// grid_passes.cpp
void plan_grid(const PassContext& context, std::optional<glm::uvec2> settling_turn,
               bool composites);

// ray_passes.cpp
void plan_march(const PassContext& context);
void plan_reference(const PassContext& context);
void plan_inspect(const PassContext& context);

} // namespace brume::fog

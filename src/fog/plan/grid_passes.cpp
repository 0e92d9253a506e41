// The froxel method's dispatches.
#include "common/divide_up.hpp"
#include "fog/plan/passes.hpp"

namespace brume::fog {
namespace {

void add_grid(const PassContext& context) {
    const glsl::BrumeFrame& frame = context.data.frame;
    const Preset& preset = context.settings.preset;
    const glm::uvec2 tile_columns(TILE_COLUMNS_X, TILE_COLUMNS_Y);
    // The last column is drawn back to the last pixel.
    const TileLists lists = list_for_tiles(divide_up(frame.column_count, tile_columns),
                                           glm::vec2(tile_columns) * frame.cell_pixels,
                                           frame.cell_pixels + frame.grid_offset, context.data);
    glsl::GridPass constants{.medium = lists.rule, .finds_shadow_edges = preset.finds_shadow_edges};
    constants.medium.lamp_panel_width = preset.lamp_panel_width;
    constants.medium.volume_panel_width = preset.volume_panel_width;
    for (const glsl::BrumeSun& sun : std::span(frame.suns, frame.sun_count)) {
        constants.cascade_count += sun.shadow_map_count;
    }
    context.dispatches.add("grid", context.kernel(pack::Kernel::grid), constants, lists.tiles);
}

void add_cores(const PassContext& context, const glsl::CoresPass& list, const char* pass) {
    constexpr std::uint32_t groups_per_square =
        BRUME_CORE_BIN_PIXELS * BRUME_CORE_BIN_PIXELS / (CORE_GROUP_WIDTH * CORE_GROUP_HEIGHT);
    constexpr std::uint32_t groups_across = 64; // Only 65,535 are promised each way.
    context.resources.fit_core_pixels(list.square_count);
    context.dispatches.add(
        pass, context.own.cores.smallest_for(context.needs), list,
        {groups_across, divide_up(list.square_count * groups_per_square, groups_across)});
}

// To the composite, blank buffers are a frame with no pixels. It runs through its code, and touches
// nothing that another pass writes.
void rehearse_composite(const PassContext& context, const CoreSquares& cores) {
    constexpr std::uint32_t groups = 16;
    context.dispatches.add(
        "grid", *context.own.composite,
        glsl::CompositePass{.core_slots = std::min(cores.slots, 1U), .strips_per_cell = 1},
        {groups, 1});
    context.dispatches.blank_buffers();
}

} // namespace

void plan_grid(const PassContext& context, const glsl::HistoryPass& history, bool composites) {
    const glsl::BrumeFrame& frame = context.data.frame;
    DispatchList& dispatches = context.dispatches;
    add_grid(context);
    const CoreSquares cores = list_cores(context.data); // The lookup reads these too.
    const bool has_cores = composites && cores.list.square_count > 0;
    // Among volumes, cores take their scattering from the grid. Otherwise they fill the time in
    // which the GPU waits for the grid's slowest groups.
    const bool cores_need_grid = frame.volume_count > 0;
    if (has_cores && !cores_need_grid) {
        add_cores(context, cores.list, "grid");
    }
    if (composites && context.settings.caps.prefetches_code != 0) {
        rehearse_composite(context, cores);
    }
    if (has_cores && cores_need_grid) {
        dispatches.wait();
        add_cores(context, cores.list, "cores");
    }
    if (context.own.history != nullptr) {
        dispatches.wait();
        dispatches.add("history", *context.own.history, history,
                       divide_up(frame.node_count, glm::uvec2(NODE_TILE)));
    }
    if (composites) {
        const glsl::CompositePass constants{
            .core_slots = cores.slots,
            .strips_per_cell = divide_up(static_cast<std::uint32_t>(frame.cell_pixels.y),
                                         context.settings.strip_rows())};
        dispatches.wait();
        dispatches.add("composite", *context.own.composite, constants,
                       {strip_groups_across(context.data),
                        (frame.column_count.y - 1) * constants.strips_per_cell});
    }
}

} // namespace brume::fog

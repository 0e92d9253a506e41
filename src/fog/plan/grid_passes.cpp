// The froxel method's dispatches.
#include "common/divide_up.hpp"
#include "fog/plan/passes.hpp"

#include <glm/common.hpp>

namespace brume::fog {
namespace {

// Returns its constants, which the passes that refine it start from.
glsl::GridPass add_grid(const PassContext& context) {
    const glsl::BrumeFrame& frame = context.data.frame;
    const Preset& preset = context.settings.preset;
    const glm::uvec2 tile_columns(TILE_COLUMNS_X, TILE_COLUMNS_Y);
    // The last column is drawn back to the last pixel, and a block takes the lists of its last
    // node.
    const glm::vec2 overhang = glm::max(
        frame.cell_pixels, glm::max(frame.lattices[0].spacing, 1.0F) * (BRUME_BLOCK_NODES - 1.0F));
    const TileLists lists =
        list_for_tiles(divide_up(frame.column_count, tile_columns),
                       glm::vec2(tile_columns) * frame.cell_pixels, overhang, context.data);
    glsl::GridPass constants{.medium = lists.rule,
                             .finds_shadow_edges = preset.finds_shadow_edges,
                             .slice_parts = 1,
                             .spatial_node_count =
                                 frame.lattice_count > 0 ? context.data.lattices.spatial_nodes : 0};
    constants.stops_at_surfaces = frame.has_depth != 0 && !context.lookup.needs_whole_grid;
    constants.medium.lamp_panel_width = preset.lamp_panel_width;
    constants.medium.volume_panel_width = preset.volume_panel_width;
    for (const glsl::BrumeSun& sun : std::span(frame.suns, frame.sun_count)) {
        constants.cascade_count += sun.shadow_map_count;
    }
    context.dispatches.add("grid", context.kernel(pack::Kernel::grid), constants, lists.tiles);
    return constants;
}

std::uint32_t budget_of(const PassContext& context) {
    const bool has_only_suns =
        context.needs[Option::HAS_LAMPS] == 0 && context.needs[Option::HAS_VOLUMES] == 0;
    const auto columns = static_cast<float>(context.data.frame.columns_per_slice);
    return block_budget(context.settings.preset,
                        static_cast<std::uint32_t>(columns * context.data.crowd.share_refined()),
                        has_only_suns);
}

void add_search(const PassContext& context) {
    const auto& thresholds = context.settings.preset.thresholds;
    context.dispatches.add(
        "find detail", *context.own.find_detail,
        glsl::FindDetailPass{{thresholds[0], thresholds[1]}, budget_of(context)},
        divide_up(context.data.frame.lattices[0].block_count, glm::uvec2(SCORED_BLOCKS)));
}

void add_refinement(const PassContext& context, glsl::GridPass constants) {
    constants.job = TRACE_QUEUED_BLOCKS;
    // Lamps choose their own samples, so only the medium and the suns need many slices.
    constants.slice_parts = varies_along_rays(context.data.frame) ? 1.0F : 0.5F;
    constants.block_budget = budget_of(context);
    context.dispatches.add("refine", context.kernel(pack::Kernel::grid), constants, {0, 0})
        .indirect_resource = static_cast<std::uint32_t>(Resource::queue);
    context.dispatches.rebind(Binding::brume_queue, Resource::queue);
    context.dispatches.rebind(Binding::brume_queue_out, Resource::idle_queue_out);
    // Only tiles write these, and cores read them beside this pass.
    context.dispatches.rebind(Binding::brume_columns, Resource::idle_columns);
    context.dispatches.rebind(Binding::brume_scattering, Resource::idle_scattering);
}

// With blank buffers it scores a column against itself, and asks for nothing.
void rehearse_search(const PassContext& context) {
    context.dispatches.add("grid", *context.own.find_detail, glsl::FindDetailPass{}, {1, 1});
    context.dispatches.blank_buffers();
    context.dispatches.rebind(Binding::brume_queue_out, Resource::idle_queue_out);
}

// Few enough pixels are traced in a frame for each to be nearly exact.
void add_settling(const PassContext& context, glsl::GridPass constants, glm::uvec2 turn) {
    constexpr float slices = 96;
    constexpr float panel_width = 0.4F;
    const glsl::BrumeFrame& frame = context.data.frame;
    constants.job = TRACE_SETTLING_BLOCKS;
    constants.settling_turn = turn;
    constants.slice_parts = std::max(slices / static_cast<float>(frame.slice_count), 1.0F);
    constants.finds_shadow_edges = 1;
    constants.medium.lamp_panel_width = constants.medium.volume_panel_width = panel_width;
    context.dispatches.add("settle", context.kernel(pack::Kernel::grid), constants,
                           divide_up(frame.lattices[BRUME_SETTLED_LATTICE].block_count,
                                     glm::uvec2(BRUME_SETTLING_PERIOD)));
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
void rehearse_composite(const PassContext& context, const CoreSquares& cores, const char* pass) {
    constexpr std::uint32_t groups = 16;
    context.dispatches.add(
        pass, *context.own.composite,
        glsl::CompositePass{.core_slots = std::min(cores.slots, 1U),
                            .strips_per_cell = 1,
                            .rehearsed_lattices = std::min(context.data.frame.lattice_count, 1U)},
        {groups, 1});
    context.dispatches.blank_buffers();
}

} // namespace

void plan_grid(const PassContext& context, std::optional<glm::uvec2> settling_turn,
               bool composites) {
    const glsl::BrumeFrame& frame = context.data.frame;
    DispatchList& dispatches = context.dispatches;
    const glsl::GridPass grid = add_grid(context);
    const CoreSquares cores = list_cores(context.data); // The lookup reads these too.
    const bool has_cores = composites && cores.list.square_count > 0;
    // Cores and rehearsals fill the time in which the GPU waits for a pass's slowest groups. Among
    // volumes, cores take their scattering from the grid.
    const bool cores_need_grid = context.needs[Option::HAS_VOLUMES] != 0;
    const bool refines = frame.lattice_count > 0;
    if (has_cores && !cores_need_grid) {
        add_cores(context, cores.list, "grid");
    }
    const bool rehearses = context.settings.caps.prefetches_code != 0;
    // Beside cores, the composite's is hidden even if there turns out to be nothing to refine.
    const bool rehearses_early = !refines || (has_cores && !cores_need_grid);
    if (rehearses && refines) {
        rehearse_search(context);
    }
    if (rehearses && composites && rehearses_early) {
        rehearse_composite(context, cores, "grid");
    }
    dispatches.wait();
    if (refines) {
        add_search(context);
        dispatches.wait();
        add_refinement(context, grid);
        if (rehearses && composites && !rehearses_early) {
            rehearse_composite(context, cores, "refine");
        }
    }
    if (has_cores && cores_need_grid) {
        add_cores(context, cores.list, refines ? "refine" : "cores");
    }
    if (settling_turn) {
        dispatches.wait();
        add_settling(context, grid, *settling_turn);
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

#include "fog/plan/passes.hpp"

#include "common/divide_up.hpp"

namespace brume::fog {
namespace {

void add_lookup_texture(const PassContext& context) {
    if (context.lookup.is_filled()) {
        const glm::uvec3 size = context.lookup.texels.size;
        context.dispatches.add("lookup texture", context.grid_reader(context.own.lookup_texture),
                               context.lookup.texels,
                               divide_up(glm::uvec2(size), glm::uvec2(LOOKUP_GROUP_SIDE)), size.z);
    }
}

} // namespace

Options needs_of(const Scene& scene, const FrameData& data) {
    Options needs;
    needs[Option::HAS_LAMPS] = !data.placed_lamps.empty();
    needs[Option::HAS_VOLUMES] = data.frame.volume_count > 0 || !data.fog_maps.empty();
    for (std::size_t table = 0; table < table_infos.size(); ++table) {
        needs.slots_of(table) = static_cast<std::uint32_t>(scene.images.images(table).size());
    }
    return needs;
}

std::uint32_t strip_groups_across(const FrameData& data) {
    return divide_up(data.size().x, STRIP_THREADS / 2U);
}

void plan_fog_map_passes(const PassContext& context, const FogMaps& maps) {
    for (const auto& [first, groups] : maps.batches) {
        if (groups.z > 0) {
            const glsl::SelfShadowPass constants{
                .medium = {.volume_panel_width = context.settings.preset.volume_panel_width},
                .first_map = first};
            context.dispatches.add("self shadow", context.kernel(pack::Kernel::self_shadow),
                                   constants, groups, groups.z);
        }
    }
    context.dispatches.wait();
    if (const std::uint32_t count = maps.bounce_map_count(); count > 0) {
        constexpr std::uint32_t channels = 3;
        const glsl::BouncePass constants{count, count * glsl::bounce_cells};
        context.dispatches.add("light cells", *context.own.light_cells, constants,
                               {BOUNCE_SIDE, channels}, count);
        context.dispatches.wait();
        context.dispatches.add("diffuse", *context.own.diffuse, constants, {channels, count});
        context.dispatches.wait();
        context.dispatches.add("view cells", *context.own.view_cells, constants,
                               {BOUNCE_SIDE, channels}, count);
        context.dispatches.wait();
    }
}

void plan_fog_passes(const PassContext& context, std::optional<glm::uvec2> settling_turn) {
    const brume_view_desc& desc = context.settings.desc;
    const brume_frame& given = context.given;
    const bool has_target = given.target != 0 || context.settings.draws();
    const bool inspects = has_target && given.inspect != BRUME_INSPECT_NONE;
    // Some targets must be written even if there is no fog.
    const bool overwrites = has_target && !context.settings.draws() &&
                            (desc.output == BRUME_OUTPUT_FOG_IMAGE || given.source != 0);
    if (context.data.frame.is_clear != 0 && !inspects && !overwrites) {
        add_lookup_texture(context);
        return;
    }
    plan_depth_resolve(context);
    if (context.settings.builds_grid()) {
        const bool composites = has_target && !inspects && desc.method == BRUME_METHOD_FROXEL;
        plan_grid(context, settling_turn, composites);
        if (!composites) { // Otherwise these run beside the composite.
            context.dispatches.wait();
        }
        plan_edges(context);
        add_lookup_texture(context);
    }
    if (inspects) {
        plan_inspect(context);
    } else if (has_target && desc.method == BRUME_METHOD_REFERENCE) {
        plan_reference(context);
    } else if (has_target && desc.method == BRUME_METHOD_MARCH) {
        plan_march(context);
    }
    if (context.settings.draws()) {
        plan_draws(context);
    }
}

} // namespace brume::fog

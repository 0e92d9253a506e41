#include "fog/plan/passes.hpp"

#include "common/divide_up.hpp"

namespace brume::fog {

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
}

void plan_fog_passes(const PassContext& context, std::optional<glm::uvec2> settling_turn) {
    const brume_view_desc& desc = context.settings.desc;
    const brume_frame& given = context.given;
    const bool has_target = given.target != 0;
    const bool inspects = has_target && given.inspect != BRUME_INSPECT_NONE;
    if (context.data.frame.is_clear != 0 && !inspects &&
        (!has_target || (desc.output == BRUME_OUTPUT_COMPOSITE && given.source == 0))) {
        return;
    }
    if (context.own.resolve_depth != nullptr && given.depth.view != 0) {
        context.dispatches.add("resolve depth", *context.own.resolve_depth,
                               glsl::ResolveDepthPass{desc.depth_samples},
                               divide_up(context.data.size(), glm::uvec2(RAY_TILE)));
        context.dispatches.wait();
    }
    if (context.settings.builds_grid()) {
        plan_grid(context, settling_turn,
                  has_target && !inspects && desc.method == BRUME_METHOD_FROXEL);
    }
    if (inspects) {
        plan_inspect(context);
    } else if (has_target && desc.method == BRUME_METHOD_REFERENCE) {
        plan_reference(context);
    } else if (has_target && desc.method == BRUME_METHOD_MARCH) {
        plan_march(context);
    }
}

} // namespace brume::fog

// What multisampled depth and the drawn output add to a frame.
#include "common/divide_up.hpp"
#include "fog/plan/passes.hpp"

namespace brume::fog {
namespace {

glm::uvec2 edge_tiles(const PassContext& context) {
    return divide_up(context.data.size(), glm::uvec2(EDGE_TILE));
}

glm::ivec2 viewport_offset(const PassContext& context) {
    return {context.given.viewport.offset.x, context.given.viewport.offset.y};
}

void add_for_samples(const PassContext& context, const char* pass, Kernel& kernel) {
    context.dispatches.add(
        pass, kernel,
        glsl::SamplesPass{viewport_offset(context), context.settings.desc.depth_samples},
        edge_tiles(context));
}

bool has_edges(const PassContext& context) {
    return context.settings.draws_samples() && context.given.depth.view != 0 &&
           context.given.inspect == BRUME_INSPECT_NONE;
}

// The rows of the viewport that the frame has worked out.
glm::uvec2 first_row_and_count(const PassContext& context) {
    const brume_frame& given = context.given;
    const std::uint32_t rows = context.data.size().y;
    if (context.settings.desc.method != BRUME_METHOD_REFERENCE &&
        given.inspect == BRUME_INSPECT_NONE) {
        return {0, rows};
    }
    return {given.first_row, given.row_count > 0 ? given.row_count : rows - given.first_row};
}

} // namespace

void plan_depth_resolve(const PassContext& context) {
    if (context.own.resolve_depth != nullptr && context.given.depth.view != 0) {
        add_for_samples(context, "resolve depth", *context.own.resolve_depth);
        context.dispatches.wait();
    }
}

void plan_edges(const PassContext& context) {
    if (has_edges(context)) {
        add_for_samples(context, "edges", context.grid_reader(context.own.edges));
    }
}

void plan_draws(const PassContext& context) {
    const glm::uvec2 rows = first_row_and_count(context);
    const glm::uvec2 size(context.data.size().x, rows.y);
    const glm::ivec2 corner = viewport_offset(context) + glm::ivec2(0, rows.x);
    const glm::vec2 signs(1, context.settings.caps.clip_y_points_down != 0 ? 1 : -1);
    const glm::vec2 scale = 2.0F / glm::vec2(size);
    const glsl::DrawPass constants{.clip_scale = signs * scale,
                                   .clip_offset = signs * (-1.0F - scale * glm::vec2(0, rows.x)),
                                   .target_offset = viewport_offset(context),
                                   .tile_count = edge_tiles(context),
                                   .sample_count =
                                       has_edges(context) ? context.settings.desc.depth_samples : 0,
                                   .view_mask = context.settings.desc.view_mask};
    const std::uint32_t squares =
        has_edges(context) ? EDGE_LAYERS * constants.tile_count.x * constants.tile_count.y : 0;
    const auto add = [&](brume_blend blend) {
        context.dispatches.add_draw(*context.own.draws[blend], constants, 3 + 6 * squares,
                                    {{corner.x, corner.y}, {size.x, size.y}});
    };
    if (context.data.frame.tint_exponents == glm::vec3(1)) {
        add(BRUME_BLEND_FOG);
    } else { // One alpha cannot hold three transmittances.
        add(BRUME_BLEND_MULTIPLY);
        add(BRUME_BLEND_ADD);
    }
}

} // namespace brume::fog

// The lattices of rays between the grid's columns, and how much of them a frame may trace.
#include "common/divide_up.hpp"
#include "fog/frame/frame_data.hpp"

#include <glm/common.hpp>

namespace brume::fog {

Lattices::Lattices(const Settings& settings, const GridShape& grid) {
    const auto blocks_for = [](glm::uvec2 size, glm::uvec2 spacing) {
        // The last pixel has a node beyond it too.
        return divide_up((size - 1U) / spacing + 2U, glm::uvec2(BRUME_BLOCK_NODES));
    };
    const auto add = [&](glsl::BrumeLattice& lattice, glm::uvec2 size, glm::uvec2 spacing) {
        const glm::uvec2 blocks = blocks_for(size, spacing);
        lattice = {.spacing = spacing,
                   .nodes_per_pixel = 1.0F / glm::vec2(spacing),
                   .block_count = blocks,
                   .first_node = nodes,
                   .nodes_per_row = blocks.x * BRUME_BLOCK_NODES};
        nodes += blocks.x * blocks.y * BRUME_BLOCK_NODES * BRUME_BLOCK_NODES;
    };
    constexpr std::array<std::uint32_t, BRUME_SPATIAL_LATTICES> nodes_per_cell = {3, 6};
    for (glm::uvec2 coarser = grid.cell_pixels;
         spatial_count < settings.lattice_count() && coarser != glm::uvec2(1); ++spatial_count) {
        const std::uint32_t parts = nodes_per_cell[spatial_count];
        coarser = glm::max((grid.cell_pixels + parts / 2) / parts, 1U);
        add(all[spatial_count], grid.size, coarser);
    }
    spatial_nodes = nodes;
    if (settings.keeps_history()) {
        // Its nodes stay in their places as the viewport changes, and some lie beyond its edges.
        if (grid.size != settings.max_size()) {
            nodes = std::max(
                nodes, Lattices(settings, settings.grid_for(settings.max_size())).spatial_nodes);
        }
        add(all[BRUME_SETTLED_LATTICE], settings.max_size(), glm::uvec2(1));
        all[BRUME_SETTLED_LATTICE].block_count = blocks_for(
            glm::min(grid.size + 2 * settled_drift_pixels, settings.max_size()), glm::uvec2(1));
    }
}

bool varies_along_rays(const glsl::BrumeFrame& frame) {
    const auto has_shadows = [](const glsl::BrumeSun& sun) {
        return sun.shadow_map_count > 0 || sun.visibility_id != BRUME_NONE;
    };
    return frame.volume_count > 0 || frame.height_falloff != 0 || frame.light_needs_steps != 0 ||
           std::ranges::any_of(std::span(frame.suns, frame.sun_count), has_shadows);
}

void describe_lattices(const Settings& settings, FrameData& data) {
    data.lattices = {settings, {data.size(), data.frame.cell_pixels}};
    const bool is_smooth = (data.placed_lamps.empty() && !varies_along_rays(data.frame)) ||
                           data.crowd.share_refined() == 0;
    data.frame.lattice_count = is_smooth ? 0 : data.lattices.spatial_count;
    std::ranges::copy(data.lattices.all, data.frame.lattices);
}

std::uint32_t block_budget(const Preset& preset, std::uint32_t column_count, bool has_only_suns) {
    constexpr float least = 64;   // A tiny picture can afford all that it has.
    constexpr float most = 65535; // Groups in a dispatch.
    const float tiles = static_cast<float>(column_count) / (TILE_COLUMNS_X * TILE_COLUMNS_Y);
    return static_cast<std::uint32_t>(std::clamp(
        tiles * (has_only_suns ? preset.blocks_per_tile_under_suns : preset.blocks_per_tile), least,
        most));
}

} // namespace brume::fog

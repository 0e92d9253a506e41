// A view's description, checked, with its quality preset spelt out.
#pragma once

#include "fog/base/abilities.hpp"
#include "fog/base/gpu_types.hpp"

#include <algorithm>

namespace brume::fog {

// By the kernels' TARGET_FORMAT.
inline constexpr std::array target_formats = {BRUME_FORMAT_RGBA16F, BRUME_FORMAT_RGBA32F,
                                              BRUME_FORMAT_RG11B10F};

struct Preset {
    std::uint32_t grid_rows;
    // Width over height. Fog lies in layers and the ground is seen at a slant, so pictures of it
    // change faster from row to row than along a row.
    float cell_aspect;
    std::uint32_t grid_slices;
    bool finds_shadow_edges; // Between a sun's taps.
    // The radius of a lamp's core. A spot's is larger, since its cone has edges.
    float point_core_cells;
    float spot_core_cells;
    // Within its core, a spot's penumbra or its cookie's detail is under this many cells wide.
    float beam_cells;
    // For each lattice: the score, in display levels, that is worth a block.
    std::array<float, BRUME_SPATIAL_LATTICES> thresholds;
    // A block costs about what a tile of the grid does. These keep a frame that is all detail
    // within three times its unrefined time. Under suns alone, most of that time is the
    // composite's.
    float blocks_per_tile;
    float blocks_per_tile_under_suns;
    // What a pair of samples may span: in its distance from a lamp, or in a volume's half sizes.
    float lamp_panel_width;
    float core_panel_width;
    float volume_panel_width;
    float march_scale;
    std::uint32_t march_steps;
    float march_lamp_panel_width;
    std::uint32_t reference_steps;
    std::uint32_t reference_flights; // Of the paths of each pixel.
};

struct GridShape {
    glm::uvec2 size;
    glm::uvec2 cell_pixels; // Even, so that no 2x2 quad of pixels lies in two cells.

    [[nodiscard]] glm::uvec2 columns() const { return (size - 1U) / cell_pixels + 2U; }
};

struct Settings {
    Settings(const Abilities& abilities, const brume_view_desc& given);

    [[nodiscard]] bool builds_grid() const {
        return desc.method == BRUME_METHOD_FROXEL || desc.lookup != 0 ||
               desc.lookup_texture != BRUME_LOOKUP_TEXTURE_NONE || draws_samples();
    }
    [[nodiscard]] bool draws() const { return desc.output == BRUME_OUTPUT_DRAW; }
    [[nodiscard]] bool draws_samples() const { return draws() && desc.depth_samples != 1; }
    // Whether multiple scattering needs maps of bounced light. The reference method traces paths.
    [[nodiscard]] bool diffuses_light() const {
        return desc.method != BRUME_METHOD_REFERENCE || builds_grid();
    }
    [[nodiscard]] bool keeps_history() const {
        return desc.method == BRUME_METHOD_FROXEL && desc.temporal != 0;
    }
    // Of the spatial ones. Only the composite has a use for them.
    [[nodiscard]] std::uint32_t lattice_count() const {
        return desc.method == BRUME_METHOD_FROXEL && desc.refine != 0 ? BRUME_SPATIAL_LATTICES : 0;
    }
    [[nodiscard]] glm::uvec2 max_size() const {
        return {desc.max_extent.width, desc.max_extent.height};
    }
    [[nodiscard]] std::uint32_t most_columns() const;
    // The grid for a viewport. It never has more than most_columns().
    [[nodiscard]] GridShape grid_for(glm::uvec2 size) const;
    // The height of the strips that the target is written in.
    [[nodiscard]] std::uint32_t strip_rows() const;
    [[nodiscard]] glm::uvec2 rays_for(glm::uvec2 size) const;
    // Reference and inspect take this many rows at a time.
    [[nodiscard]] std::uint32_t band_rows() const;
    // The most texels across a sun's fog map.
    [[nodiscard]] std::uint32_t fog_map_side() const;

    brume_view_desc desc;
    Preset preset{};
    brume_caps caps;
    bool has_distance = false; // The feature.
};

} // namespace brume::fog

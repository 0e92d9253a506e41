#include "fog/frame/settings.hpp"

#include "common/divide_up.hpp"
#include "fog/base/checker.hpp"

#include <glm/common.hpp>

#include <cmath>

namespace brume::fog {
namespace {

constexpr std::uint32_t max_side_pixels = 16384;

// By brume_quality. docs/performance.md has what each costs and how close it comes.
constexpr std::array<Preset, 3> presets = {{
    {.grid_rows = 45,
     .cell_aspect = 4.0F / 3,
     .grid_slices = 16,
     .finds_shadow_edges = false,
     .point_core_cells = 0.9F,
     .spot_core_cells = 3.2F,
     .beam_cells = 1.5F,
     .thresholds = {12, 24},
     .blocks_per_tile = 2,
     .blocks_per_tile_under_suns = 5,
     .lamp_panel_width = 6,
     .core_panel_width = 4,
     .volume_panel_width = 4,
     .march_scale = 0.25F,
     .march_steps = 16,
     .march_lamp_panel_width = 2,
     .reference_steps = 256,
     .reference_flights = 256},
    {.grid_rows = 90,
     .cell_aspect = 1.5F,
     .grid_slices = 32,
     .finds_shadow_edges = true,
     .point_core_cells = 2.5F,
     .spot_core_cells = 9,
     .beam_cells = 3,
     .thresholds = {3, 12},
     .blocks_per_tile = 2,
     .blocks_per_tile_under_suns = 3.5F,
     .lamp_panel_width = 1,
     .core_panel_width = 1.6F,
     .volume_panel_width = 1,
     .march_scale = 0.33F,
     .march_steps = 28,
     .march_lamp_panel_width = 1,
     .reference_steps = 2048,
     .reference_flights = 4096},
    {.grid_rows = 135,
     .cell_aspect = 1.5F,
     .grid_slices = 56,
     .finds_shadow_edges = true,
     .point_core_cells = 2.5F,
     .spot_core_cells = 9,
     .beam_cells = 3,
     .thresholds = {1.2F, 6},
     .blocks_per_tile = 2,
     .blocks_per_tile_under_suns = 5,
     .lamp_panel_width = 1,
     .core_panel_width = 0.5F,
     .volume_panel_width = 0.7F,
     .march_scale = 0.5F,
     .march_steps = 64,
     .march_lamp_panel_width = 0.6F,
     .reference_steps = 8192,
     .reference_flights = 32768},
}};

template <typename T>
void override_with(T& setting, const char* member, T value, T least, T most) {
    if (value != 0) {
        setting = Checker("").within(member, value, least, most);
    }
}

std::uint32_t column_count(const GridShape& grid) {
    return grid.columns().x * grid.columns().y;
}

GridShape nearest_grid(glm::uvec2 size, const Preset& preset) {
    // A panorama's cells are no smaller than at four times its height in width.
    const auto height = static_cast<float>(std::max(size.y, size.x / 4));
    const float quads = 0.5F * height / static_cast<float>(preset.grid_rows);
    const float down = std::max(std::round(quads), 1.0F);
    // Mostly rounded down, or a small picture's cells would be twice as wide as they are tall.
    const float across = std::max(std::floor(quads * preset.cell_aspect + 0.25F), down);
    return {size, 2U * glm::uvec2(across, down)};
}

} // namespace

Settings::Settings(const Abilities& abilities, const brume_view_desc& given)
    : desc(given), caps(abilities.caps) {
    has_distance = abilities.has(BRUME_FEATURE_DISTANCE);
    const Checker check("");
    check.require(desc.max_extent.width > 0 && desc.max_extent.height > 0, "max_extent",
                  "is required");
    check.limit("max_extent", std::max(desc.max_extent.width, desc.max_extent.height),
                std::min(max_side_pixels, caps.max_image_side_2d));

    constexpr std::array method_features = {BRUME_FEATURE_FROXEL, BRUME_FEATURE_MARCH,
                                            BRUME_FEATURE_REFERENCE};
    check.within<int>("method", desc.method, BRUME_METHOD_FROXEL, BRUME_METHOD_REFERENCE);
    check.require(abilities.has(method_features[desc.method]), "method",
                  "is not among the context's features");
    check.require(!builds_grid() || abilities.has(BRUME_FEATURE_FROXEL),
                  desc.lookup != 0  ? "lookup"
                  : draws_samples() ? "depth_samples"
                                    : "lookup_texture",
                  "needs a context with BRUME_FEATURE_FROXEL");

    preset =
        presets[check.within<int>("quality", desc.quality, BRUME_QUALITY_LOW, BRUME_QUALITY_HIGH)];
    if (desc.refine == 0) {
        preset.beam_cells = 0;
    }
    // Smaller pictures keep as many rays as 1080 rows have, up to half their size.
    preset.march_scale =
        std::clamp(preset.march_scale * 1080 / static_cast<float>(desc.max_extent.height),
                   preset.march_scale, 0.5F);
    override_with(preset.grid_rows, "grid_rows", desc.grid_rows, 4U, 540U);
    override_with<std::uint32_t>(preset.grid_slices, "grid_slices", desc.grid_slices, 4,
                                 MAX_SLICES);
    override_with(preset.march_scale, "march_scale", desc.march_scale, 0.125F, 1.0F);
    override_with(preset.march_steps, "march_steps", desc.march_steps, 2U, 256U);

    check.within<int>("output", desc.output, BRUME_OUTPUT_COMPOSITE, BRUME_OUTPUT_DRAW);
    if (draws()) {
        desc.target_format = BRUME_FORMAT_RGBA16F; // That of the view's own fog image.
    }
    check.require(std::ranges::find(target_formats, desc.target_format) != target_formats.end(),
                  "target_format",
                  "must be RGBA16F, RGBA32F or B10G11R11; for any other target, ask for "
                  "BRUME_OUTPUT_DRAW");
    check.require(desc.output == BRUME_OUTPUT_COMPOSITE ||
                      desc.target_format != BRUME_FORMAT_RG11B10F,
                  "target_format", "needs an alpha channel to hold a FOG_IMAGE's transmittance");
    if (desc.target_format == BRUME_FORMAT_RG11B10F && caps.stores_rg11b10f == 0) {
        check.refuse("target_format",
                     "cannot be a storage image on this device; ask for BRUME_OUTPUT_DRAW",
                     BRUME_ERROR_LIMIT);
    }
    check.within<int>("depth_samples", desc.depth_samples, 1, draws() ? EDGE_SAMPLES : 64);
}

std::uint32_t Settings::most_columns() const {
    return column_count(nearest_grid(max_size(), preset));
}

GridShape Settings::grid_for(glm::uvec2 size) const {
    GridShape grid = nearest_grid(size, preset);
    const std::uint32_t most = most_columns();
    while (column_count(grid) > most) {
        grid.cell_pixels += 2U;
    }
    return grid;
}

// Each height is a pipeline of its own, so there are few.
std::uint32_t Settings::strip_rows() const {
    if (desc.method != BRUME_METHOD_FROXEL) {
        return MAX_STRIP_ROWS;
    }
    const std::uint32_t cell_rows = grid_for(max_size()).cell_pixels.y;
    const std::uint32_t strips = divide_up(cell_rows, std::uint32_t{MAX_STRIP_ROWS});
    const std::uint32_t rows = divide_up(cell_rows, strips);
    constexpr std::array<std::uint32_t, 4> heights = {2, 6, 8, MAX_STRIP_ROWS};
    return *std::ranges::lower_bound(heights, rows);
}

glm::uvec2 Settings::rays_for(glm::uvec2 size) const {
    return glm::ceil(glm::vec2(size) * preset.march_scale);
}

std::uint32_t Settings::fog_map_side() const {
    constexpr std::array<std::uint32_t, 3> by_quality = {48, 72, 144};
    // Reference reads none, but its surfaces do.
    return by_quality[desc.method == BRUME_METHOD_REFERENCE ? BRUME_QUALITY_HIGH : desc.quality];
}

std::uint32_t Settings::band_rows() const {
    constexpr std::uint32_t band_pixels = 1 << 18;
    return std::min(band_pixels / desc.max_extent.width / RAY_TILE * RAY_TILE,
                    desc.max_extent.height);
}

} // namespace brume::fog

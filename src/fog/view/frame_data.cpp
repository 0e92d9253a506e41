#include "fog/view/frame_data.hpp"

#include "fog/api/refusal.hpp"
#include "fog/view/camera.hpp"
#include "gpu/pipelines.hpp"

#include <glm/geometric.hpp>

#include <cmath>
#include <numbers>

namespace brume::fog {
namespace {

constexpr glm::vec2 gauss_nodes(0.2113249F, 0.7886751F);

glm::vec3 to_vector(std::span<const float, 3> values) {
    return {values[0], values[1], values[2]};
}

// As pixel_footprint, for a square of a cell's area.
glm::vec2 cell_footprint(const glsl::BrumeFrame& frame) {
    return frame.pixel_footprint * std::sqrt(frame.cell_pixels.x * frame.cell_pixels.y);
}

// Any run of these covers 0 to 1 about evenly.
float golden_sequence(std::uint32_t index) {
    return static_cast<float>(std::fmod(index * (std::numbers::phi - 1), 1.0));
}

VkRect2D checked_viewport(const brume_frame& given, const brume_view_desc& desc) {
    const Checker check("");
    VkRect2D viewport = given.viewport;
    if (viewport.extent.width == 0 && viewport.extent.height == 0) {
        viewport.extent = desc.max_extent;
    }
    check.require(viewport.offset.x >= 0 && viewport.offset.y >= 0, "viewport",
                  "must not have a negative offset");
    check.require(viewport.extent.width - 1 < desc.max_extent.width &&
                      viewport.extent.height - 1 < desc.max_extent.height,
                  "viewport",
                  "must be at least a pixel each way, and no larger than the view's max_extent");
    check.require(given.first_row < viewport.extent.height, "first_row", "is outside the viewport");
    check.require(given.row_count <= viewport.extent.height - given.first_row, "row_count",
                  "runs past the viewport");
    return viewport;
}

// Holds all that a lamp lights within `reach_m` of it.
Ball bounds_within(const glsl::BrumeLight& lamp, float reach_m) {
    if (lamp.cos_outer <= 0.5F) {
        return {lamp.position, reach_m};
    }
    const float radius = reach_m / (2 * lamp.cos_outer); // Through the apex and the rim.
    return {lamp.position + lamp.direction * radius, radius};
}

void add_placed(std::vector<Placed>& objects, const ScreenRect& rect, std::uint32_t object,
                float depth_m) {
    Placed& placed = objects.emplace_back();
    placed.rect = rect;
    placed.object = object;
    placed.depth_m = depth_m;
}

// A bit of a tile's masks stands for a run of a long list, so neighbours should be near in depth.
void sort_if_long(std::vector<Placed>& objects) {
    constexpr std::size_t long_list = 384;
    if (objects.size() > long_list) {
        std::ranges::sort(objects, {}, &Placed::depth_m);
    }
}

} // namespace

void FrameData::build(const Scene& scene, const Settings& settings, const brume_frame& given) {
    describe_fog(scene, settings, given);
    const Frustum frustum(frame);
    gather_volumes(scene, frustum);
    const bool has_range = scene.fog.max_distance > scene.fog.start_distance;
    frame.self_shadow = scene.fog.self_shadow != VK_FALSE && has_range ? 1 : 0;
    // Volumes out of view can still shade the surfaces in it.
    const bool casts_shade = frame.self_shadow != 0 && !scene.volumes.empty();
    frame.is_clear = frame.density == 0 && volumes.empty() && !casts_shade ? 1 : 0;
    gather_lights(scene, frustum,
                  settings.builds_grid()
                      ? glm::vec2(settings.preset.point_core_cells, settings.preset.spot_core_cells)
                      : glm::vec2(0));
    bins.clear();
    describe_light(scene);
    fog_maps.plan(scene, settings.fog_map_side(), settings.max_atlas_side, *this);
    if (settings.builds_grid()) {
        plan_grid(settings);
    }
    if (settings.desc.method != BRUME_METHOD_FROXEL || given.inspect != BRUME_INSPECT_NONE) {
        plan_pixels(settings, given);
    }
}

void FrameData::describe_fog(const Scene& scene, const Settings& settings,
                             const brume_frame& given) {
    const brume_fog& fog = scene.fog;
    const VkRect2D viewport = checked_viewport(given, settings.desc);
    frame = {};
    frame.last_pixel = glm::ivec2(viewport.extent.width, viewport.extent.height) - 1;
    frame.target_offset = {viewport.offset.x, viewport.offset.y};
    frame.depth_offset =
        settings.desc.depth_samples == VK_SAMPLE_COUNT_1_BIT ? frame.target_offset : glm::ivec2(0);
    frame.start_distance = fog.start_distance;
    // Fog of no length is drawn as none at all, over a length that the kernels can divide by.
    frame.max_distance = std::max(fog.max_distance, fog.start_distance * 1.0001F + 1e-6F);
    eye_ = read_camera(given.camera, given.depth, frame);
    frame.last_depth_texel =
        frame.has_depth != 0 ? frame.depth_offset + frame.last_pixel : glm::ivec2(0);
    eye_in_world = eye_ + scene.origin;

    frame.pre_exposure = Checker("").positive("pre_exposure", given.pre_exposure);
    frame.eye = eye_;
    frame.eye_in_world = eye_in_world;
    frame.time = scene.time;
    frame.density = fog.max_distance > fog.start_distance ? fog.density : 0;
    frame.albedo = to_vector(fog.albedo);
    frame.emission = to_vector(fog.emission);
    frame.ambient = to_vector(fog.ambient) * frame.pre_exposure;
    frame.anisotropy = fog.anisotropy;
    frame.up = to_vector(fog.up);
    frame.eye_height =
        static_cast<float>(glm::dot(glm::dvec3(frame.up), eye_in_world) - fog.height_base);
    frame.height_falloff = fog.height_falloff;
    frame.extinction_scale = fog.extinction_scale;
    frame.sky_affect = fog.sky_affect;

    // Slices are about even up to the knee, and then grow with distance as cells do. A long lens
    // keeps things large for longer, and an orthographic view for ever.
    constexpr float knee_m_at_one_radian = 6;
    const glm::vec2 footprint = frame.pixel_footprint;
    const float range_m = frame.max_distance - frame.start_distance;
    const float view_radians = footprint.y * static_cast<float>(viewport.extent.height);
    frame.slice_knee = std::min(
        fog.start_distance + knee_m_at_one_radian / std::max(view_radians, 1e-6F), 8 * range_m);
    // With history, moving the knee jitters every sample along the rays.
    const std::uint32_t phase = settings.keeps_history() ? given.sample_index : 0;
    constexpr float knee_octaves = 0.8F;
    frame.slice_knee *= std::exp2(knee_octaves * std::remainder(golden_sequence(phase), 1.0F));
    frame.slice_count = settings.preset.grid_slices;
    frame.last_slice =
        static_cast<float>(frame.slice_count - 1); // A shifted column needs one more.
    frame.slices_per_octave = frame.last_slice / std::log2(1 + range_m / frame.slice_knee);
    frame.octaves_per_slice = 1 / frame.slices_per_octave;

    const GridShape grid = settings.grid_for(size());
    const glm::uvec2 offset = grid.half_cell() * (glm::uvec2(phase, phase + phase / 2) % 2U);
    frame.grid_offset = offset;
    frame.column_count = grid.columns(offset);
    frame.columns_per_slice = frame.column_count.x * frame.column_count.y;
    frame.node_count = 2U * (size() - 1U) / grid.cell_pixels + 2U;
    frame.cell_pixels = grid.cell_pixels;
    frame.cells_per_pixel = 1.0F / frame.cell_pixels;
    frame.core_panel_width = settings.preset.core_panel_width;
    constexpr float same_surface_cells = 0.5F;
    const glm::vec2 cell = cell_footprint(frame);
    frame.nearness_tolerance = {same_surface_cells * cell.y + 1e-6F, same_surface_cells * cell.x};
    // The share of the phase function's peak that blending columns would lose.
    const float g = std::abs(fog.anisotropy);
    const float peak_loss = 0.75F * cell.y * cell.y * g / ((1 - g) * (1 - g));
    frame.has_sharp_phase = !scene.suns.empty() && peak_loss > 0.025F ? 1 : 0;
}

template <typename Light>
Light FrameData::with_shadow_maps(const Scene& scene, Light light) {
    const auto maps =
        std::span(scene.shadow_maps).subspan(light.first_shadow_map, light.shadow_map_count);
    light.first_shadow_map = static_cast<std::uint32_t>(shadow_maps.size());
    light.color *= frame.pre_exposure;
    const auto from_eye = [&](const glm::dvec4& row) {
        return glm::vec4(glm::dvec3(row), glm::dot(row, glm::dvec4(eye_, 1)));
    };
    for (const auto& [source, rows] : maps) {
        glsl::BrumeShadowMap& map = shadow_maps.emplace_back(source);
        map.u_row = from_eye(rows[0]);
        map.v_row = from_eye(rows[1]);
        map.depth_row =
            map.encoding == BRUME_ENCODING_RADIAL ? glm::vec4(rows[2]) : from_eye(rows[2]);
        map.w_row = from_eye(rows[3]);
    }
    return light;
}

void FrameData::gather_lights(const Scene& scene, const Frustum& frustum, glm::vec2 core_cells) {
    lights.clear();
    shadow_maps.clear();
    placed_lamps_.clear();
    placed_cores_.clear();
    if (frame.is_clear != 0) {
        return;
    }
    for (const glsl::BrumeSun& sun : scene.suns) {
        frame.suns[frame.sun_count++] = with_shadow_maps(scene, sun);
    }

    const glm::vec2 core = cell_footprint(frame);
    for (glsl::BrumeLight light : scene.lamps) {
        light.position = glm::dvec3(light.position) - eye_;
        const auto rect = frustum.project(bounds_within(light, light.range));
        if (!rect) {
            continue;
        }
        const auto index = static_cast<std::uint32_t>(lights.size());
        const float depth_m = glm::dot(frame.forward, light.position);
        add_placed(placed_lamps_, *rect, index, depth_m);
        // Pixels cannot call the host's visibility(), nor take light away from the grid's.
        const float core_radius = (light.cos_outer < -1 ? core_cells.x : core_cells.y) *
                                  (core.x + core.y * std::max(depth_m, 0.0F));
        if (4 * core_radius * core_radius > light.radius_squared &&
            light.visibility_id == BRUME_NONE &&
            light.color.r + light.color.g + light.color.b > 0) {
            light.core_radius = core_radius;
            const Ball lit = bounds_within(light, std::min(core_radius, light.range));
            if (const auto core_rect = frustum.project(lit)) {
                add_placed(placed_cores_, *core_rect, index, depth_m);
            }
        }
        lights.push_back(with_shadow_maps(scene, light));
    }
    frame.core_count = static_cast<std::uint32_t>(placed_cores_.size());
    sort_if_long(placed_lamps_);
}

void FrameData::describe_light(const Scene& scene) {
    scene.ambient.describe(eye_, frame);
    frame.ambient_texture_scale = scene.fog.ambient_intensity * frame.pre_exposure;
    cookies.clear();
    for (const Cookie& cookie : scene.cookies) {
        cookies.push_back(cookie.seen_from(eye_));
    }
    const bool suns_vary = std::ranges::any_of(scene.suns, [&](const glsl::BrumeSun& sun) {
        return frame.self_shadow != 0 || sun.cookie != BRUME_NONE;
    });
    frame.light_needs_steps = suns_vary || frame.ambient_texture != BRUME_NONE ? 1 : 0;
}

std::uint32_t FrameData::add_volume(const Scene& scene, const Volume& source) {
    glsl::Volume& volume = volumes.emplace_back(source.volume);
    volume.center = glm::dvec3(volume.center) - eye_;
    const auto words =
        std::span(scene.uniform_words).subspan(volume.uniforms, source.uniform_count);
    volume.uniforms = static_cast<std::uint32_t>(uniform_words.size());
    uniform_words.insert(uniform_words.end(), words.begin(), words.end());
    return static_cast<std::uint32_t>(volumes.size() - 1);
}

void FrameData::gather_volumes(const Scene& scene, const Frustum& frustum) {
    volumes.clear();
    placed_volumes_.clear();
    uniform_words.assign(scene.uniform_words.begin(),
                         scene.uniform_words.begin() + scene.global_word_count);
    has_shaders = false;
    if (scene.fog.max_distance <= scene.fog.start_distance) {
        return;
    }
    for (const Volume& entry : scene.volumes) {
        const glsl::Volume& source = entry.volume;
        const glm::vec3 center = glm::dvec3(source.center) - eye_;
        const auto rect = source.shape == SHAPE_WORLD
                              ? frustum.everywhere()
                              : frustum.project({center, source.bounding_radius});
        if (!rect) {
            continue;
        }
        add_placed(placed_volumes_, *rect, add_volume(scene, entry),
                   glm::dot(frame.forward, center));
        has_shaders = has_shaders || source.shader != BRUME_NONE;
    }
    frame.volume_count = static_cast<std::uint32_t>(volumes.size());
    sort_if_long(placed_volumes_);
}

TilePass FrameData::bin_for_tiles(glm::uvec2 tiles, glm::vec2 tile_pixels,
                                  glm::vec2 overhang_pixels) {
    // Finer bins would cost the CPU more than they save the GPU, which tests them again.
    constexpr std::uint32_t max_bins_across = 20;
    TilePass pass{.tiles = tiles};
    glsl::Pass& constants = pass.constants;
    for (int axis = 0; axis < 2; ++axis) {
        while (tiles[axis] > max_bins_across << constants.bin_shift[axis]) {
            ++constants.bin_shift[axis];
        }
    }
    const glm::uvec2 bin_tiles = glm::uvec2(1) << constants.bin_shift;
    const BinLayout layout{gpu::divide_up(tiles, bin_tiles), tile_pixels * glm::vec2(bin_tiles),
                           overhang_pixels};
    const BinTable lamp_table = append_bins(placed_lamps_, layout, bins);
    const BinTable volume_table = append_bins(placed_volumes_, layout, bins);
    constants.bins_per_row = layout.counts.x;
    constants.lamp_bins = lamp_table.first_word;
    constants.volume_bins = volume_table.first_word;
    pass.most_candidates = lamp_table.longest_list + volume_table.longest_list;

    // Each list gets the words that it needs, or if both need many, half of a row.
    const std::uint32_t row_words = MASK_WORDS / MASK_ROWS(frame.slice_count);
    const glm::uvec2 needed =
        gpu::divide_up(glm::uvec2(lamp_table.longest_list, volume_table.longest_list), 32U);
    constants.lamp_mask_words = std::min(needed.x, row_words - std::min(needed.y, row_words / 2));
    constants.volume_mask_words = std::min(needed.y, row_words - constants.lamp_mask_words);
    constants.nodes = gauss_nodes;
    return pass;
}

void FrameData::plan_grid(const Settings& settings) {
    const glm::uvec2 tile_columns(TILE_COLUMNS_X, TILE_COLUMNS_Y);
    // The last column is drawn back to the last pixel.
    grid_pass = bin_for_tiles(gpu::divide_up(frame.column_count, tile_columns),
                              glm::vec2(tile_columns) * frame.cell_pixels,
                              frame.cell_pixels + frame.grid_offset);
    glsl::Pass& constants = grid_pass.constants;
    constants.lamp_panel_width = settings.preset.lamp_panel_width;
    constants.volume_panel_width = settings.preset.volume_panel_width;
    constants.finds_shadow_edges = settings.preset.finds_shadow_edges ? 1 : 0;
    for (const glsl::BrumeSun& sun : std::span(frame.suns, frame.sun_count)) {
        constants.cascade_count += sun.shadow_map_count;
    }
    constants.strips_per_cell =
        gpu::divide_up(static_cast<std::uint32_t>(frame.cell_pixels.y), settings.strip_rows());
    if (placed_cores_.empty()) {
        return;
    }

    const glm::uvec2 squares = gpu::divide_up(size(), glm::uvec2(BRUME_CORE_BIN_PIXELS));
    frame.core_bins =
        append_bins(placed_cores_, {squares, glm::vec2(BRUME_CORE_BIN_PIXELS)}, bins).first_word;
    frame.core_bins_per_row = squares.x;
    constants.core_slots = static_cast<std::uint32_t>(bins.size());
    bins.resize(bins.size() + std::size_t{squares.x} * squares.y, BRUME_NONE);
    constants.core_squares = static_cast<std::uint32_t>(bins.size());
    for (std::uint32_t y = 0, square = 0; y < squares.y; ++y) {
        for (std::uint32_t x = 0; x < squares.x; ++x, ++square) {
            if (bins[frame.core_bins + square] < bins[frame.core_bins + square + 1]) {
                bins[constants.core_slots + square] = constants.core_square_count++;
                bins.push_back(y << 16 | x);
            }
        }
    }
}

// Shadows and lamps are what need thousands of steps.
std::uint32_t FrameData::reference_steps(const Preset& preset) const {
    if (!lights.empty() || frame.sun_count > 0 || frame.light_needs_steps != 0 || has_shaders) {
        return preset.reference_steps;
    }
    if (frame.height_falloff == 0 && volumes.empty()) {
        return 1; // A single slab, whose integral is exact.
    }
    // Steps are cut at volumes' edges and sampled finely within, so a crowd can do with fewer.
    constexpr std::uint32_t crowd = 64;
    constexpr std::uint32_t least_steps = 64;
    return pixel_pass.most_candidates > crowd ? std::max(preset.reference_steps / 32, least_steps)
                                              : preset.reference_steps;
}

void FrameData::plan_pixels(const Settings& settings, const brume_frame& given) {
    const bool marches =
        settings.desc.method == BRUME_METHOD_MARCH && given.inspect == BRUME_INSPECT_NONE;
    const glm::uvec2 rays = marches ? settings.rays_for(size()) : size();
    const glm::vec2 pixels_per_ray = glm::vec2(size()) / glm::vec2(rays);
    pixel_pass = bin_for_tiles(gpu::divide_up(rays, glm::uvec2(RAY_TILE)),
                               pixels_per_ray * float{RAY_TILE}, {});
    glsl::Pass& constants = pixel_pass.constants;
    constants.ray_count = rays;
    constants.pixels_per_ray = pixels_per_ray;
    constants.jitter = golden_sequence(given.sample_index);
    constants.step_count = marches ? settings.preset.march_steps : reference_steps(settings.preset);
    constexpr float finest = 0.125F;
    constants.lamp_panel_width = marches ? settings.preset.march_lamp_panel_width : finest;
    constants.volume_panel_width = marches ? settings.preset.volume_panel_width : finest;
    const Checker check("");
    constants.inspect =
        check.within<int>("inspect", given.inspect, BRUME_INSPECT_NONE, BRUME_INSPECT_VOLUME_COUNT);
    constants.inspect_distance = check.not_negative("inspect_distance", given.inspect_distance);
}

} // namespace brume::fog

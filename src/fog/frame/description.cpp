// The frame's uniforms: its camera, its fog, and the shape of its grid.
#include "common/tint.hpp"
#include "fog/base/checker.hpp"
#include "fog/frame/camera.hpp"
#include "fog/frame/frame_data.hpp"

#include <glm/geometric.hpp>

#include <cmath>
#include <numbers>

namespace brume::fog {
namespace {

glm::vec3 to_vector(std::span<const float, 3> values) {
    return {values[0], values[1], values[2]};
}

brume_rect checked_viewport(const brume_frame& given, const brume_view_desc& desc) {
    const Checker check("");
    brume_rect viewport = given.viewport;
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

void describe_fog(const Scene& scene, const brume_frame& given, FrameData& data) {
    const brume_fog& fog = scene.fog;
    glsl::BrumeFrame& frame = data.frame;
    frame.pre_exposure = Checker("").positive("pre_exposure", given.pre_exposure);
    frame.eye = data.eye;
    frame.eye_in_world = data.eye_in_world;
    frame.time = scene.time;
    frame.density =
        std::max(fog.max_distance, fog.far_distance) > fog.start_distance ? fog.density : 0;
    frame.albedo = to_vector(fog.albedo);
    frame.emission = to_vector(fog.emission);
    frame.ambient = to_vector(fog.ambient) * frame.pre_exposure;
    frame.anisotropy = fog.anisotropy;
    frame.up = to_vector(fog.up);
    frame.eye_height =
        static_cast<float>(glm::dot(glm::dvec3(frame.up), data.eye_in_world) - fog.height_base);
    frame.height_falloff = fog.height_falloff;
    frame.tint = to_vector(fog.extinction_tint);
    frame.tint_exponents = tint_exponents(frame.tint);
    frame.extinction_scale = fog.extinction_scale * std::ranges::min(fog.extinction_tint);
    frame.sky_affect = fog.sky_affect;
    frame.godot_rules = fog.godot_rules != 0 ? 1 : 0;
    frame.lit_density_cap = fog.godot_rules != 0 ? 1 : glsl::far;
}

void describe_distance(const Scene& scene, glsl::BrumeFrame& frame) {
    const brume_fog& fog = scene.fog;
    frame.far_distance = fog.density > 0 ? fog.far_distance : 0;
    frame.haze_color = to_vector(fog.haze_color) * frame.pre_exposure;
    frame.haze_density = fog.haze_density * std::ranges::min(fog.extinction_tint);
    frame.haze_sky_affect = fog.haze_sky_affect;
    frame.aerial_perspective = fog.aerial_perspective;
    frame.global_aerial_perspective = fog.godot_rules != 0 ? 0 : fog.aerial_perspective;
    frame.sky_cookie = scene.sky_cookie;
    frame.sky_scale = fog.sky_intensity * frame.pre_exposure;
    frame.has_distant_fog = frame.far_distance > frame.max_distance || fog.haze_density > 0 ? 1 : 0;
}

void describe_slices(const Settings& settings, glsl::BrumeFrame& frame) {
    // Slices are about even up to the knee, and then grow with distance as cells do. A long lens
    // keeps things large for longer, and an orthographic view for ever.
    constexpr float knee_m_at_one_radian = 6;
    const glm::vec2 footprint = frame.pixel_footprint;
    const float range_m = frame.max_distance - frame.start_distance;
    const float view_radians = footprint.y * static_cast<float>(frame.last_pixel.y + 1);
    frame.slice_knee = std::min(
        frame.start_distance + knee_m_at_one_radian / std::max(view_radians, 1e-6F), 8 * range_m);
    frame.slice_count = settings.preset.grid_slices;
    frame.last_slice =
        static_cast<float>(frame.slice_count - 1); // A shifted column needs one more.
    frame.slices_per_octave = frame.last_slice / std::log2(1 + range_m / frame.slice_knee);
    frame.octaves_per_slice = 1 / frame.slices_per_octave;
}

void describe_columns(const Scene& scene, const Settings& settings, FrameData& data) {
    glsl::BrumeFrame& frame = data.frame;
    const GridShape grid = settings.grid_for(data.size());
    frame.column_count = grid.columns();
    frame.columns_per_slice = frame.column_count.x * frame.column_count.y;
    frame.cell_pixels = grid.cell_pixels;
    frame.cells_per_pixel = 1.0F / frame.cell_pixels;
    frame.core_panel_width = settings.preset.core_panel_width;
    constexpr float same_surface_cells = 0.5F;
    const glm::vec2 cell = cell_footprint(frame);
    frame.nearness_tolerance = {same_surface_cells * cell.y + 1e-6F, same_surface_cells * cell.x};
    // The share of the phase function's peak that blending columns would lose.
    const float g = std::abs(frame.anisotropy);
    const float peak_loss = 0.75F * cell.y * cell.y * g / ((1 - g) * (1 - g));
    frame.has_sharp_phase = !scene.suns.empty() && peak_loss > 0.025F ? 1 : 0;
}

} // namespace

float pixel_m_at(const glsl::BrumeFrame& frame, float depth_m) {
    return frame.pixel_footprint.x + frame.pixel_footprint.y * depth_m;
}

float reach_of_fog(const glsl::BrumeFrame& frame) {
    float farthest_origin = 0;
    for (int corner = 0; corner < 4; ++corner) {
        const glm::vec2 pixel =
            glm::vec2(corner & 1, corner >> 1) * glm::vec2(frame.last_pixel + 1) - 0.5F;
        farthest_origin =
            std::max(farthest_origin, glm::length(frame.ray_origin + pixel.x * frame.ray_origin_dx +
                                                  pixel.y * frame.ray_origin_dy));
    }
    return std::hypot(frame.max_distance, farthest_origin);
}

glm::vec2 cell_footprint(const glsl::BrumeFrame& frame) {
    return frame.pixel_footprint * std::sqrt(frame.cell_pixels.x * frame.cell_pixels.y);
}

float golden_sequence(std::uint32_t index) {
    return static_cast<float>(std::fmod(index * (std::numbers::phi - 1), 1.0));
}

void describe_frame(const Scene& scene, const Settings& settings, const brume_frame& given,
                    FrameData& data) {
    glsl::BrumeFrame& frame = data.frame;
    const brume_fog& fog = scene.fog;
    const brume_rect viewport = checked_viewport(given, settings.desc);
    frame = {};
    frame.last_pixel = glm::ivec2(viewport.extent.width, viewport.extent.height) - 1;
    const glm::ivec2 offset(viewport.offset.x, viewport.offset.y);
    frame.target_offset = settings.draws() ? glm::ivec2(0) : offset;
    frame.depth_offset = settings.desc.depth_samples == 1 ? offset : glm::ivec2(0);
    frame.start_distance = fog.start_distance;
    // Fog of no length is drawn as none at all, over a length that the kernels can divide by.
    frame.max_distance = std::max(fog.max_distance, fog.start_distance * 1.0001F + 1e-6F);
    data.eye = read_camera(given.camera, given.depth, frame);
    frame.last_depth_texel =
        frame.has_depth != 0 ? frame.depth_offset + frame.last_pixel : glm::ivec2(0);
    data.eye_in_world = data.eye + scene.origin;
    describe_fog(scene, given, data);
    describe_distance(scene, frame);
    data.crowd = settings.builds_grid() ? Crowd(scene, frame, data.eye) : Crowd();
    describe_slices(settings, frame);
    describe_columns(scene, settings, data);
    data.lists_all_lamps =
        settings.desc.method != BRUME_METHOD_FROXEL || given.inspect != BRUME_INSPECT_NONE;
}

} // namespace brume::fog

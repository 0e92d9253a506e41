// The dispatches of the methods that follow each ray from end to end: march, reference and inspect.
#include "common/divide_up.hpp"
#include "fog/plan/passes.hpp"

#include <bit>

namespace brume::fog {
namespace {

constexpr float finest_panel_width = 0.125F;

TileLists list_for_rays(glm::uvec2 rays, FrameData& data) {
    TileLists lists =
        list_for_tiles(divide_up(rays, glm::uvec2(RAY_TILE)),
                       glm::vec2(data.size()) / glm::vec2(rays) * float{RAY_TILE}, {}, data);
    lists.rule.lamp_panel_width = finest_panel_width;
    lists.rule.volume_panel_width = finest_panel_width;
    return lists;
}

// Calls add(band, groups) for each band of the rows asked for, and then applies that band.
template <typename Add>
void for_each_band(const PassContext& context, const char* pass, const Add& add) {
    const brume_frame& given = context.given;
    const glm::uvec2 size = context.data.size();
    const std::uint32_t end_row = given.row_count > 0 ? given.first_row + given.row_count : size.y;
    const std::uint32_t band_rows = context.settings.band_rows();
    for (std::uint32_t row = given.first_row; row < end_row; row += band_rows) {
        const glsl::Band band{.size = {size.x, std::min(band_rows, end_row - row)},
                              .first_row = row};
        const glm::uvec2 groups =
            divide_up(band.size + glm::uvec2(0, row % RAY_TILE), glm::uvec2(RAY_TILE));
        add(band, groups);
        context.dispatches.add(pass, *context.own.apply_band,
                               glsl::ApplyBandPass{band, given.inspect == BRUME_INSPECT_NONE},
                               groups);
        context.dispatches.wait();
    }
}

// Shadows and lamps are what need thousands of steps.
std::uint32_t reference_steps(const PassContext& context, const TileLists& lists) {
    const FrameData& data = context.data;
    const std::uint32_t most = context.settings.preset.reference_steps;
    if (!data.fog_maps.empty()) {
        return most / 4; // Each walks to the lights.
    }
    if (!data.lights.empty() || data.frame.sun_count > 0 || data.frame.light_needs_steps != 0 ||
        data.has_shaders) {
        return most;
    }
    if (data.frame.height_falloff == 0 && data.volumes.empty()) {
        return 1; // A single slab, whose integral is exact.
    }
    // Steps are cut at volumes' edges and sampled finely within, so a crowd can do with fewer.
    constexpr std::uint32_t crowd = 64;
    constexpr std::uint32_t least_steps = 64;
    return lists.most_volumes > crowd ? std::max(most / 32, least_steps) : most;
}

// About the most turns that a loop takes in a walk through the volumes.
std::uint64_t turns_of_walk(const FrameData& data) {
    constexpr std::uint64_t turns_in_one = 200;
    constexpr std::size_t most_met = 8;
    constexpr std::size_t met_in_world = 8; // One that fills the world is as long as so many.
    const auto worlds = static_cast<std::size_t>(
        std::ranges::count(data.volumes, SHAPE_WORLD, &glsl::Volume::shape));
    return data.volumes.size() +
           turns_in_one * (std::min(data.volumes.size(), most_met) + met_in_world * worlds) + 32;
}

// And for the lights of one step, where those walk or have an area.
std::uint64_t turns_for_lights(const FrameData& data, const TileLists& lists) {
    constexpr std::uint64_t turns_in_area = 160;
    const std::uint64_t each = (data.fog_maps.empty() ? 0 : turns_of_walk(data)) +
                               (data.areas.empty() ? 0 : turns_in_area);
    return 3 * each * (data.frame.sun_count + lists.most_lamps);
}

// How many times one dispatch may do what takes so many turns.
std::uint32_t turns_within(const PassContext& context, std::uint64_t turns) {
    constexpr std::uint32_t affordable = 1 << 15;
    const std::uint32_t limit = context.settings.caps.max_loop_turns;
    return static_cast<std::uint32_t>(std::max<std::uint64_t>(
        (limit != 0 ? std::min(limit / 2, affordable) : affordable) / (turns + 1), 1));
}

// How much of a reference picture one dispatch takes on.
struct Pace {
    std::uint32_t steps;
    std::int32_t cuts_per_step;
};

// Little enough that no GPU's watchdog fires, and that a driver which ends long loops ends none.
Pace reference_pace(const PassContext& context, const TileLists& lists) {
    constexpr std::uint32_t evaluations = 2048;
    constexpr std::uint32_t shader_evaluations = 64;
    const std::uint32_t weight = context.data.has_shaders ? shader_evaluations : 1;
    const std::uint64_t light_turns = turns_for_lights(context.data, lists);
    Pace pace{
        std::clamp(evaluations / ((lists.most_lamps + lists.most_volumes + 1) * weight), 1U, 256U),
        8};
    pace.steps = std::min(pace.steps, turns_within(context, light_turns));
    const std::uint64_t max_turns = context.settings.caps.max_loop_turns;
    if (max_turns == 0) {
        return pace;
    }
    // A cut has the volumes visited twice more, and the lamps once. A visit takes a few turns.
    const auto turns_per_step = [&] {
        constexpr std::uint64_t turns_per_visit = 8;
        const std::uint64_t cuts = lists.most_volumes > 0 ? pace.cuts_per_step : 0;
        return turns_per_visit *
               ((2 * cuts + 1) * lists.most_volumes + (cuts + 1) * (lists.most_lamps + 1));
    };
    while (pace.cuts_per_step > 0 && turns_per_step() > max_turns) {
        --pace.cuts_per_step;
    }
    require_cap("max_loop_turns", max_turns, turns_per_step(),
                "the reference method, with so many lamps and volumes in one part of the picture,");
    pace.steps = std::min(pace.steps, static_cast<std::uint32_t>(max_turns / turns_per_step()));
    return pace;
}

void add_paths(const PassContext& context, glsl::ReferencePass constants, glm::uvec2 groups) {
    const FrameData& data = context.data;
    constexpr std::uint64_t turns_for_lamp = 32;
    constants.step_count = context.settings.preset.reference_flights;
    constants.flight_count = std::bit_floor(
        turns_within(context, 3 * turns_of_walk(data) + turns_for_lamp * data.lamp_count));
    constants.lamp_count = data.lamp_count;
    constants.path_volumes = data.path_volumes;
    constants.medium.volume_panel_width = 1; // A walk's pieces are short already.
    for (std::uint32_t flight = 0; flight < constants.step_count;
         flight += constants.flight_count) {
        constants.step_range.x = flight;
        context.dispatches.add("paths", context.kernel(pack::Kernel::reference), constants, groups);
        context.dispatches.wait();
    }
}

} // namespace

void plan_march(const PassContext& context) {
    const Preset& preset = context.settings.preset;
    const glm::uvec2 size = context.data.size();
    const glm::uvec2 rays = context.settings.rays_for(size);
    const TileLists lists = list_for_rays(rays, context.data);
    glsl::MarchPass constants{.medium = lists.rule,
                              .ray_count = rays,
                              .pixels_per_ray = glm::vec2(size) / glm::vec2(rays),
                              .step_count = preset.march_steps,
                              .jitter = golden_sequence(context.given.sample_index)};
    constants.medium.lamp_panel_width = preset.march_lamp_panel_width;
    constants.medium.volume_panel_width = preset.volume_panel_width;
    context.dispatches.add("march", context.kernel(pack::Kernel::march), constants, lists.tiles);
    context.dispatches.wait();
    context.dispatches.add(
        "upsample", *context.own.upsample, glsl::UpsamplePass{rays, constants.pixels_per_ray},
        {strip_groups_across(context.data), divide_up(size.y, context.settings.strip_rows())});
}

void plan_reference(const PassContext& context) {
    const TileLists lists = list_for_rays(context.data.size(), context.data);
    const std::uint32_t step_count = reference_steps(context, lists);
    const Pace pace = reference_pace(context, lists);
    Kernel& kernel = context.kernel(pack::Kernel::reference);
    for_each_band(context, "reference", [&](const glsl::Band& band, glm::uvec2 groups) {
        for (std::uint32_t step = 0; step < step_count; step += pace.steps) {
            const glm::uvec2 range(step, std::min(step + pace.steps, step_count));
            context.dispatches.add(
                "reference", kernel,
                glsl::ReferencePass{lists.rule, band, range, step_count, pace.cuts_per_step},
                groups);
            context.dispatches.wait();
        }
        if (context.data.frame.multiple_scattering != 0) {
            add_paths(context, {.medium = lists.rule, .band = band}, groups);
        }
    });
}

void plan_inspect(const PassContext& context) {
    const TileLists lists = list_for_rays(context.data.size(), context.data);
    const brume_frame& given = context.given;
    for_each_band(context, "inspect", [&](const glsl::Band& band, glm::uvec2 groups) {
        context.dispatches.add(
            "inspect", context.kernel(pack::Kernel::inspect),
            glsl::InspectPass{lists.rule, band, given.inspect, given.inspect_distance}, groups);
        context.dispatches.wait();
    });
}

} // namespace brume::fog

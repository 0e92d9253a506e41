#include "fog/plan/view.hpp"

namespace brume::fog {

PlannerView::PlannerView(Planner& planner, const brume_view_desc& desc)
    : planner_(planner), settings_(planner.abilities(), desc),
      resources_(planner.abilities(), settings_), kernels_(planner, settings_) {}

const brume_plan& PlannerView::plan(const brume_frame& given) {
    const Scene& scene = planner_.scene();
    const Abilities& abilities = planner_.abilities();
    check_frame(given);
    describe(given);
    const LookupTexture lookup(settings_, given.lookup_target, data_.frame);
    if (const auto unresized = settling_.before_resize(given, data_.size())) {
        describe(*unresized);
        settling_.compare(*unresized, data_);
        describe(given);
    }
    resources_.fit_fog_map_atlas(fog_maps_.atlas_size);
    resources_.fit_cells(fog_maps_.bounce_map_count());
    resources_.fit_details(data_.lattices);
    const Earlier now{data_.frame, planner_.scene_number()};
    const bool keeps_fog_maps = has_fog_maps_of(given);
    std::optional<glm::uvec2> settling_turn;
    if (settings_.keeps_history()) {
        settling_turn = settling_.advance(given, data_);
    }

    dispatches_.clear();
    const PassContext context{settings_,
                              given,
                              planner_.kernels_for(data_.has_shaders),
                              kernels_,
                              needs_of(scene, data_),
                              lookup,
                              data_,
                              resources_,
                              dispatches_};
    if (!keeps_fog_maps) {
        plan_fog_map_passes(context, fog_maps_);
    }
    plan_.light_dispatch_count = dispatches_.size();
    plan_fog_passes(context, settling_turn);

    list_uploads();
    resources_.fill(sources_, scene, given, !data_.fog_maps.empty());
    const bool has_lookup = settings_.builds_grid() || abilities.has(BRUME_FEATURE_SELF_SHADOW) ||
                            abilities.has(BRUME_FEATURE_COOKIES);
    dispatches_.finish(sources_, has_lookup ? planner_.lookup() : std::span<const brume_slot>(),
                       plan_);
    plan_.resources = resources_.list();
    plan_.host_set = scene.visibility_set;
    plan_.host_offsets = scene.visibility_offsets.data();
    plan_.host_offset_count = static_cast<std::uint32_t>(scene.visibility_offsets.size());
    plan_.lookup_texture = resources_.id_of(Resource::lookup_texture);
    plan_.lookup_constants = lookup.constants;
    earlier_ = now;
    return plan_;
}

void PlannerView::describe(const brume_frame& given) {
    const Scene& scene = planner_.scene();
    describe_frame(scene, settings_, given, data_);
    gather(scene, settings_, data_);
    describe_lattices(settings_, data_);
    fog_maps_.plan(scene, settings_, data_);
    place_records();
}

void PlannerView::check_frame(const brume_frame& given) const {
    const Abilities& abilities = planner_.abilities();
    const Checker check("");
    check.require(given.target != 0 || settings_.builds_grid() || settings_.draws(), "target",
                  "is required, since the view builds no grid");
    check.require(
        given.target == 0 || settings_.desc.output != BRUME_OUTPUT_COMPOSITE ||
            abilities.caps.composites_in_place != 0 ||
            (given.source != 0 && given.source != given.target),
        "source",
        "must be another image than the target, since the device lacks composites_in_place");
    check.require(given.inspect == BRUME_INSPECT_NONE || abilities.has(BRUME_FEATURE_INSPECT),
                  "inspect", "needs a context with BRUME_FEATURE_INSPECT");
    check.within<int>("inspect", given.inspect, BRUME_INSPECT_NONE, BRUME_INSPECT_VOLUME_COUNT);
    check.not_negative("inspect_distance", given.inspect_distance);
    Checker("depth").require(abilities.can_sample(given.depth.layout), "layout", layout_rule);
}

// In the order that list_uploads puts them in.
void PlannerView::place_records() {
    const auto rows_of = [](const auto& records) {
        return static_cast<std::uint32_t>(std::span(records).size_bytes() / sizeof(glm::uvec4));
    };
    glsl::BrumeFrame& frame = data_.frame;
    frame.shadow_map_rows = rows_of(data_.lights);
    frame.cookie_rows = frame.shadow_map_rows + rows_of(data_.shadow_maps);
    frame.fog_map_rows = frame.cookie_rows + rows_of(data_.cookies);
    frame.area_rows = frame.fog_map_rows + rows_of(data_.fog_maps);
    frame.volume_rows = frame.area_rows + rows_of(data_.areas);
}

void PlannerView::list_uploads() {
    plan_.uploads = uploads_.data();
    plan_.upload_count = 0;
    const auto upload = [&](Resource resource, const auto&... parts) {
        std::uint64_t offset = 0;
        for (const std::span<const std::byte> bytes : {std::as_bytes(std::span(parts))...}) {
            if (!bytes.empty()) {
                uploads_[plan_.upload_count++] = {static_cast<std::uint32_t>(resource), offset,
                                                  bytes.data(), bytes.size()};
            }
            offset += bytes.size();
        }
        resources_.fit_upload(resource, offset);
    };
    upload(Resource::frame, std::span(&data_.frame, 1));
    upload(Resource::rows, data_.lights, data_.shadow_maps, data_.cookies, data_.fog_maps,
           data_.areas, data_.volumes);
    upload(Resource::words, data_.words);
    if (settings_.caps.prefetches_code != 0) {
        static constexpr std::array<std::byte,
                                    std::max(sizeof(glsl::BrumeFrame), glsl::core_slot_bytes)>
            zeros{};
        upload(Resource::blank, zeros);
    }
}

// The later strips of a reference picture use the fog maps of its first.
bool PlannerView::has_fog_maps_of(const brume_frame& given) const {
    return given.first_row > 0 && given.cut == 0 && earlier_ &&
           earlier_->scene_number == planner_.scene_number() &&
           std::ranges::equal(std::as_bytes(std::span(&earlier_->frame, 1)),
                              std::as_bytes(std::span(&data_.frame, 1)));
}

} // namespace brume::fog

#include "stage/fog.hpp"

#include "gpu/pipelines.hpp"

#include <algorithm>
#include <chrono>

namespace brume::stage {
namespace {

using Slots = brume_image_slots;
constexpr std::array slot_counts = {&Slots::shadow_2d,        &Slots::shadow_2d_array,
                                    &Slots::texture_2d,       &Slots::texture_3d,
                                    &Slots::texture_2d_array, &Slots::texture_cube};

// Adds its lifetime to a total.
class Stopwatch {
public:
    explicit Stopwatch(double& total_us) : total_us_(total_us) {}
    Stopwatch(const Stopwatch&) = delete;
    Stopwatch& operator=(const Stopwatch&) = delete;
    ~Stopwatch() {
        total_us_ += std::chrono::duration<double, std::micro>(Clock::now() - start_).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    double& total_us_;
    Clock::time_point start_ = Clock::now();
};

void check(brume_result result, const scene::Scene& scene, const brume_error& error) {
    if (result != BRUME_SUCCESS) {
        throw refusal(scene, error, error.index);
    }
}

void add(FogCost& cost, const brume_view_stats& stats) {
    cost.memory_bytes = stats.memory_bytes;
    cost.gpu_us += stats.pass_count > 0 ? stats.gpu_us : 0;
    for (const brume_pass_time& time : std::span(stats.passes, stats.pass_count)) {
        auto pass = std::ranges::find(cost.passes, time.name, &FogCost::Pass::name);
        if (pass == cost.passes.end()) {
            pass = cost.passes.insert(pass, {time.name});
        }
        pass->gpu_us += time.gpu_us;
    }
}

} // namespace

FogNeeds FogNeeds::of(const scene::Scene& scene, const ShaderPack& pack, bool lookup,
                      bool inspect) {
    FogNeeds needs{.slots = texture_slots(scene, pack)};
    const auto need = [&](brume_feature feature, bool wanted) {
        needs.features |= wanted ? feature : 0;
    };
    need(BRUME_FEATURE_FROXEL, scene.render.method == scene::Method::froxel || lookup);
    need(BRUME_FEATURE_MARCH, scene.render.method == scene::Method::march);
    need(BRUME_FEATURE_REFERENCE, scene.render.method == scene::Method::reference);
    need(BRUME_FEATURE_INSPECT, inspect);
    need(BRUME_FEATURE_VOLUMES, !scene.volumes.empty());
    need(BRUME_FEATURE_LAMPS, std::ranges::any_of(scene.lights, [](const scene::Light& light) {
             return light.type != scene::LightType::directional;
         }));
    need(BRUME_FEATURE_AREA_LIGHTS,
         std::ranges::count(scene.lights, scene::LightType::area, &scene::Light::type) > 0);
    const scene::Fog& fog = scene.fog;
    need(BRUME_FEATURE_SELF_SHADOW, fog.self_shadow || fog.multiple_scattering);
    need(BRUME_FEATURE_MULTIPLE_SCATTERING, fog.multiple_scattering);
    need(BRUME_FEATURE_TINT,
         can_be_set(fog, "extinction_tint", fog.extinction_tint != glm::vec3(1)));
    need(BRUME_FEATURE_DISTANCE,
         can_be_set(fog, "far_distance", fog.far_distance != 0) ||
             can_be_set(fog, "haze_density", fog.haze_density != 0) ||
             can_be_set(fog, "aerial_perspective", fog.aerial_perspective != 0));
    need(BRUME_FEATURE_COOKIES, std::ranges::any_of(scene.lights, [](const scene::Light& light) {
             return light.cookie != nullptr;
         }));
    need(BRUME_FEATURE_SHAPED_AMBIENT, scene.fog.sky_ambient > 0 || scene.fog.ambient_texture);
    // blend.frag is compiled for one slot.
    const bool shadows = lookup || std::ranges::any_of(scene.lights, &scene::Light::shadows);
    needs.slots.shadow_2d_array = shadows ? 1 : 0;
    return needs;
}

FogNeeds FogNeeds::with_defaults() const {
    const brume_context_desc defaults = brume_default_context_desc();
    FogNeeds needs{features | defaults.features, slots};
    for (const auto count : slot_counts) {
        needs.slots.*count = std::max(slots.*count, defaults.image_slots.*count);
    }
    return needs;
}

bool FogNeeds::cover(const FogNeeds& other) const {
    return (other.features & ~features) == 0 && std::ranges::all_of(slot_counts, [&](auto count) {
               return slots.*count >= other.slots.*count;
           });
}

brume_view_desc view_desc_of(const scene::RenderSettings& settings, VkExtent2D extent) {
    brume_view_desc desc = brume_default_view_desc();
    desc.max_extent = extent;
    desc.method = static_cast<brume_method>(settings.method);
    desc.quality = static_cast<brume_quality>(settings.quality);
    desc.grid_rows = settings.grid_rows;
    desc.grid_slices = settings.grid_slices;
    desc.march_scale = settings.march_scale;
    desc.march_steps = settings.march_steps;
    desc.refine = settings.refine ? VK_TRUE : VK_FALSE;
    desc.temporal =
        settings.temporal && settings.method == scene::Method::froxel ? VK_TRUE : VK_FALSE;
    return desc;
}

Fog::Fog(const GpuDevice& device, const scene::Scene& scene, const ShaderPack& pack,
         const FogNeeds& needs)
    : device_(device.gpu()) {
    brume_context_desc desc = device.with_handles(brume_default_context_desc());
    desc.frames_in_flight = frames_in_flight;
    desc.features = needs.features;
    desc.image_slots = needs.slots;
    brume_context* context = nullptr;
    brume_error error{};
    check(brume_create_context(&desc, &context, &error), scene, error);
    context_.reset(context);

    if (!pack.bytes.empty()) {
        brume_pack_desc pack_desc = brume_default_pack_desc();
        pack_desc.bytes = pack.bytes.data();
        pack_desc.byte_count = pack.bytes.size();
        check(brume_create_pack(context, &pack_desc, &pack_, &error), scene, error);
    }
}

void Fog::set_view(const scene::Scene& scene, const brume_view_desc& desc, std::uint32_t count) {
    brume_error error{};
    check(view_ != nullptr ? brume_update_view(view_, &desc, &error)
                           : brume_create_view(context_.get(), &desc, &view_, &error),
          scene, error);
    view_desc_ = desc;
    while (twins_.size() + 1 < count) {
        check(brume_create_view(context_.get(), &desc, &twins_.emplace_back(), &error), scene,
              error);
        twin_targets_.emplace_back(
            device_, gpu::ImageDesc{desc.target_format,
                                    {desc.max_extent.width, desc.max_extent.height, 1},
                                    VK_IMAGE_USAGE_STORAGE_BIT});
    }
}

void Fog::begin_frame(std::shared_ptr<FogCost> cost) {
    {
        const Stopwatch watch(cost->cpu_us);
        brume_begin_frame(context_.get());
    }
    if (costs_.size() == frames_in_flight) {
        brume_view_stats stats = brume_default_view_stats();
        brume_get_view_stats(view_, &stats);
        add(*costs_.front(), stats);
        costs_.pop_front();
    }
    costs_.push_back(std::move(cost));
}

void Fog::set_scene(const scene::Scene& scene, const FogScene& fog_scene) {
    brume_scene desc = fog_scene.get();
    desc.pack = pack_;
    brume_error error{};
    const Stopwatch watch(costs_.back()->cpu_us);
    if (brume_set_scene(context_.get(), &desc, &error) != BRUME_SUCCESS) {
        fog_scene.blame(scene, error);
    }
}

void Fog::record(const scene::Scene& scene, VkCommandBuffer commands, const brume_frame& frame) {
    brume_error error{};
    std::vector views{view_};
    std::vector frames{frame};
    for (std::size_t i = 0; i < twins_.size(); ++i) {
        discard_to_general(commands, twin_targets_[i]);
        views.push_back(twins_[i]);
        frames.emplace_back(frame).target = twin_targets_[i].view();
    }
    const Stopwatch watch(costs_.back()->cpu_us);
    const auto count = static_cast<std::uint32_t>(views.size());
    check(count > 1 ? brume_record_views(views.data(), frames.data(), count, commands, &error)
                    : brume_record(view_, commands, &frame, &error),
          scene, error);
    full_barrier(device_, commands);
}

void Fog::record_around(const scene::Scene& scene, Frame& frame, const brume_frame& desc,
                        std::span<const std::uint32_t> only_rows, const Progress& progress,
                        const std::function<void()>& light_surfaces) {
    brume_error error{};
    {
        const Stopwatch watch(costs_.back()->cpu_us);
        check(brume_record_light(view_, frame.commands(), &desc, &error), scene, error);
    }
    full_barrier(device_, frame.commands());
    light_surfaces();
    if (takes_strips(desc)) {
        frame.flush();
        begin_frame(costs_.back());
        record(scene, frame, desc, only_rows, progress);
        return;
    }
    const Stopwatch watch(costs_.back()->cpu_us);
    check(brume_record_fog(view_, frame.commands(), &error), scene, error);
    full_barrier(device_, frame.commands());
}

bool Fog::takes_strips(const brume_frame& desc) const {
    return view_desc_.method == BRUME_METHOD_REFERENCE && desc.inspect == BRUME_INSPECT_NONE;
}

void Fog::record(const scene::Scene& scene, Frame& frame, brume_frame desc,
                 std::span<const std::uint32_t> only_rows, const Progress& progress) {
    const auto submit_strip = [&] {
        record(scene, frame.commands(), desc);
        frame.flush();
        begin_frame(costs_.back());
    };
    if (takes_strips(desc) && !only_rows.empty()) {
        desc.row_count = 1;
        for (const std::uint32_t row : only_rows.first(only_rows.size() - 1)) {
            desc.first_row = row;
            submit_strip();
        }
        desc.first_row = only_rows.back();
    } else if (takes_strips(desc)) {
        // Strips are sized by the clock, to stay far below the two seconds after which a desktop
        // resets its GPU. Rows differ in cost, so there is a cap as well.
        using Clock = std::chrono::steady_clock;
        constexpr auto aim = std::chrono::milliseconds(100);
        const auto [width, height] = view_desc_.max_extent;
        const std::uint32_t most_rows = gpu::divide_up(1U << 18, width);
        frame.flush();
        for (std::uint32_t rows = gpu::divide_up(1U << 10, width);;) {
            desc.row_count = std::min(rows, height - desc.first_row);
            if (desc.first_row + desc.row_count == height) {
                break;
            }
            const Clock::time_point start = Clock::now();
            submit_strip();
            desc.first_row += desc.row_count;
            const Clock::duration spent = Clock::now() - start;
            if (spent < aim) {
                rows = std::min(2 * rows, most_rows);
            } else if (spent > 4 * aim) {
                rows = gpu::divide_up(rows, 2);
            }
            if (progress) {
                progress(static_cast<double>(desc.first_row) / height);
            }
        }
    }
    record(scene, frame.commands(), desc);
}

VkDescriptorSetLayout Fog::lookup_layout() const {
    return brume_get_lookup_layout(context_.get());
}

VkDescriptorSet Fog::lookup_set() const {
    return brume_get_lookup_set(view_);
}

} // namespace brume::stage

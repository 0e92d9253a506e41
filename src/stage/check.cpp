#include "stage/check.hpp"

#include "scene/moment.hpp"
#include "scene/toml/value_text.hpp"
#include "stage/fog.hpp"
#include "stage/view.hpp"

#include <brume/plan.h>

#include <bit>
#include <cmath>
#include <set>

namespace brume::stage {
namespace {

// A device with no limits of its own.
brume_caps boundless_caps() {
    brume_caps caps = brume_default_caps();
    caps.max_image_side_2d = caps.max_image_side_3d = 1U << 15;
    caps.max_buffer_bytes = UINT32_MAX;
    caps.max_storage_buffers = caps.max_sampled_images = caps.max_storage_images =
        caps.max_samplers = 1024;
    caps.composites_in_place = VK_TRUE;
    return caps;
}

class DryRun {
public:
    DryRun(const scene::Scene& scene, const ShaderPack& pack) : shaders_(pack) {
        const FogNeeds needs = FogNeeds::of(scene, pack, false, false);
        const brume_caps caps = boundless_caps();
        brume_planner_desc desc = brume_default_planner_desc();
        desc.features = needs.features;
        desc.caps = &caps;
        desc.tables = {.cookie = needs.slots.shadow_2d,
                       .texture_2d = needs.slots.texture_2d,
                       .texture_3d = needs.slots.texture_3d,
                       .texture_array = needs.slots.texture_2d_array,
                       .texture_cube = needs.slots.texture_cube};
        brume_planner* planner = nullptr;
        require(brume_create_planner(&desc, &planner, &error_), scene);
        planner_.reset(planner);
        if (!pack.bytes.empty()) {
            brume_pack* loaded = nullptr;
            require(
                brume_load_pack(planner, pack.bytes.data(), pack.bytes.size(), &loaded, &error_),
                scene);
            pack_.reset(loaded);
        }
    }

    // It plays the scene's keyframes in place.
    void set_scene(scene::Scene& scene, double time) {
        scene::play_keyframes(scene, time);
        const scene::Pose pose = scene::pose_at(scene, time);
        const FogScene fog_scene(scene, time, pose, glm::dvec3(pose.world_from_camera[3]), shaders_,
                                 FogImages(sky_light_));
        brume_scene desc = fog_scene.get();
        desc.pack = pack_.get();
        if (brume_set_planner_scene(planner_.get(), &desc, &error_) != BRUME_SUCCESS) {
            fog_scene.blame(scene, error_);
        }
    }

    // Of the scene that was set last.
    void plan_frame(const scene::Scene& scene, double time) {
        constexpr VkExtent2D extent{64, 36};
        const brume_view_desc desc = view_desc_of(scene.render, extent);
        brume_planner_view* made = nullptr;
        require(brume_create_planner_view(planner_.get(), &desc, &made, &error_), scene);
        const Owned<brume_planner_view> planner_view(made, brume_destroy_planner_view);

        const View view(scene.camera, scene::world_from_camera(scene.camera, time),
                        1.0 * extent.width / extent.height);
        brume_frame frame = brume_default_frame();
        store(frame.camera.view_from_world, view.view_from_world);
        store(frame.camera.clip_from_view, view.lens.clip_from_view());
        frame.camera.depth_order = BRUME_DEPTH_ORDER_REVERSED;
        frame.depth.view = std::bit_cast<VkImageView>(std::uint64_t{1});
        frame.target = std::bit_cast<VkImageView>(std::uint64_t{2});
        const brume_plan* plan = nullptr;
        require(brume_plan_frame(made, &frame, &plan, &error_), scene);
    }

private:
    template <typename Handle>
    using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

    void require(brume_result result, const scene::Scene& scene) const {
        if (result != BRUME_SUCCESS) {
            throw refusal(scene, error_, error_.index);
        }
    }

    const ShaderPack& shaders_;
    SkyLight sky_light_;
    brume_error error_{};
    Owned<brume_planner> planner_{nullptr, brume_destroy_planner};
    Owned<brume_pack> pack_{nullptr, brume_unload_pack};
};

void add_times(std::set<double>& times, const scene::Motion& motion) {
    for (const scene::ValueTrack& track : scene::all_tracks(motion)) {
        for (const scene::ValueKeyframe& keyframe : track.keyframes) {
            times.insert(keyframe.time);
        }
    }
}

// `alone` is a scene with one item in it, so the work grows with the keyframes and no faster.
void check_keyframes(DryRun& run, scene::Scene alone, const scene::Motion& motion) {
    std::set<double> times;
    add_times(times, motion);
    for (double time : times) {
        // The end of a loop is its start again, but is drawn on the way there.
        time = time == motion.loop_seconds && time > 0 ? std::nextafter(time, 0) : time;
        try {
            run.set_scene(alone, time);
        } catch (const scene::Error& error) {
            throw scene::Error(error.location(), "at time " + scene::toml_numbers({&time, 1}) +
                                                     ", " + error.message());
        }
    }
}

bool has_keyframes(const scene::Motion& motion) {
    return !motion.tracks.empty() || !motion.value_tracks.empty();
}

void check_moment(DryRun& run, const scene::Scene& scene, double time) {
    scene::Scene first{.path = scene.path,
                       .camera = scene.camera,
                       .background = scene.background,
                       .fog = scene.fog,
                       .lights = scene.lights,
                       .volumes = scene.volumes,
                       .globals = scene.globals,
                       .globals_source = scene.globals_source,
                       .render = scene.render};
    first.background.panorama.reset(); // Its light would be worked out from its texels.
    run.set_scene(first, time);
    run.plan_frame(first, time);
}

void check_all_times(DryRun& run, const scene::Scene& scene) {
    check_moment(run, scene, 0);

    if (has_keyframes(scene.camera.motion)) {
        check_keyframes(run, {.path = scene.path, .camera = scene.camera}, scene.camera.motion);
    }
    if (has_keyframes(scene.fog.motion)) {
        check_keyframes(run, {.path = scene.path, .fog = scene.fog}, scene.fog.motion);
    }
    for (const scene::Light& light : scene.lights) {
        if (has_keyframes(light.motion)) {
            check_keyframes(run, {.path = scene.path, .lights = {light}}, light.motion);
        }
    }
    for (const scene::Volume& volume : scene.volumes) {
        if (scene.fog.enabled && (has_keyframes(volume.motion) || volume.vdb)) {
            scene::Scene alone{.path = scene.path, .volumes = {volume}};
            // No file is then read, and the material is checked where a shader would take anything.
            alone.volumes.front().vdb.reset();
            run.set_scene(alone, 0);
            check_keyframes(run, std::move(alone), volume.motion);
        }
    }
}

// It tries time 0, the first few keyframes, and the moments between them.
bool can_ever_be_drawn(DryRun& run, const scene::Scene& scene) {
    std::set<double> times{0};
    add_times(times, scene.camera.motion);
    add_times(times, scene.fog.motion);
    for (const scene::Light& light : scene.lights) {
        add_times(times, light.motion);
    }
    for (const scene::Volume& volume : scene.volumes) {
        add_times(times, volume.motion);
    }
    constexpr std::size_t most_keyframes = 8;
    std::vector<double> trials{0};
    for (auto time = times.upper_bound(0);
         time != times.end() && trials.size() < 2 * most_keyframes; ++time) {
        trials.insert(trials.end(), {(trials.back() + *time) / 2, *time});
    }
    return std::ranges::any_of(trials, [&](double time) {
        try {
            check_moment(run, scene, time);
            return true;
        } catch (const scene::Error&) {
            return false;
        }
    });
}

} // namespace

std::string check_scene_opens(const scene::Scene& scene, const ShaderPack& pack) {
    check_counts(scene, pack);
    DryRun run(scene, pack);
    try {
        check_all_times(run, scene);
        return {};
    } catch (const scene::Error& error) {
        if (!can_ever_be_drawn(run, scene)) {
            throw;
        }
        return scene::Error(error.location(), "warning: " + error.message()).what() +
               std::string("\n");
    }
}

void check_scene(const scene::Scene& scene, const ShaderPack& pack) {
    check_counts(scene, pack);
    DryRun run(scene, pack);
    check_all_times(run, scene);
}

} // namespace brume::stage

// A planner and a view with no device behind them. Images are made-up handles.
#pragma once

#include <brume/plan.h>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/mat4x4.hpp>
#include <gmock/gmock.h>

#include <cstring>
#include <memory>
#include <span>

namespace brume::planner_test {

inline constexpr std::uint32_t every_feature = 2 * BRUME_FEATURE_AREA_LIGHTS - 1;
inline constexpr brume_image depth_image = 101;
inline constexpr brume_image target_image = 102;
inline constexpr brume_image source_image = 103;
inline constexpr brume_image shadow_image = 104;

inline void must(brume_result result, const brume_error& error) {
    if (result != BRUME_SUCCESS) {
        throw std::runtime_error(error.message);
    }
}

struct Planned {
    explicit Planned(std::uint32_t features = brume_default_planner_desc().features,
                     const brume_caps* caps = nullptr) {
        brume_planner_desc desc = brume_default_planner_desc();
        desc.features = features;
        desc.caps = caps;
        brume_planner* made = nullptr;
        must(brume_create_planner(&desc, &made, &error), error);
        planner.reset(made);

        fog.density = 0.05F;
        view_desc.max_extent = {640, 360};
        const glm::mat4 lens = glm::perspectiveRH_ZO(1.0F, 16.0F / 9, 0.1F, 100.0F);
        std::memcpy(frame.camera.clip_from_view, &lens, sizeof lens);
        frame.depth.view = depth_image;
        frame.target = target_image;
        frame.source = source_image;
    }

    void add_sun() {
        map.view = shadow_image;
        map.extent = {256, 256};
        const glm::mat4 box = glm::orthoRH_ZO(-50.0F, 50.0F, -50.0F, 50.0F, -50.0F, 50.0F);
        std::memcpy(map.clip_from_world, &box, sizeof box);
        brume_light& sun = lights.emplace_back(brume_default_light());
        sun.direction[2] = -1;
        sun.shadow_maps = &map;
        sun.shadow_map_count = 1;
    }

    // On the camera's axis, which is -Z.
    void add_lamp(float z) {
        brume_light& lamp = lights.emplace_back(brume_default_light());
        lamp.type = BRUME_LIGHT_POINT;
        lamp.position[2] = z;
    }
    void add_volume(float z) {
        volumes.emplace_back(brume_default_volume()).world_from_local[14] = z;
    }

    void make_view() {
        brume_planner_view* made = nullptr;
        must(brume_create_planner_view(planner.get(), &view_desc, &made, &error), error);
        view.reset(made);
    }

    const brume_plan& plan() {
        if (view == nullptr) {
            make_view();
        }
        brume_scene scene = brume_default_scene();
        scene.fog = &fog;
        scene.lights = lights.data();
        scene.light_count = static_cast<std::uint32_t>(lights.size());
        scene.volumes = volumes.data();
        scene.volume_count = static_cast<std::uint32_t>(volumes.size());
        must(brume_set_planner_scene(planner.get(), &scene, &error), error);
        const brume_plan* made = nullptr;
        must(brume_plan_frame(view.get(), &frame, &made, &error), error);
        return *made;
    }

    brume_error error{};
    brume_fog fog = brume_default_fog();
    brume_shadow_map map = brume_default_shadow_map();
    std::vector<brume_light> lights;
    std::vector<brume_volume> volumes;
    brume_view_desc view_desc = brume_default_view_desc();
    brume_frame frame = brume_default_frame();
    std::unique_ptr<brume_planner, void (*)(brume_planner*)> planner{nullptr,
                                                                     brume_destroy_planner};
    std::unique_ptr<brume_planner_view, void (*)(brume_planner_view*)> view{
        nullptr, brume_destroy_planner_view};
};

inline std::span<brume_kernel* const> items(brume_kernel_list list) {
    return {list.kernels, list.count};
}

inline std::span<const brume_dispatch> dispatches_of(const brume_plan& plan) {
    return {plan.dispatches, plan.dispatch_count};
}

inline std::vector<std::string> slot_names(const brume_kernel& kernel) {
    std::vector<std::string> names;
    for (const brume_slot& slot : std::span(kernel.slots, kernel.slot_count)) {
        names.emplace_back(slot.name);
    }
    return names;
}

// What `work` throws.
inline std::string refusal_of(const auto& work) {
    try {
        work();
    } catch (const std::runtime_error& refusal) {
        return refusal.what();
    }
    return "no refusal";
}

} // namespace brume::planner_test

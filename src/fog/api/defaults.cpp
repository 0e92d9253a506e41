#include "common/refusal.hpp"

#include <brume/plan.h>

#include <limits>
#include <numbers>

#define BRUME_IDENTITY {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}

using brume::fill_sized;

void brume_init_fog(brume_fog* fog, size_t size) {
    fill_sized(fog, size,
               {.albedo = {1, 1, 1},
                .anisotropy = 0.2F,
                .up = {0, 1, 0},
                .max_distance = 64,
                .extinction_scale = 1,
                .sky_affect = 1,
                .world_from_ambient = BRUME_IDENTITY,
                .ambient_intensity = 1,
                .extinction_tint = {1, 1, 1},
                .haze_color = {1, 1, 1},
                .sky_middle = {0, 0, -1},
                .sky_intensity = 1});
}

void brume_init_shadow_map(brume_shadow_map* map, size_t size) {
    fill_sized(map, size,
               {.view_type = BRUME_IMAGE_2D,
                .layout = BRUME_LAYOUT_SAMPLED,
                .format = BRUME_FORMAT_D32F,
                .depth_scale = 1,
                .empty_value = 1,
                .max_view_depth = std::numeric_limits<float>::infinity()});
}

void brume_init_light(brume_light* light, size_t size) {
    fill_sized(light, size,
               {.direction = {0, -1, 0},
                .color = {1, 1, 1},
                .intensity = 1,
                .range = 10,
                .radius = 0.1F,
                .decay = 2,
                .outer_angle = std::numbers::pi_v<float> / 4,
                .cone_falloff = 1,
                .shadow_strength = 1,
                .cookie_up = {0, 1, 0},
                .cookie_size = 10,
                .area_size = {1, 1}});
}

void brume_init_volume(brume_volume* volume, size_t size) {
    fill_sized(volume, size,
               {.world_from_local = BRUME_IDENTITY,
                .size = {2, 2, 2},
                .density = 1,
                .albedo = {1, 1, 1},
                .edge_fade = 0.1F,
                .shader = BRUME_BUILT_IN_MATERIAL});
}

void brume_init_scene(brume_scene* scene, size_t size) {
    fill_sized(scene, size, {});
}

void brume_init_caps(brume_caps* caps, size_t size) {
    fill_sized(caps, size,
               {.max_image_side_2d = 8192,
                .max_image_side_3d = 2048,
                .max_group_threads = 256,
                .max_buffer_bytes = std::uint64_t{128} << 20,
                .max_shared_bytes = 16384,
                .max_storage_buffers = 8,
                .max_sampled_images = 16,
                .max_storage_images = 4,
                .max_samplers = 16});
}

void brume_init_planner_desc(brume_planner_desc* desc, size_t size) {
    fill_sized(desc, size,
               {.features = BRUME_FEATURE_FROXEL | BRUME_FEATURE_MARCH | BRUME_FEATURE_LAMPS |
                            BRUME_FEATURE_VOLUMES | BRUME_FEATURE_COLOR_SHADOW_MAPS |
                            BRUME_FEATURE_LEAN_KERNELS,
                .tables = {.depth_2d = 4,
                           .depth_array = 1,
                           .color_2d = 1,
                           .cookie = 2,
                           .texture_2d = 2,
                           .texture_3d = 2,
                           .texture_array = 1,
                           .texture_cube = 1}});
}

void brume_init_view_desc(brume_view_desc* desc, size_t size) {
    fill_sized(desc, size,
               {.quality = BRUME_QUALITY_MEDIUM,
                .target_format = BRUME_FORMAT_RGBA16F,
                .depth_samples = 1,
                .refine = 1});
}

void brume_init_frame(brume_frame* frame, size_t size) {
    constexpr std::uint32_t all_commands = 0x10000; // As Vulkan numbers its stages.
    fill_sized(frame, size,
               {.camera = {.view_from_world = BRUME_IDENTITY},
                .depth = {.layout = BRUME_LAYOUT_SAMPLED, .metres_per_unit = 1},
                .pre_exposure = 1,
                .inspect_distance = 10,
                .reader_stages = all_commands});
}

#include <brume/brume.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numbers>

#define BRUME_IDENTITY {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}

namespace {

// The host's struct may be an older, shorter one or a newer, longer one. Only its size tells, so a
// new member must start at or past the old size, never in the padding at the old end.
template <typename T>
void fill(T* target, std::size_t size, T defaults) {
    defaults.struct_size = static_cast<std::uint32_t>(size);
    std::memset(target, 0, size);
    std::memcpy(target, &defaults, std::min(size, sizeof defaults));
}

} // namespace

void brume_init_fog(brume_fog* fog, size_t size) {
    fill(fog, size,
         {.albedo = {1, 1, 1},
          .anisotropy = 0.2F,
          .up = {0, 1, 0},
          .max_distance = 64,
          .extinction_scale = 1,
          .sky_affect = 1,
          .world_from_ambient = BRUME_IDENTITY,
          .ambient_intensity = 1});
}

void brume_init_shadow_map(brume_shadow_map* map, size_t size) {
    fill(map, size,
         {.view_type = VK_IMAGE_VIEW_TYPE_2D,
          .layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
          .format = VK_FORMAT_D32_SFLOAT,
          .depth_scale = 1,
          .empty_value = 1,
          .max_view_depth = std::numeric_limits<float>::infinity()});
}

void brume_init_light(brume_light* light, size_t size) {
    fill(light, size,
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
          .cookie_size = 10});
}

void brume_init_volume(brume_volume* volume, size_t size) {
    fill(volume, size,
         {.world_from_local = BRUME_IDENTITY,
          .size = {2, 2, 2},
          .density = 1,
          .albedo = {1, 1, 1},
          .edge_fade = 0.1F,
          .shader = BRUME_BUILT_IN_MATERIAL});
}

void brume_init_scene(brume_scene* scene, size_t size) {
    fill(scene, size, {});
}

void brume_init_requirements(brume_requirements* requirements, size_t size) {
    fill(requirements, size,
         {.api_version = VK_API_VERSION_1_2,
          .queue_flags = VK_QUEUE_COMPUTE_BIT,
          .subgroup_operations = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_QUAD_BIT});
}

void brume_init_context_desc(brume_context_desc* desc, size_t size) {
    fill(desc, size,
         {.frames_in_flight = 2,
          .features = BRUME_FEATURE_FROXEL | BRUME_FEATURE_MARCH | BRUME_FEATURE_LAMPS |
                      BRUME_FEATURE_VOLUMES | BRUME_FEATURE_COLOR_SHADOW_MAPS,
          .image_slots = {.shadow_2d = 8,
                          .shadow_2d_array = 2,
                          .texture_2d = 4,
                          .texture_3d = 4,
                          .texture_2d_array = 1,
                          .texture_cube = 1}});
}

void brume_init_pack_desc(brume_pack_desc* desc, size_t size) {
    fill(desc, size, {});
}

void brume_init_view_desc(brume_view_desc* desc, size_t size) {
    fill(desc, size,
         {.quality = BRUME_QUALITY_MEDIUM,
          .target_format = VK_FORMAT_R16G16B16A16_SFLOAT,
          .depth_samples = VK_SAMPLE_COUNT_1_BIT});
}

void brume_init_frame(brume_frame* frame, size_t size) {
    fill(frame, size,
         {.camera = {.view_from_world = BRUME_IDENTITY},
          .depth = {.layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, .metres_per_unit = 1},
          .pre_exposure = 1,
          .inspect_distance = 10});
}

void brume_init_view_stats(brume_view_stats* stats, size_t size) {
    fill(stats, size, {});
}

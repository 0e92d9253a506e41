// The table of bindings, as C++.
#pragma once

#include <brume/plan.h>

#include <array>
#include <cstdint>

namespace brume::fog {

// A table of images goes by its first slot.
enum class Binding : std::uint8_t {
#define BRUME_IN_KERNEL
#define BRUME_ROW(number, name, ...) name = number,
#define BRUME_UNIFORM_BUFFER BRUME_ROW
#define BRUME_UPLOADED_BUFFER BRUME_ROW
#define BRUME_WORKING_BUFFER BRUME_ROW
#define BRUME_COMPARE_SAMPLER(number, name) name = number,
#define BRUME_SAMPLER BRUME_ROW
#define BRUME_IMAGE BRUME_ROW
#define BRUME_IMAGE_TABLE BRUME_ROW
#define BRUME_STORAGE_IMAGE BRUME_ROW
#include <brume/shaders/binding_table.glsl>
#undef BRUME_IN_KERNEL
#undef BRUME_ROW
#undef BRUME_UNIFORM_BUFFER
#undef BRUME_UPLOADED_BUFFER
#undef BRUME_WORKING_BUFFER
#undef BRUME_COMPARE_SAMPLER
#undef BRUME_SAMPLER
#undef BRUME_IMAGE
#undef BRUME_IMAGE_TABLE
#undef BRUME_STORAGE_IMAGE
};

inline constexpr std::uint32_t binding_count = 149;
// The table leaves this number free, for a kernel's constants where they cannot be pushed.
inline constexpr std::uint32_t constants_binding = 22;

// By number. One that the table does not have has no name.
using SlotTable = std::array<brume_slot, binding_count>;

const SlotTable& all_slots();
const SlotTable& lookup_slots();

// The tables of the host's images, in the order of brume_table_sizes and of the kernels' options.
enum class Table : std::uint8_t {
    depth_2d,
    depth_array,
    color_2d,
    color_array,
    cookie,
    texture_2d,
    texture_3d,
    texture_array,
    texture_cube
};

struct TableInfo {
    Binding first;
    std::uint32_t brume_table_sizes::* size;
    std::uint32_t features; // It has slots only with one of these.
    const char* name;
    const char* name_for_vulkan; // In brume_image_slots.

    [[nodiscard]] std::uint32_t most_slots() const;
};

inline constexpr std::uint32_t any_feature = ~0U;
inline constexpr std::uint32_t most_table_slots = 24;
inline constexpr std::array<TableInfo, 9> table_infos = {{
    {Binding::brume_depth_2d_, &brume_table_sizes::depth_2d, any_feature, "depth_2d", "shadow_2d"},
    {Binding::brume_depth_array_, &brume_table_sizes::depth_array, any_feature, "depth_array",
     "shadow_2d_array"},
    {Binding::brume_color_2d_, &brume_table_sizes::color_2d, BRUME_FEATURE_COLOR_SHADOW_MAPS,
     "color_2d", "shadow_2d"},
    {Binding::brume_color_array_, &brume_table_sizes::color_array, BRUME_FEATURE_COLOR_SHADOW_MAPS,
     "color_array", "shadow_2d_array"},
    {Binding::brume_cookie_, &brume_table_sizes::cookie,
     BRUME_FEATURE_COOKIES | BRUME_FEATURE_DISTANCE, "cookie", "shadow_2d"},
    {Binding::brume_texture_2d_, &brume_table_sizes::texture_2d, BRUME_FEATURE_VOLUMES,
     "texture_2d", "texture_2d"},
    {Binding::brume_texture_3d_, &brume_table_sizes::texture_3d,
     BRUME_FEATURE_VOLUMES | BRUME_FEATURE_SHAPED_AMBIENT, "texture_3d", "texture_3d"},
    {Binding::brume_texture_array_, &brume_table_sizes::texture_array, BRUME_FEATURE_VOLUMES,
     "texture_array", "texture_2d_array"},
    {Binding::brume_texture_cube_, &brume_table_sizes::texture_cube, BRUME_FEATURE_VOLUMES,
     "texture_cube", "texture_cube"},
}};

} // namespace brume::fog

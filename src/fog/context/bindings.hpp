// The descriptor sets that the kernels declare, and what fills the slots that a scene does not.
#pragma once

#include "fog/gpu_types.hpp"
#include "gpu/resources.hpp"

#include <array>
#include <vector>

namespace brume::fog {

// Set 0, which hosts bind too. See <brume/shaders/bindings.glsl>.
enum class LookupBinding : std::uint8_t {
    frame,
    lights,
    shadow_maps,
    bins,
    columns,
    grid,
    scattering,
    compare_sampler,
    nearest_sampler,
    first_table,
    cookies = 13,
    fog_maps,
    fog_map_atlas,
    clamp_sampler,
    repeat_sampler,
    core_light, // Only for brume's own kernels.
};

// Set 1.
enum class PassBinding : std::uint8_t {
    depth,
    target,
    volumes,
    band,
    uniform_words,
    texture_samplers,
    first_table,
    ray_fog_out = 10,
    ray_nearness_out,
    ray_fog,
    ray_nearness,
    history,
    depth_samples,
    resolved_depth,
    fog_map_atlas,
};

// The fixed arrays of the host's images, in the order of their bindings.
enum class Table : std::uint8_t {
    depth_2d,
    depth_array,
    color_2d,
    color_array, // Shadow maps, in set 0. Cookies go in color_2d.
    texture_2d,
    texture_3d,
    texture_array,
    texture_cube, // Textures, in set 1.
};

inline constexpr std::size_t table_count = 8;
inline constexpr std::size_t shadow_table_count = 4;
inline constexpr std::uint32_t max_table_size = 24;
// With the other bindings these come to 120 resources, and some devices allow a stage only 128.
inline constexpr std::array<std::uint32_t, table_count> table_sizes = {BRUME_SHADOW_2D_TABLE,
                                                                       BRUME_SHADOW_ARRAY_TABLE,
                                                                       BRUME_SHADOW_2D_TABLE,
                                                                       BRUME_SHADOW_ARRAY_TABLE,
                                                                       24,
                                                                       24,
                                                                       4,
                                                                       4};

struct Bindings {
    explicit Bindings(const gpu::Device& device);

    // Records their first layout transition. They are never read, so they need no contents.
    void prepare_dummies(const gpu::Device& device, VkCommandBuffer commands) const;
    [[nodiscard]] VkDescriptorImageInfo dummy(Table table) const;

    gpu::Owned<VkSampler> compare_sampler;
    std::array<gpu::Owned<VkSampler>, 8> texture_samplers; // Bits: linear, mipmaps, repeat.
    gpu::Owned<VkDescriptorSetLayout> lookup_layout;
    gpu::Owned<VkDescriptorSetLayout> pass_layout;
    std::vector<VkDescriptorSetLayoutBinding> all; // Of both sets, for sizing a pool.

private:
    gpu::Image depth_dummy_;
    gpu::Image color_dummy_;
    gpu::Image volume_dummy_;
    std::array<gpu::Owned<VkImageView>, table_count> dummy_views_;
};

} // namespace brume::fog

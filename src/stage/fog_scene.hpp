// A scene in the terms of <brume/scene.h>.
#pragma once

#include "stage/shader_pack.hpp"
#include "stage/shadow_plan.hpp"
#include "stage/textures.hpp"

#include <deque>
#include <functional>
#include <vector>

namespace brume::stage {

// Copies a glm vector or matrix into one of the C interface's arrays.
template <typename Value>
void store(std::span<float> numbers, const Value& value) {
    const auto* first = reinterpret_cast<const typename Value::value_type*>(&value);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] = static_cast<float>(first[i]);
    }
}

// libbrume's refusal, at the place where the value was written. `index` counts the scene's items.
scene::Error refusal(const scene::Scene& scene, const brume_error& error, int index);

// Whether one of the fog's keys is set now, or has keyframes that may set it.
bool can_be_set(const scene::Fog& fog, std::string_view key, bool is_set);

// Refuses the first light, volume or texture that is past libbrume's limits. libbrume would know
// only the total, and only once the textures had been made.
void check_counts(const scene::Scene& scene, const ShaderPack& pack);

// How many views of each type of texture FogScene will name. shadow_2d counts cookies.
brume_image_slots texture_slots(const scene::Scene& scene, const ShaderPack& pack);

// Where a FogScene gets its images from.
struct FogImages {
    FogImages(Textures& textures);
    // With no GPU: views that only tell the textures apart, for a scene that will not be drawn.
    explicit FogImages(SkyLight& sky);

    std::function<VkImageView(const scene::TexturePtr&, bool srgb)> view;
    SkyLight& sky_light;
    std::uint32_t max_side_3d = UINT32_MAX;
};

// Owns all that its brume_scene points to, but for the names and numbers of the scene's uniforms.
class FogScene {
public:
    // Positions are measured from `origin`.
    FogScene(const scene::Scene& scene, double time, const scene::Pose& pose,
             const glm::dvec3& origin, const ShaderPack& pack, const FogImages& textures);
    FogScene(const FogScene&) = delete;
    FogScene& operator=(const FogScene&) = delete;
    ~FogScene() = default;

    // `layers` holds the plan's maps, in depth_layout.
    void add_shadows(const ShadowPlan& plan, const gpu::Image& layers);

    [[nodiscard]] const brume_scene& get() const { return desc_; }

    // Throws the refusal as a scene::Error at the place where the value was written.
    [[noreturn]] void blame(const scene::Scene& scene, const brume_error& error) const;

private:
    using Shaders = std::span<const brume_shader_info* const>;

    void add_lights(const scene::Scene& scene, const scene::Pose& pose, const glm::dvec3& origin,
                    const FogImages& textures);
    void add_volumes(const scene::Scene& scene, double time, const scene::Pose& pose,
                     const glm::dvec3& origin, Shaders shaders, const FogImages& textures);
    const brume_uniform_value* add_uniforms(const std::vector<scene::Uniform>& uniforms,
                                            Shaders shaders, const FogImages& textures);

    brume_fog fog_;
    brume_scene desc_;
    std::vector<brume_light> lights_;
    std::vector<float> shadow_distances_; // Parallel to `lights_`.
    std::vector<brume_shadow_map> shadow_maps_;
    std::vector<brume_volume> volumes_;
    std::vector<int> volume_indices_; // In the scene, whose hidden volumes are left out.
    std::deque<scene::Volume> vdb_boxes_;
    std::deque<std::vector<brume_uniform_value>> uniforms_;
    std::deque<std::vector<brume_texture>> textures_;
};

} // namespace brume::stage

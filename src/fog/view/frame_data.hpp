// Everything that one view's kernels read in one frame, worked out on the CPU.
#pragma once

#include "fog/view/fog_maps.hpp"
#include "fog/view/settings.hpp"

namespace brume::fog {

// A dispatch that evaluates the medium, and its push constants.
struct TilePass {
    glsl::Pass constants{};
    glm::uvec2 tiles{};
    std::uint32_t most_candidates = 0; // In any one bin.
};

// Reused from frame to frame, so that a steady scene allocates nothing.
class FrameData {
public:
    // Throws a refusal if `given` is wrong.
    void build(const Scene& scene, const Settings& settings, const brume_frame& given);

    [[nodiscard]] glm::uvec2 size() const { return frame.last_pixel + 1; }
    [[nodiscard]] const glm::dvec3& eye() const { return eye_; }
    // Appends one of the scene's volumes, and returns its index.
    std::uint32_t add_volume(const Scene& scene, const Volume& source);

    glsl::BrumeFrame frame{};
    glm::dvec3 eye_in_world{};
    // Only what is in view or shades it, relative to the camera.
    std::vector<glsl::BrumeLight> lights;
    std::vector<glsl::BrumeShadowMap> shadow_maps;
    std::vector<glsl::Volume> volumes;
    std::vector<std::uint32_t> uniform_words;
    std::vector<std::uint32_t> bins;
    std::vector<glsl::BrumeCookie> cookies; // All of the scene's.
    FogMaps fog_maps;
    bool has_shaders = false;
    TilePass grid_pass;  // Its constants serve the composite too.
    TilePass pixel_pass; // March, reference or inspect.

private:
    void describe_fog(const Scene& scene, const Settings& settings, const brume_frame& given);
    // Pre-exposes a light, and appends its maps.
    template <typename Light>
    Light with_shadow_maps(const Scene& scene, Light light);
    void gather_lights(const Scene& scene, const Frustum& frustum, glm::vec2 core_cells);
    void describe_light(const Scene& scene);
    void gather_volumes(const Scene& scene, const Frustum& frustum);
    TilePass bin_for_tiles(glm::uvec2 tiles, glm::vec2 tile_pixels, glm::vec2 overhang_pixels);
    void plan_grid(const Settings& settings);
    [[nodiscard]] std::uint32_t reference_steps(const Preset& preset) const;
    void plan_pixels(const Settings& settings, const brume_frame& given);

    glm::dvec3 eye_{}; // In the host's coordinates.
    std::vector<Placed> placed_lamps_;
    std::vector<Placed> placed_cores_;
    std::vector<Placed> placed_volumes_;
};

} // namespace brume::fog

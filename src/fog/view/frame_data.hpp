// Everything that one view's kernels read in one frame, worked out on the CPU.
#pragma once

#include "fog/view/bins.hpp"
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

    glsl::BrumeFrame frame{};
    glm::dvec3 eye_in_world{};
    // Only what is in view, relative to the camera.
    std::vector<glsl::BrumeLight> lights;
    std::vector<glsl::BrumeShadowMap> shadow_maps;
    std::vector<glsl::Volume> volumes;
    std::vector<std::uint32_t> uniform_words;
    std::vector<std::uint32_t> bins;
    bool has_shaders = false;
    TilePass grid_pass;  // Its constants serve the composite too.
    TilePass pixel_pass; // March, reference or inspect.

private:
    void describe_fog(const Scene& scene, const Settings& settings, const brume_frame& given);
    // Pre-exposes a light, and appends its maps.
    template <typename Light>
    Light with_shadow_maps(const Scene& scene, Light light);
    void gather_lights(const Scene& scene, const Frustum& frustum, glm::vec2 core_cells);
    void gather_volumes(const Scene& scene, const Frustum& frustum);
    TilePass bin_for_tiles(glm::uvec2 tiles, glm::vec2 tile_pixels, float overhang_pixels);
    void plan_grid(const Settings& settings, const brume_frame& given);
    void plan_pixels(const Settings& settings, const brume_frame& given);

    glm::dvec3 eye_{}; // In the host's coordinates.
    std::vector<Placed> placed_lamps_;
    std::vector<Placed> placed_cores_;
    std::vector<Placed> placed_volumes_;
};

} // namespace brume::fog

// Which shadow maps a frame needs, what each sees, and where it lies in the one array image that
// holds them all. Arithmetic only.
#pragma once

#include "scene/data/pose.hpp"
#include "stage/view.hpp"

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace brume::stage {

// A cascade fills a layer, and a lamp's map takes up to a quarter of one.
inline constexpr std::uint32_t default_shadow_texels = 2048;
inline constexpr std::uint32_t max_lamp_layers = 16; // More lamps than fit get smaller maps.

struct ShadowMap {

    glm::dmat4 clip_from_world{1}; // Reversed depth.
    std::uint32_t layer = 0;
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t texels = 0; // Along each side.
    double texel_metres = 0;  // For a lamp, one metre in front of it.
    std::uint32_t caster_layers = UINT32_MAX;
    bool is_cascade = false;
    bool surfaces_only = false; // A cascade beyond the fog.
    double max_view_depth = std::numeric_limits<double>::infinity();
};

struct ShadowPlan {
    struct Run {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    [[nodiscard]] std::span<const ShadowMap> maps_of(std::size_t light) const {
        return std::span(maps).subspan(runs[light].first, runs[light].count);
    }

    std::vector<ShadowMap> maps;
    std::vector<Run> runs; // Parallel to the scene's lights.
    std::uint32_t layer_count = 0;
    std::uint32_t layer_texels = 0;
    bool has_shadowed_lamps = false; // In view or not.
};

// Every point of the view that a caster can shade falls in a map: out to fog.max_distance along the
// ray, and out to the view depth `lit_depth` for surfaces. A light that libbrume will refuse gets
// no maps. `layer_texels` is a power of two from 512 up.
ShadowPlan plan_shadows(const scene::Scene& scene, const scene::Pose& pose, const View& view,
                        std::span<const Box> casters, double lit_depth,
                        std::uint32_t layer_texels = default_shadow_texels);

} // namespace brume::stage

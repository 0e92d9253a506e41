// One frame's surfaces and their lights, as the records that the shaders read. Arithmetic only.
#pragma once

#include "stage/shaders/records.h"
#include "stage/shadow_plan.hpp"

#include <vector>

namespace brume::stage {

// Instances that one draw call can cover.
struct Batch {
    const scene::Part* part; // The first of them: its geometry, texture and alpha mode are theirs.
    bool detailed;           // It needs more than its material's one colour.
    std::uint32_t first;
    std::uint32_t count;
    bool has_open_backs = false; // Some of them let light through from behind.

    [[nodiscard]] bool is_blended() const {
        return part->material.alpha_mode == scene::AlphaMode::blend;
    }
};

struct Placement {
    Box bounds;
    std::uint32_t batch;
    bool visible;           // It is in the camera's view.
    std::uint32_t casts_on; // Its mesh's layers, or 0 if it casts no shadow.
};

// It points into the scene that it was made from.
struct DrawList {
    DrawList(const scene::Scene& scene, const scene::Pose& pose, const View& view,
             float pre_exposure, std::uint32_t shadow_texels);

    std::vector<Batch> batches;        // Blended ones last, each of one instance, from far to near.
    std::vector<Placement> placements; // Parallel to `instances`.
    std::vector<records::Instance> instances;

    ShadowPlan shadows;
    std::vector<records::ShadowMap> shadow_maps;
    std::vector<records::Light> lights; // Those that reach a lit surface in view; suns first.
    std::uint32_t sun_count = 0;
    std::vector<std::uint32_t> light_indices;

private:
    // Returns the view depth of the farthest lit surface, or 0 if there is none.
    double add_parts(const scene::Scene& scene, const scene::Pose& pose, const View& view,
                     float pre_exposure);
    void add_lights(const scene::Scene& scene, const scene::Pose& pose, const View& view,
                    float pre_exposure);
    void light_blended_parts();
};

} // namespace brume::stage

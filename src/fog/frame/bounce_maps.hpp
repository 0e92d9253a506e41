// Finds the boxes in which light is diffused: one for the global fog, and one for each cluster of
// volumes. A cluster's box follows its volumes and not the camera, so its light does not swim.
#pragma once

#include "fog/frame/frame_data.hpp"

#include <glm/mat3x3.hpp>

namespace brume::fog {

struct BounceBox {
    [[nodiscard]] double distance_to(const glm::dvec3& point) const;
    // With no lists, and no place in the atlas.
    [[nodiscard]] glsl::BrumeFogMap as_map() const;

    glm::dmat3 axes{1}; // At right angles.
    glm::dvec3 low{0};  // Along those, from the camera.
    glm::dvec3 high{0};
    bool is_global = false;
};

class BounceBoxes {
public:
    void plan(const Scene& scene, const FrameData& data);
    // Appends to the frame's words the lamps that light a box most, and returns how many.
    std::uint32_t list_lamps(const BounceBox& box, FrameData& data);

    std::vector<BounceBox> boxes;             // Each is thinnest along its last axis.
    std::vector<std::uint16_t> box_of_volume; // By the scene's index; MOST_BOUNCE_MAPS for none.

private:
    std::uint16_t join(const glsl::Volume& volume, const glm::dvec3& center);

    std::vector<std::pair<float, std::uint32_t>> ranked_;
};

} // namespace brume::fog

// Lays out a frame's fog maps, which hold how much of each light the volumes let through.
//
// A sun has boxes nested about the camera. Their texels are fixed in the world, so moving or
// turning the camera changes which are filled and not what they hold. A lamp has a table by
// direction and distance. Light that has bounced has boxes
// about the fog that it is in. All are blocks of one 3D image.
#pragma once

#include "fog/frame/bounce_maps.hpp"

namespace brume::fog {

class FogMaps {
public:
    // Maps that one dispatch fills.
    struct Batch {
        std::uint32_t first = 0;
        glm::uvec3 groups{0};
    };

    // Gives `data`'s lights their maps, and adds to it the volumes and lists that those need.
    void plan(const Scene& scene, const Settings& settings, FrameData& data);

    [[nodiscard]] std::uint32_t bounce_map_count() const { return batches[2].groups.z; }

    std::array<Batch, 3> batches; // The suns', the lamps' and those of bounced light.
    glm::uvec3 atlas_size{0};     // It only grows.

private:
    void plan_sun(const Scene& scene, glsl::BrumeSun& sun, FrameData& data);
    void plan_lamps(const Scene& scene, FrameData& data);
    void plan_bounces(const Scene& scene, FrameData& data);
    template <typename Touches>
    void list_volumes(const Scene& scene, FrameData& data, glsl::BrumeFogMap& map,
                      const Touches& touches);
    void place_in_atlas(std::span<glsl::BrumeFogMap> maps, std::uint32_t max_side);

    std::uint32_t side_ = 0; // The most texels across a sun's map.
    std::uint32_t max_steps_ = 0;
    std::vector<std::uint32_t> listed_;
    std::vector<std::uint32_t> volume_indices_; // By the scene's index, in the frame's list.
    std::vector<double> edges_;
    BounceBoxes boxes_;
};

} // namespace brume::fog

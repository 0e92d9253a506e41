// Depth for the pixels that have none, from their neighbours and guided by colour.
#pragma once

#include "apply/depth/sky.hpp"

#include <array>

namespace brume::apply {

// It keeps its memory from one picture to the next.
class HoleFiller {
public:
    // Replaces every missing_depth with metres or sky_depth, and changes no other pixel.
    // `missing_share` is of the depth as it was stored.
    void fill(const Guide& guide, std::span<float> depth, double missing_share);

private:
    enum Side : std::uint8_t { left, above, right, below };

    struct Pixel {
        float nearness; // 1 / depth, which is linear across a plane.
        // The cost of the path to a measured pixel; later, the share taken from the next pixel.
        float link;
    };
    struct Hole {
        std::uint32_t pixel;               // Into pixels_.
        std::array<std::uint8_t, 4> edges; // By Side: the contrast with that neighbour.
        float anchor;                      // How firmly smoothing holds it to its first guess.
    };

    void find_holes(const Guide& guide, std::span<const float> depth);
    void add_hole(const Guide& guide, std::span<const float> depth, std::size_t x, std::size_t y);
    template <typename Holes, typename Visit>
    void sweep(Holes&& holes, const Visit& visit);
    void take_nearest(const Hole& hole, Side across, Side along);
    void prepare_smoothing();
    void smooth(Side before, Side after);

    std::array<std::ptrdiff_t, 4> steps_{}; // By Side.
    std::vector<Pixel> pixels_;             // With a spare row above and below.
    std::vector<Hole> holes_;               // In reading order.
};

} // namespace brume::apply

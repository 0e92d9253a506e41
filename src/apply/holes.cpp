// Each hole first takes the depth of the measured pixel that is nearest by a path on which crossing
// an edge of the picture is dear. That keeps silhouettes but leaves terraces, which a weighted
// least-squares fit along rows and then columns turns into slopes: Min et al., "Fast global image
// smoothing based on weighted least squares", 2014. The time is in proportion to the holes.
#include "apply/holes.hpp"

#include <cmath>

namespace brume::apply {
namespace {

constexpr std::uint8_t wall = 255; // An edge that nothing crosses: the frame, or the sky.
constexpr float unreached = std::numeric_limits<float>::max();
constexpr float longest_smoothing_pixels = 64;

// By an edge's contrast.
struct EdgeTables {
    EdgeTables() {
        constexpr float noise_levels = 4;
        constexpr float pixels_per_level = 2;
        constexpr float soft_edge_levels = 24;
        for (std::size_t i = 0; i < wall; ++i) {
            const auto levels = static_cast<float>(i);
            // Linear, so that a blurred edge costs about as much as a sharp one.
            costs[i] = 1 + pixels_per_level * std::max(levels - noise_levels, 0.0F);
            // Cut off, since denormal numbers are slow.
            const float hardness = levels / soft_edge_levels;
            weights[i] = hardness < 4 ? std::exp(-hardness * hardness) : 0;
        }
    }

    std::array<float, 256> costs{};
    std::array<float, 256> weights{};
};

const EdgeTables edge_tables;

} // namespace

void HoleFiller::find_holes(const Guide& guide, std::span<const float> depth) {
    const auto width = static_cast<std::ptrdiff_t>(guide.width);
    steps_ = {-1, -width, 1, width};
    pixels_.resize(depth.size());
    holes_.clear();
    for (std::size_t y = 0, i = 0; y < guide.height; ++y) {
        for (std::size_t x = 0; x < guide.width; ++x, ++i) {
            if (!std::isnan(depth[i])) {
                pixels_[i] = {std::min(1 / depth[i], 1e9F), 0};
                continue;
            }
            pixels_[i] = {0, unreached};
            const glm::ivec3 color = guide[i];
            const auto edge = [&](Side side, bool is_inside) {
                const std::size_t other = i + steps_[side];
                return is_inside && depth[other] != guessed_sky_depth
                           ? static_cast<std::uint8_t>(
                                 std::min(contrast(color, guide[other]), wall - 1))
                           : wall;
            };
            holes_.push_back(
                {static_cast<std::uint32_t>(i),
                 {edge(left, x > 0), edge(above, y > 0), edge(right, x + 1 < guide.width),
                  edge(below, y + 1 < guide.height)}});
        }
    }
}

inline void HoleFiller::take_nearer(const Hole& hole, Side side) {
    if (hole.edges[side] != wall) {
        const Pixel& other = pixels_[hole.pixel + steps_[side]];
        const Pixel through{other.nearness, other.link + edge_tables.costs[hole.edges[side]]};
        Pixel& pixel = pixels_[hole.pixel];
        pixel = through.link < pixel.link ? through : pixel;
    }
}

void HoleFiller::prepare_smoothing() {
    for (Hole& hole : holes_) {
        const Pixel& pixel = pixels_[hole.pixel];
        const float reach = std::min(pixel.link, longest_smoothing_pixels);
        hole.anchor = 1 / (reach * reach);
        for (const Side side : {left, above, right, below}) {
            std::uint8_t& edge = hole.edges[side];
            if (edge == wall) {
                continue;
            }
            // Where the depth jumps, even a faint edge is a silhouette and not texture.
            const float other = pixels_[hole.pixel + steps_[side]].nearness;
            if (std::max(other, pixel.nearness) > 1.5F * std::min(other, pixel.nearness)) {
                edge = static_cast<std::uint8_t>(std::min<int>(6 * edge, wall));
            }
        }
    }
}

// Solves a tridiagonal system along every run of holes at once. A measured pixel has a link of 0,
// which is just how the system holds it fixed.
void HoleFiller::smooth(Side before, Side after) {
    const auto neighbour = [&](const Hole& hole, Side side) {
        return hole.edges[side] != wall ? pixels_[hole.pixel + steps_[side]] : Pixel{};
    };
    for (const Hole& hole : holes_) {
        const Pixel last = neighbour(hole, before);
        const float to_last = edge_tables.weights[hole.edges[before]];
        const float to_next = edge_tables.weights[hole.edges[after]];
        // A loose end would flatten the slope that leads up to it.
        const float anchor = std::min(to_last, to_next) < 0.01F ? 4 : hole.anchor;
        const float scale = 1 / (anchor + to_next + to_last * (1 - last.link));
        Pixel& pixel = pixels_[hole.pixel];
        pixel = {(anchor * pixel.nearness + to_last * last.nearness) * scale, to_next * scale};
    }
    for (auto hole = holes_.rbegin(); hole != holes_.rend(); ++hole) {
        Pixel& pixel = pixels_[hole->pixel];
        pixel.nearness += pixel.link * neighbour(*hole, after).nearness;
    }
}

void HoleFiller::fill(const Guide& guide, std::span<float> depth) {
    mark_sky(guide, depth);
    find_holes(guide, depth);
    // Two rounds find every path that turns back no more than twice.
    for (int round = 0; round < 2; ++round) {
        for (const Hole& hole : holes_) {
            take_nearer(hole, above);
            take_nearer(hole, left);
        }
        for (auto hole = holes_.rbegin(); hole != holes_.rend(); ++hole) {
            take_nearer(*hole, below);
            take_nearer(*hole, right);
        }
    }
    prepare_smoothing();
    smooth(left, right);
    smooth(above, below);

    // A hole that the sky surrounds was never reached, and is as far as the sky.
    for (const Hole& hole : holes_) {
        const float nearness = pixels_[hole.pixel].nearness;
        depth[hole.pixel] = nearness > 1e-9F ? 1 / nearness : sky_depth;
    }
    for (float& value : depth) {
        value = std::abs(value); // guessed_sky_depth becomes sky_depth.
    }
}

} // namespace brume::apply

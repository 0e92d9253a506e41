// Each hole first takes the depth of the measured pixel that is nearest by a path on which crossing
// an edge of the picture is dear. That keeps silhouettes but leaves terraces, which a weighted
// least-squares fit along rows and then columns turns into slopes: Min et al., "Fast global image
// smoothing based on weighted least squares", 2014. The time is in proportion to the holes.
#include "apply/depth/holes.hpp"

#include <bit>
#include <cmath>
#include <ranges>

namespace brume::apply {
namespace {

constexpr std::uint8_t wall = 255; // An edge that nothing crosses: the frame, or the sky.
constexpr float unreached = 1e30F;
constexpr float longest_smoothing_pixels = 64;

// By an edge's contrast.
struct EdgeTables {
    EdgeTables() noexcept {
        costs[wall] = unreached;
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

// Only the holes and their neighbours are given a Pixel.
void HoleFiller::add_hole(const Guide& guide, std::span<const float> depth, std::size_t x,
                          std::size_t y) {
    const std::size_t index = y * guide.width + x;
    const glm::ivec3 color = guide[index];
    const auto edge = [&](Side side, bool is_inside) {
        const std::size_t other = index + steps_[side];
        if (!is_inside || depth[other] == guessed_sky_depth) {
            return wall;
        }
        if (!std::isnan(depth[other])) {
            pixels_[other + guide.width] = {1 / std::max(depth[other], 1e-9F), 0};
        }
        return static_cast<std::uint8_t>(std::min(contrast(color, guide[other]), wall - 1));
    };
    Hole& hole = holes_.emplace_back();
    hole.pixel = static_cast<std::uint32_t>(index + guide.width);
    hole.edges[left] = edge(left, x > 0);
    hole.edges[above] = edge(above, y > 0);
    hole.edges[right] = edge(right, x + 1 < guide.width);
    hole.edges[below] = edge(below, y + 1 < guide.height);
    pixels_[hole.pixel] = {0, unreached};
}

void HoleFiller::find_holes(const Guide& guide, std::span<const float> depth) {
    const auto width = static_cast<std::ptrdiff_t>(guide.width);
    steps_ = {-1, -width, 1, width};
    pixels_.resize(depth.size() + 2 * guide.width);
    holes_.clear();
    for (std::size_t y = 0; y < guide.height; ++y) {
        const std::span<const float> row = depth.subspan(y * guide.width, guide.width);
        for (std::size_t x = 0; x < row.size(); ++x) {
            if (std::isnan(row[x])) {
                add_hole(guide, depth, x, y);
            }
        }
    }
}

// Holes lie scattered over more memory than the caches hold, so those to come are fetched early.
template <typename Holes, typename Visit>
void HoleFiller::sweep(Holes&& holes, const Visit& visit) {
    constexpr std::ptrdiff_t lookahead = 48;
    for (auto hole = holes.begin(); hole != holes.end(); ++hole) {
        if (holes.end() - hole > lookahead) {
#ifdef __GNUC__
            const Pixel* coming = &pixels_[hole[lookahead].pixel];
            __builtin_prefetch(coming + steps_[above]);
            __builtin_prefetch(coming + steps_[below]);
#endif
        }
        visit(*hole);
    }
}

inline void HoleFiller::take_nearest(const Hole& hole, Side across, Side along) {
    // As one integer, with the cost in its high half, a Pixel is chosen without a branch.
    const auto through = [&](Side side) {
        const Pixel& other = pixels_[hole.pixel + steps_[side]];
        return std::bit_cast<std::uint64_t>(
            Pixel{other.nearness, other.link + edge_tables.costs[hole.edges[side]]});
    };
    Pixel& pixel = pixels_[hole.pixel];
    pixel = std::bit_cast<Pixel>(
        std::min({std::bit_cast<std::uint64_t>(pixel), through(across), through(along)}));
}

void HoleFiller::prepare_smoothing() {
    sweep(holes_, [&](Hole& hole) {
        const Pixel& pixel = pixels_[hole.pixel];
        const float reach = std::min(pixel.link, longest_smoothing_pixels);
        hole.anchor = 1 / (reach * reach);
        for (std::size_t side = 0; side < steps_.size(); ++side) {
            // Where the depth jumps, even a faint edge is a silhouette and not texture.
            const float other = pixels_[hole.pixel + steps_[side]].nearness;
            if (std::max(other, pixel.nearness) > 1.5F * std::min(other, pixel.nearness)) {
                hole.edges[side] =
                    static_cast<std::uint8_t>(std::min<int>(6 * hole.edges[side], wall));
            }
        }
    });
}

// Solves a tridiagonal system along every run of holes at once. A measured pixel has a link of 0,
// which is just how the system holds it fixed.
void HoleFiller::smooth(Side before, Side after) {
    const auto neighbour = [&](const Hole& hole, Side side) {
        return hole.edges[side] != wall ? pixels_[hole.pixel + steps_[side]] : Pixel{};
    };
    sweep(holes_, [&](const Hole& hole) {
        const Pixel last = neighbour(hole, before);
        const float to_last = edge_tables.weights[hole.edges[before]];
        const float to_next = edge_tables.weights[hole.edges[after]];
        // A loose end would flatten the slope that leads up to it.
        const float anchor = std::min(to_last, to_next) < 0.01F ? 4 : hole.anchor;
        const float scale = 1 / (anchor + to_next + to_last * (1 - last.link));
        Pixel& pixel = pixels_[hole.pixel];
        pixel = {(anchor * pixel.nearness + to_last * last.nearness) * scale, to_next * scale};
    });
    sweep(holes_ | std::views::reverse, [&](const Hole& hole) {
        Pixel& pixel = pixels_[hole.pixel];
        pixel.nearness += pixel.link * neighbour(hole, after).nearness;
    });
}

void HoleFiller::fill(const Guide& guide, std::span<float> depth, double missing_share) {
    mark_sky(guide, depth, missing_share < 0.75);
    find_holes(guide, depth);
    // A round finds the paths that run right and down, and then left and up. That serves the gaps
    // in dense depth; the way to a sparse sample can wind more.
    const int rounds = 4 * holes_.size() > depth.size() ? 2 : 1;
    for (int round = 0; round < rounds; ++round) {
        sweep(holes_, [&](const Hole& hole) { take_nearest(hole, above, left); });
        sweep(holes_ | std::views::reverse,
              [&](const Hole& hole) { take_nearest(hole, below, right); });
    }
    prepare_smoothing();
    smooth(left, right);
    smooth(above, below);

    // A hole that the sky surrounds was never reached, and is as far as the sky.
    for (const Hole& hole : holes_) {
        const float nearness = pixels_[hole.pixel].nearness;
        depth[hole.pixel - guide.width] = nearness > 1e-9F ? 1 / nearness : sky_depth;
    }
    for (float& value : depth) {
        value = std::abs(value); // guessed_sky_depth becomes sky_depth.
    }
}

} // namespace brume::apply

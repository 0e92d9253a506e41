// Having no depth is not enough: lidar also misses whatever stands above its highest beam, and
// stereo gives the sky a few stray depths. So the picture is cut into smooth regions, and the sky
// is those that reach the top, have a sky's colour and hold far fewer depths than their share.
#include "apply/depth/sky.hpp"

#include <glm/common.hpp>
#include <glm/ext/vector_double3.hpp>

#include <cmath>
#include <utility>

namespace brume::apply {
namespace {

// In 8-bit levels.
constexpr int smooth_range = 28;    // Within a cell: room for sensor noise and soft cloud.
constexpr int same_region_step = 8; // Between neighbouring cells.
constexpr int same_sky_contrast = 20;

constexpr float near_metres = 12; // Stereo seldom gives the sky less.

struct Cell {
    glm::ivec3 color{0};
    int measured = 0;
    int near = 0; // Of those.
    bool is_smooth = false;
    bool is_open = false;  // Nothing is measured in it or above it.
    bool is_taken = false; // By a region.
    bool is_settled = false;
};

struct Region {
    std::vector<std::size_t> cells;
    glm::ivec3 color{0};
    double measured = 0;
    double near = 0;
    bool is_open = false;
};

int brightness(const glm::ivec3& color) {
    return (color.r + color.g + color.b) / 3;
}

enum class Matches : std::uint8_t { sparse, dense, doubted };

class SkyFinder {
public:
    SkyFinder(const Guide& guide, std::span<float> depth, Matches matches)
        : guide_(guide), depth_(depth), matches_(matches),
          side_(std::clamp<std::size_t>(guide.height / 96, 2, 8)),
          across_((guide.width + side_ - 1) / side_),
          cells_(across_ * ((guide.height + side_ - 1) / side_)) {
        for (std::size_t i = 0; i < cells_.size(); ++i) {
            describe(i);
            measured_per_cell_ += cells_[i].measured;
            mean_brightness_ += brightness(cells_[i].color);
        }
        measured_per_cell_ /= static_cast<double>(cells_.size());
        mean_brightness_ /= static_cast<double>(cells_.size());
    }

    void mark() {
        std::vector<glm::ivec3> sky_colors;
        // Regions begin in reading order, so those at the top are judged first.
        for (std::size_t first = 0; first < cells_.size(); ++first) {
            if (!cells_[first].is_smooth || cells_[first].is_taken) {
                continue;
            }
            const Region region = grow_region(first);
            const double share = measured_per_cell_ * static_cast<double>(region.cells.size());
            if (matches_ != Matches::doubted ? region.measured > share / 10
                                             : is_well_matched(region)) {
                for (const std::size_t cell : region.cells) {
                    cells_[cell].is_settled = true;
                }
                continue;
            }
            // With a smaller share, a region could be empty by chance.
            if (share < 8 || !(region.is_open || matches_ == Matches::doubted)) {
                continue;
            }
            // Branches and wires cut pieces off the sky. In stereo's unmatched border, anything
            // white would pass for one.
            const bool is_piece =
                region.is_open && region.measured <= share / 3 &&
                (matches_ == Matches::sparse || first % across_ >= across_ / 16) &&
                std::ranges::any_of(sky_colors, [&](const glm::ivec3& color) {
                    return contrast(color, region.color) <= same_sky_contrast;
                });
            const bool is_large_enough =
                matches_ != Matches::doubted || 200 * region.cells.size() >= cells_.size();
            const bool reaches_top =
                first < 2 * across_ && has_sky_color(region) && is_large_enough;
            if (reaches_top && !is_piece) {
                sky_colors.push_back(region.color);
            }
            for (std::size_t i = 0; (reaches_top || is_piece) && i < region.cells.size(); ++i) {
                enqueue(region.cells[i], cells_[region.cells[i]].color);
            }
        }
        spread();
    }

private:
    template <typename Visit>
    void for_pixels(std::size_t cell, std::size_t step, const Visit& visit) const {
        const std::size_t left = cell % across_ * side_;
        const std::size_t top = cell / across_ * side_;
        const std::size_t right = std::min(left + side_, guide_.width);
        const std::size_t bottom = std::min(top + side_, guide_.height);
        for (std::size_t y = top; y < bottom; y += step) {
            for (std::size_t x = left; x < right; x += step) {
                visit(y * guide_.width + x);
            }
        }
    }

    template <typename Visit>
    void for_neighbours(std::size_t cell, const Visit& visit) const {
        const std::size_t x = cell % across_;
        if (x > 0) {
            visit(cell - 1);
        }
        if (x + 1 < across_) {
            visit(cell + 1);
        }
        if (cell >= across_) {
            visit(cell - across_);
        }
        if (cell + across_ < cells_.size()) {
            visit(cell + across_);
        }
    }

    void describe(std::size_t index) {
        int measured = 0;
        int near = 0;
        for_pixels(index, 1, [&](std::size_t pixel) {
            measured += depth_[pixel] < sky_depth ? 1 : 0;
            near += depth_[pixel] < near_metres ? 1 : 0;
        });
        glm::ivec3 sum(0);
        glm::ivec3 low(255);
        glm::ivec3 high(0);
        int count = 0;
        for_pixels(index, std::max<std::size_t>((side_ - 1) / 2, 1), [&](std::size_t pixel) {
            const glm::ivec3 color = guide_[pixel];
            sum += color;
            low = glm::min(low, color);
            high = glm::max(high, color);
            ++count;
        });
        cells_[index] = {.color = sum / count,
                         .measured = measured,
                         .near = near,
                         .is_smooth = contrast(low, high) <= smooth_range,
                         .is_open =
                             measured == 0 && (index < across_ || cells_[index - across_].is_open)};
    }

    Region grow_region(std::size_t first) {
        Region region{.cells = {first}};
        cells_[first].is_taken = true;
        glm::dvec3 sum(0);
        for (std::size_t next = 0; next < region.cells.size(); ++next) {
            const Cell& cell = cells_[region.cells[next]];
            sum += cell.color;
            region.measured += cell.measured;
            region.near += cell.near;
            region.is_open = region.is_open || cell.is_open;
            for_neighbours(region.cells[next], [&](std::size_t index) {
                Cell& other = cells_[index];
                if (other.is_smooth && !other.is_taken &&
                    contrast(cell.color, other.color) <= same_region_step) {
                    other.is_taken = true;
                    region.cells.push_back(index);
                }
            });
        }
        region.color = sum / static_cast<double>(region.cells.size());
        return region;
    }

    [[nodiscard]] bool is_well_matched(const Region& region) const {
        const auto pixels = static_cast<double>(region.cells.size() * side_ * side_);
        return region.measured > 0.85 * pixels || region.near > 0.1 * pixels;
    }

    [[nodiscard]] bool has_sky_color(const Region& region) const {
        const glm::ivec3& color = region.color;
        const bool is_bright = brightness(color) >= std::max(mean_brightness_, 160.0);
        const bool is_blue = color.b >= color.r + 24 && color.b >= color.g && color.b >= 96;
        // Night, or a render's background, which can have any colour but comes with dense depth.
        const bool is_dense = matches_ == Matches::dense;
        const bool is_wide = 20 * region.cells.size() >= cells_.size();
        return is_bright || is_blue ||
               (matches_ != Matches::doubted && is_wide && (is_dense || brightness(color) < 32));
    }

    void enqueue(std::size_t cell, const glm::ivec3& sky_color) {
        if (!std::exchange(cells_[cell].is_settled, true)) {
            queue_.emplace_back(cell, sky_color);
        }
    }

    // Marks pixels of the sky's colour, and follows them into the rough cells along its edge.
    void spread() {
        const std::size_t region_cells = queue_.size();
        for (std::size_t next = 0; next < queue_.size(); ++next) {
            const std::size_t cell = queue_[next].first;
            const glm::ivec3 sky_color = queue_[next].second;
            std::size_t marked = 0;
            for_pixels(cell, 1, [&](std::size_t pixel) {
                if ((matches_ == Matches::doubted || std::isnan(depth_[pixel])) &&
                    (next < region_cells ||
                     contrast(guide_[pixel], sky_color) <= same_sky_contrast)) {
                    depth_[pixel] = guessed_sky_depth;
                    ++marked;
                }
            });
            if (8 * marked >= side_ * side_) {
                for_neighbours(cell, [&](std::size_t other) { enqueue(other, sky_color); });
            }
        }
    }

    const Guide& guide_;
    std::span<float> depth_;
    Matches matches_;
    std::size_t side_; // Of a cell, in pixels.
    std::size_t across_;
    std::vector<Cell> cells_;
    double measured_per_cell_ = 0;
    double mean_brightness_ = 0;
    std::vector<std::pair<std::size_t, glm::ivec3>> queue_;
};

} // namespace

void mark_sky(const Guide& guide, std::span<float> depth, bool is_dense) {
    SkyFinder(guide, depth, is_dense ? Matches::dense : Matches::sparse).mark();
}

void forget_matches_in_sky(const Guide& guide, std::span<float> depth) {
    SkyFinder(guide, depth, Matches::doubted).mark();
}

} // namespace brume::apply

#include "fog/view/bins.hpp"

#include "fog/api/refusal.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <cmath>

namespace brume::fog {
namespace {

// With the rest of a frame's data, this stays within the 128 MiB that every device can bind.
constexpr std::size_t max_bin_words = std::size_t{30} << 20;

template <typename Visit>
void for_each_bin(const ScreenRect& rect, const BinLayout& layout, const Visit& visit) {
    const glm::vec2 last_bin = layout.counts - 1U;
    const glm::uvec2 first = glm::min((rect.low + 0.5F) / layout.size_pixels, last_bin);
    const glm::uvec2 last =
        glm::min((rect.high + 0.5F + layout.overhang_pixels) / layout.size_pixels, last_bin);
    for (std::uint32_t y = first.y; y <= last.y; ++y) {
        for (std::uint32_t x = first.x; x <= last.x; ++x) {
            visit(y * layout.counts.x + x);
        }
    }
}

} // namespace

Frustum::Frustum(const glsl::BrumeFrame& frame)
    : pixel_rows_{frame.pixel_x_row, frame.pixel_y_row}, w_row_(frame.pixel_w_row),
      last_pixel_(frame.last_pixel), reach_m_(frame.max_distance) {
    for (int axis = 0; axis < 2; ++axis) {
        const std::array sides = {pixel_rows_[axis] + w_row_,
                                  w_row_ * (last_pixel_[axis] + 1.0) - pixel_rows_[axis]};
        for (int side = 0; side < 2; ++side) {
            planes_[2 * axis + side] = sides[side] / glm::length(glm::dvec3(sides[side]));
        }
    }
    planes_[4] = glm::vec4(frame.forward, 0);
}

std::optional<ScreenRect> Frustum::project(const Ball& ball) const {
    const glm::vec4 center(ball.center, 1);
    if (glm::dot(planes_[4], center) - ball.radius > reach_m_ ||
        std::ranges::any_of(planes_, [&](const glm::vec4& plane) {
            return glm::dot(plane, center) < -ball.radius;
        })) {
        return std::nullopt;
    }
    // The plane of pixel coordinate p is row - p * w_row. Asking that it touch the ball gives a
    // quadratic in p. When a is not positive, the ball reaches behind the camera.
    const double radius_squared = static_cast<double>(ball.radius) * ball.radius;
    const double w = glm::dot(w_row_, glm::dvec4(center));
    const double a = w * w - radius_squared * glm::dot(glm::dvec3(w_row_), glm::dvec3(w_row_));
    ScreenRect rect = everywhere();
    for (int axis = 0; axis < 2 && a > 0; ++axis) {
        const glm::dvec3 row = pixel_rows_[axis];
        const double along = glm::dot(pixel_rows_[axis], glm::dvec4(center));
        const double b = along * w - radius_squared * glm::dot(row, glm::dvec3(w_row_));
        const double c = along * along - radius_squared * glm::dot(row, row);
        const double root = std::sqrt(std::max(b * b - a * c, 0.0));
        const double last = last_pixel_[axis];
        rect.low[axis] = static_cast<float>(std::clamp((b - root) / a - 1, 0.0, last));
        rect.high[axis] = static_cast<float>(std::clamp((b + root) / a + 1, 0.0, last));
    }
    return rect;
}

// A counting sort. Each entry first counts its bin, then marks where its list ends, and is stepped
// back to where it starts as the list is filled in reverse.
BinTable append_bins(std::span<const Placed> objects, const BinLayout& layout,
                     std::vector<std::uint32_t>& words) {
    const std::size_t table = words.size();
    const std::size_t bin_count = std::size_t{layout.counts.x} * layout.counts.y;
    words.resize(table + bin_count + 1);
    for (const Placed& placed : objects) {
        for_each_bin(placed.rect, layout, [&](std::uint32_t bin) { ++words[table + bin]; });
    }
    std::size_t end = words.size();
    std::uint32_t longest = 0;
    for (std::uint32_t& entry : std::span(words).subspan(table)) {
        longest = std::max(longest, entry);
        end += entry;
        entry = static_cast<std::uint32_t>(end);
    }
    if (end > max_bin_words) {
        throw Refusal(make_error(BRUME_ERROR_LIMIT, "", -1,
                                 "too many lamps or volumes each cover much of the view"));
    }
    words.resize(end);
    for (std::size_t i = objects.size(); i-- > 0;) {
        for_each_bin(objects[i].rect, layout,
                     [&](std::uint32_t bin) { words[--words[table + bin]] = objects[i].object; });
    }
    return {static_cast<std::uint32_t>(table), longest};
}

} // namespace brume::fog

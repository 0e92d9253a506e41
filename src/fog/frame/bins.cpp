#include "fog/frame/bins.hpp"

#include "fog/base/checker.hpp"

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace brume::fog {
namespace {

// This stays within the 128 MiB that every device can bind.
constexpr std::size_t max_bin_words = std::size_t{30} << 20;

// The first and the last bin that a rectangle touches, across and then down.
glm::u16vec4 bins_of(const ScreenRect& rect, const BinLayout& layout, glm::vec2 bins_per_pixel) {
    const glm::vec2 last_bin = layout.counts - 1U;
    return {glm::min((rect.low + 0.5F) * bins_per_pixel, last_bin),
            glm::min((rect.high + 0.5F + layout.overhang_pixels) * bins_per_pixel, last_bin)};
}

template <typename Visit>
void for_each_bin(glm::u16vec4 bins, std::uint32_t* table, std::size_t bins_per_row,
                  const Visit& visit) {
    for (std::size_t y = bins.y; y <= bins.w; ++y) {
        std::for_each(table + y * bins_per_row + bins.x, table + y * bins_per_row + bins.z + 1,
                      visit);
    }
}

} // namespace

Ball bounds_within(const glsl::BrumeLight& lamp, float reach_m) {
    if (lamp.cos_outer <= 0.5F) {
        return {lamp.position, reach_m};
    }
    const float radius = reach_m / (2 * lamp.cos_outer); // Through the apex and the rim.
    return {lamp.position + lamp.direction * radius, radius};
}

Frustum::Frustum(const glsl::BrumeFrame& frame)
    : pixel_rows_{frame.pixel_x_row, frame.pixel_y_row}, w_row_(frame.pixel_w_row),
      w_squared_(glm::dot(glm::dvec3(w_row_), glm::dvec3(w_row_))), last_pixel_(frame.last_pixel),
      reach_m_(frame.max_distance) {
    for (int axis = 0; axis < 2; ++axis) {
        const glm::dvec3 row = pixel_rows_[axis];
        rows_squared_[axis] = glm::dot(row, row);
        rows_by_w_[axis] = glm::dot(row, glm::dvec3(w_row_));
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
    const double a = w * w - radius_squared * w_squared_;
    if (a <= 0) {
        return everywhere();
    }
    const glm::dvec2 along(glm::dot(pixel_rows_[0], glm::dvec4(center)),
                           glm::dot(pixel_rows_[1], glm::dvec4(center)));
    const glm::dvec2 b = along * w - radius_squared * rows_by_w_;
    const glm::dvec2 c = along * along - radius_squared * rows_squared_;
    const glm::dvec2 root = glm::sqrt(glm::max(b * b - a * c, 0.0));
    const double inverse = 1 / a;
    const glm::dvec2 last = last_pixel_;
    return ScreenRect{glm::clamp((b - root) * inverse - 1.0, glm::dvec2(0), last),
                      glm::clamp((b + root) * inverse + 1.0, glm::dvec2(0), last)};
}

void sort_if_long(std::vector<Placed>& objects, float max_distance, std::vector<Placed>& spare) {
    constexpr std::size_t long_list = 384;
    if (objects.size() <= long_list) {
        return;
    }
    // Steps far finer than slices are as good as an exact order, and take one pass.
    constexpr std::size_t steps = 512;
    const auto step_of = [&](const Placed& placed) {
        return static_cast<std::size_t>(
            std::sqrt(std::clamp(placed.depth_m / max_distance, 0.0F, 1.0F)) * (steps - 1));
    };
    std::array<std::uint32_t, steps> starts{};
    for (const Placed& placed : objects) {
        ++starts[step_of(placed)];
    }
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    spare.resize(objects.size());
    for (const Placed& placed : objects) {
        spare[starts[step_of(placed)]++] = placed;
    }
    std::ranges::copy(spare, objects.begin());
}

// A counting sort. Each entry first counts its bin, then marks where its list ends, and is stepped
// back to where it starts as the list is filled in reverse.
BinTable append_bins(std::span<Placed> objects, const BinLayout& layout,
                     std::vector<std::uint32_t>& words) {
    const std::size_t table = words.size();
    const std::size_t bin_count = std::size_t{layout.counts.x} * layout.counts.y;
    words.resize(table + bin_count + 1);
    const glm::vec2 bins_per_pixel = 1.0F / layout.size_pixels;
    for (Placed& placed : objects) {
        placed.bins = bins_of(placed.rect, layout, bins_per_pixel);
        for_each_bin(placed.bins, &words[table], layout.counts.x,
                     [](std::uint32_t& count) { ++count; });
    }
    std::size_t end = words.size();
    std::uint32_t longest = 0;
    for (std::uint32_t& entry : std::span(words).subspan(table)) {
        longest = std::max(longest, entry);
        end += entry;
        entry = static_cast<std::uint32_t>(end);
    }
    if (end > max_bin_words) {
        refuse(BRUME_ERROR_LIMIT, "too many lamps or volumes each cover much of the view");
    }
    words.resize(end);
    for (std::size_t i = objects.size(); i-- > 0;) {
        for_each_bin(objects[i].bins, &words[table], layout.counts.x,
                     [all = words.data(), object = objects[i].object](std::uint32_t& start) {
                         all[--start] = object;
                     });
    }
    return {static_cast<std::uint32_t>(table), longest};
}

} // namespace brume::fog

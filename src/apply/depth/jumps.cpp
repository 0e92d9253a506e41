#include "apply/depth/jumps.hpp"

#include <algorithm>

namespace brume::apply {
namespace {

// Whether the step from `b` to `c` is no part of a slope that runs through all four depths.
bool is_jump(float a, float b, float c, float d, float least_share) {
    const float step = 1 / c - 1 / b;
    const float before = 1 / b - 1 / a;
    const float after = 1 / d - 1 / c;
    const float bend = std::min(std::abs(step - before), std::abs(step - after));
    return (int{std::abs(step) > least_share / std::min(b, c)} &
            int{bend > 0.5F * std::abs(step)}) != 0;
}

} // namespace

void for_jumps(const cv::Mat1f& depth, float least_share,
               const std::function<void(cv::Point, cv::Point)>& visit) {
    const int width = depth.cols;
    std::vector<std::uint8_t> found(width);
    const auto scan = [&](cv::Point first, int count, cv::Point step,
                          const std::array<const float*, 4> depths) {
        const auto [a, b, c, d] = depths;
        std::uint8_t* flags = found.data();
        for (int i = 0; i < count; ++i) {
            flags[i] = is_jump(a[i], b[i], c[i], d[i], least_share) ? 1 : 0;
        }
        for (int i = 0; i < count; ++i) {
            if (flags[i] != 0) {
                visit(first + cv::Point(i, 0), step);
            }
        }
    };
    const auto row = [&](int y) { return depth[std::clamp(y, 0, depth.rows - 1)]; };
    for (int y = 0; y < depth.rows && width > 3; ++y) {
        scan({1, y}, width - 3, {1, 0}, {row(y), row(y) + 1, row(y) + 2, row(y) + 3});
        scan({0, y}, width, {0, 1}, {row(y - 1), row(y), row(y + 1), row(y + 2)});
    }
}

} // namespace brume::apply

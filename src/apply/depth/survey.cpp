#include "apply/depth/survey.hpp"

#include <fmt/core.h>
#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace brume::apply {
namespace {

constexpr int surveyed_rows = 64;

// Calls `visit` with each stretch of `length` depths that has no hole, along some of the rows.
template <typename Visit>
void for_stretches(const cv::Mat1f& depth, int length, const Visit& visit) {
    for (int y = 0; y < depth.rows; y += depth.rows / surveyed_rows + 1) {
        for (int x = 0, whole = 0; x < depth.cols; ++x) {
            whole = std::isnan(depth(y, x)) ? 0 : whole + 1;
            if (whole >= length) {
                visit(&depth(y, x + 1 - length));
            }
        }
    }
}

// A surface's third difference is near 0, and a silhouette's is large. Noise lies between.
bool is_noisy(const cv::Mat1f& depth, const DepthStorage& storage) {
    constexpr float least_noise = 0.005F; // Above the rounding of half floats.
    constexpr float least_silhouette = 0.5F;
    int count = 0;
    int noisy = 0;
    int strays = 0;
    for_stretches(depth, 4, [&](const float* z) {
        const float third = std::abs(z[0] - 3 * z[1] + 3 * z[2] - z[3]);
        count += std::isfinite(third) ? 1 : 0;
        noisy += third > least_noise * z[1] + 4 * storage.metres_per_level &&
                 third < least_silhouette * z[1];
        strays += std::abs(z[0] / z[2] - 1) < 0.02F && std::abs(z[1] / z[0] - 1) > least_silhouette;
    });
    // A render's wires and leaves are strays too, but renders seldom come as whole numbers.
    return 3 * noisy > count || (storage.integer_bits > 0 && 200 * strays > count);
}

// A renderer's depth crosses a silhouette in one step.
bool has_blurred_silhouettes(const cv::Mat1f& depth) {
    constexpr int reach = 4;
    int sharp = 0;
    int blurred = 0;
    for_stretches(depth, 4 * reach + 2, [&](const float* z) {
        const auto change = [&](int from, int to) { return std::abs(1 / z[from] - 1 / z[to]); };
        constexpr int centre = 2 * reach;
        const float whole = change(reach, centre + reach + 1);
        const float step = change(centre, centre + 1);
        if (whole > 0.25F / std::min(z[reach], z[centre + reach + 1]) &&
            whole > 4 * (change(0, reach) + change(centre + reach + 1, 4 * reach + 1)) &&
            step > change(centre - 1, centre) && step >= change(centre + 1, centre + 2) &&
            step > 0.1F * whole) {
            ++(step > 0.85F * whole ? sharp : blurred);
        }
    });
    return blurred > 8 + 2 * sharp;
}

// A render's only holes are its background, which is seldom in many pieces.
bool has_sensors_holes(const cv::Mat1f& depth, const DepthStorage& storage) {
    const int most_pieces = storage.integer_bits > 0 ? 4 : 16; // Sensors give whole numbers.
    const auto missing = static_cast<std::size_t>(
        std::ranges::count_if(pixels_of(depth), [](float metres) { return std::isnan(metres); }));
    if (missing == 0 || storage.kind == DepthKind::disparity) {
        return missing > 0;
    }
    cv::Mat1b holes;
    cv::compare(depth, 0, holes, cv::CMP_GT);
    if (2 * missing < depth.total()) {
        holes = ~holes; // Otherwise the measured pixels are the pieces, as a lidar's are.
    }
    cv::Mat1i labels;
    return cv::connectedComponents(holes, labels, 4) - 1 > most_pieces;
}

// A grid of the depths of some rows, in order, without the holes.
std::vector<float> sorted_sample(const cv::Mat1f& depth, double top, double bottom) {
    std::vector<float> sample;
    const int step = std::min(depth.rows, depth.cols) / 128 + 1;
    for (auto y = static_cast<int>(top * depth.rows); y < bottom * depth.rows; y += step) {
        for (int x = 0; x < depth.cols; x += step) {
            if (!std::isnan(depth(y, x))) {
                sample.push_back(depth(y, x));
            }
        }
    }
    std::ranges::sort(sample);
    return sample;
}

// The ground comes nearer towards the bottom of a picture. A ceiling goes away, but as on any
// plane it is 1 / depth that then changes evenly, and not the depth.
bool is_back_to_front(const cv::Mat1f& depth) {
    const auto median = [&](double centre) {
        const std::vector<float> sample = sorted_sample(depth, centre - 0.05, centre + 0.05);
        return sample.empty() ? missing_depth : sample[sample.size() / 2];
    };
    const float high = median(0.7);
    const float middle = median(0.8);
    const float low = median(0.9);
    const bool is_ceiling = std::abs(1 / high + 1 / low - 2 / middle) * middle <
                            0.5F * std::abs(high + low - 2 * middle) / middle;
    const float upper = std::fmin(median(0.25), median(0.45));
    return low > 1.5F * upper && low > 1.05F * high && low < sky_depth && !is_ceiling;
}

} // namespace

bool looks_measured(const cv::Mat1f& depth, const DepthStorage& storage) {
    if (storage.is_exr && storage.kind != DepthKind::disparity &&
        storage.kind != DepthKind::inverse) {
        return false;
    }
    return has_sensors_holes(depth, storage) || is_noisy(depth, storage) ||
           has_blurred_silhouettes(depth);
}

std::vector<std::string> doubts_about(const Plate& plate, const PlateFormat& format,
                                      double fog_metres) {
    std::vector<std::string> doubts;
    const DepthKind kind = plate.storage.kind;
    if (kind != DepthKind::disparity && is_back_to_front(plate.depth)) {
        doubts.emplace_back(
            kind == DepthKind::inverse
                ? "the bottom of the picture is the farthest part; if larger values are farther, "
                  "leave out --depth-kind inverse"
                : "the bottom of the picture is the farthest part; if larger values are nearer, as "
                  "from a monocular network, give --depth-kind inverse --depth-range NEAR,FAR");
    }
    std::vector<float> metres = sorted_sample(plate.depth, 0, 1);
    std::erase(metres, sky_depth);
    if (metres.empty() || format.depth_range) {
        return doubts;
    }
    const float near = metres[metres.size() / 20];
    if (metres.back() <= 1.001F && metres.back() > 1.5F * near && fog_metres > 10 * metres.back()) {
        doubts.push_back(fmt::format(
            "nothing is farther than {:.3g} m, so there is almost no fog; if the depth is scaled "
            "to 0..1, give --depth-range NEAR,FAR in metres",
            metres.back()));
    } else if (near > 50 && near > 0.8 * fog_metres && kind != DepthKind::disparity) {
        doubts.push_back(fmt::format(
            "nearly everything is farther than {:.0f} m, so the fog hides it; {}", near,
            format.depth_scale ? "check --depth-scale, which is the stored value at one metre"
                               : "if the depth is in millimetres give --depth-scale 1000, or 100 "
                                 "for centimetres"));
    }
    return doubts;
}

} // namespace brume::apply

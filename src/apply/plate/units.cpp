// From the numbers that sensors, renderers and networks store, to metres.
#include "apply/plate/formats.hpp"

#include <fmt/core.h>
#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace brume::apply {
namespace {

// Renderers mark the background with 1e10, FLT_MAX or the largest half float.
constexpr float least_sky_value = 1e9F;
constexpr float largest_half = 65504;

// 256 levels would show as bands on gentle slopes. Those are smoothed, over the widest window that
// holds no silhouette, and no value moves out of its level.
void smooth_bands(cv::Mat1f& values, bool is_zero_missing) {
    constexpr int most_levels_in_window = 4;
    cv::Mat1b levels;
    values.convertTo(levels, CV_8U);
    cv::Mat1f smooth = values.clone();
    cv::Mat1f blurred;
    cv::Mat1b lowest;
    cv::Mat1b highest;
    for (const int side : {5, 13, 37}) {
        const cv::Mat window = cv::getStructuringElement(cv::MORPH_RECT, {side, side});
        cv::erode(levels, lowest, window);
        cv::dilate(levels, highest, window);
        cv::blur(smooth, blurred, {side, side}, {-1, -1}, cv::BORDER_REPLICATE);
        blurred.copyTo(smooth, (highest - lowest <= most_levels_in_window) &
                                   (lowest >= (is_zero_missing ? 1 : 0)));
    }
    std::ranges::transform(pixels_of(values), pixels_of(smooth), values[0],
                           [](float level, float mean) {
                               return level > 0 ? std::clamp(mean, level - 0.5F, level + 0.5F) : 0;
                           });
}

void convert_disparity(RawDepth& raw, const PlateFormat& format, const Calibration& calibration,
                       int frame_width, DepthStorage& storage) {
    // Cityscapes stores 256 * disparity + 1, and 0 where it has none.
    const bool is_packed = raw.integer_bits > 8 && !format.depth_scale;
    const float zero = is_packed ? 1 : 0;
    // A disparity map counts its own pixels.
    const double enlargement =
        static_cast<double>(frame_width) / (raw.frame ? raw.frame->width : raw.values.cols);
    const double focal_baseline = calibration.focal_length.x * calibration.baseline.value_or(0);
    const auto units = static_cast<float>(format.depth_scale.value_or(is_packed ? 256 : 1));
    const auto numerator = static_cast<float>(focal_baseline / enlargement * units);
    const auto offset = static_cast<float>(calibration.disparity_offset / enlargement * units);
    storage.nearness_per_pixel = units / numerator;
    storage.least_nearness = offset / numerator;
    for (float& value : pixels_of(raw.values)) {
        const float depth = numerator / (value - zero + offset);
        value = depth > 0 && value > 0 ? depth : missing_depth;
    }
}

void convert_distance(RawDepth& raw, double units_per_metre) {
    const auto units = static_cast<float>(units_per_metre);
    const float sky_mark = raw.integer_bits == 0 ? largest_half : least_sky_value;
    std::size_t in_front = 0;
    std::size_t behind = 0;
    for (float& value : pixels_of(raw.values)) {
        const float metres = value / units;
        const bool is_sky = std::abs(value) >= least_sky_value || value == sky_mark;
        in_front += !is_sky && metres > 0 ? 1 : 0;
        behind += !is_sky && metres < 0 ? 1 : 0;
        value = is_sky ? sky_depth : metres > 0 ? metres : missing_depth;
    }
    if (in_front == 0 && behind > 0) {
        throw std::runtime_error("every depth is negative; if it counts along -Z, give a negative "
                                 "--depth-scale, such as -1");
    }
}

// Networks give the sky 0, or a little less.
void convert_inverse(RawDepth& raw, double value_at_one_metre) {
    const auto numerator = static_cast<float>(value_at_one_metre);
    for (float& value : pixels_of(raw.values)) {
        const float metres = numerator / value;
        value = !std::isfinite(value) ? missing_depth : metres > 0 ? metres : sky_depth;
    }
}

// An image runs from black to white, and other numbers from their least to their greatest.
std::pair<float, float> ends_of(const RawDepth& raw) {
    if (raw.integer_bits == 8 || raw.integer_bits == 16) {
        return {0, static_cast<float>((1U << raw.integer_bits) - 1)};
    }
    float least = sky_depth;
    float greatest = -sky_depth;
    for (const float value : pixels_of(raw.values)) {
        if (std::abs(value) < least_sky_value) {
            least = std::min(least, value);
            greatest = std::max(greatest, value);
        }
    }
    if (!(greatest > least)) {
        throw std::runtime_error("every depth is the same, so --depth-range has no ends to set");
    }
    return {least, greatest};
}

void convert_relative(RawDepth& raw, const DepthRange& range, bool is_inverse) {
    constexpr float nearest_metres = 1e-6F;
    const auto [least, greatest] = ends_of(raw);
    const auto first = static_cast<float>(is_inverse ? 1 / range.far : range.near);
    const auto last = static_cast<float>(is_inverse ? 1 / range.near : range.far);
    const float slope = (last - first) / (greatest - least);
    const float too_large = is_inverse ? missing_depth : sky_depth;
    for (float& value : pixels_of(raw.values)) {
        const float mapped = first + (value - least) * slope;
        const float metres = std::max(is_inverse ? 1 / mapped : mapped, nearest_metres);
        value = std::abs(value) >= least_sky_value ? too_large : metres;
    }
}

DepthKind default_kind(const RawDepth& raw, const PlateFormat& format,
                       const std::optional<Calibration>& calibration) {
    const bool has_unit = format.depth_scale || format.depth_range;
    const bool is_stereo = calibration && calibration->baseline &&
                           (raw.integer_bits > 8 || calibration->is_middlebury);
    return is_stereo && !has_unit ? DepthKind::disparity : DepthKind::view;
}

void check_unit(const RawDepth& raw, const PlateFormat& format, DepthKind kind) {
    if (kind == DepthKind::inverse && !format.depth_scale) {
        throw std::runtime_error(
            "inverse depth has no unit: give --depth-range NEAR,FAR in metres, "
            "or if it is metric, --depth-scale with its value at one metre");
    }
    if (raw.integer_bits == 8 && !format.depth_scale) {
        throw std::runtime_error("8-bit depth has no unit: give --depth-range NEAR,FAR in metres, "
                                 "with --depth-kind inverse if near is white");
    }
    if (raw.integer_bits > 0 && !format.depth_scale) {
        throw std::runtime_error(fmt::format(
            "{}-bit depth has no unit: give --depth-scale (256 for KITTI, 1000 for millimetres), "
            "--depth-range NEAR,FAR, or for Cityscapes disparity the frame's --camera JSON",
            raw.integer_bits));
    }
    if (raw.integer_bits > 8 && std::abs(format.depth_scale.value_or(1)) < 1) {
        throw std::runtime_error(
            fmt::format("--depth-scale is how many units make a metre; did you mean {:g}?",
                        1 / *format.depth_scale));
    }
}

} // namespace

DepthStorage convert_to_metres(RawDepth& raw, const PlateFormat& format,
                               const std::optional<Calibration>& calibration, int frame_width) {
    DepthStorage storage{format.depth_kind.value_or(default_kind(raw, format, calibration)),
                         raw.integer_bits, raw.is_exr};
    const bool is_inverse = storage.kind == DepthKind::inverse;
    if (raw.integer_bits == 8) {
        smooth_bands(raw.values, !format.depth_range && !is_inverse);
    }
    if (storage.kind == DepthKind::disparity) {
        if (!calibration || !calibration->baseline) {
            throw std::runtime_error("disparity needs --camera with a baseline: Cityscapes' JSON, "
                                     "or Middlebury's calib.txt");
        }
        convert_disparity(raw, format, *calibration, frame_width, storage);
        return storage;
    }
    double metres_per_level = 0;
    if (const std::optional<DepthRange>& range = format.depth_range) {
        convert_relative(raw, *range, is_inverse);
        metres_per_level = (range->far - range->near) / std::exp2(raw.integer_bits);
    } else {
        check_unit(raw, format, storage.kind);
        (is_inverse ? convert_inverse : convert_distance)(raw, format.depth_scale.value_or(1));
        metres_per_level = 1 / std::abs(format.depth_scale.value_or(1));
    }
    if (raw.integer_bits > 0 && !is_inverse) {
        storage.metres_per_level = static_cast<float>(metres_per_level);
    }
    return storage;
}

} // namespace brume::apply

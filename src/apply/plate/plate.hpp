// A finished picture and its depth, read from files. Failures throw scene::Error.
#pragma once

#include "apply/plate/calibration.hpp"
#include "apply/plate/picture.hpp"

namespace brume::apply {

inline constexpr std::uint32_t max_side_pixels = 16384;
inline constexpr std::size_t max_pixels = std::size_t{1} << 26;

enum class DepthKind : std::uint8_t { view, ray, disparity, inverse };
// Of a JPEG that Exif turns: whether its depth is as the picture is shown, or as it is stored.
enum class DepthOrder : std::uint8_t { upright, stored };

// The metres that a relative depth's two ends stand for.
struct DepthRange {
    double near = 0;
    double far = 0; // May be infinite for inverse depth.
};

struct PlateFormat {
    std::string layer; // Of an EXR. Empty: the only one that fits.
    // None: disparity if the calibration's data set holds that; otherwise view.
    std::optional<DepthKind> depth_kind;
    std::optional<double> depth_scale; // The value at one metre, or for a pixel of disparity.
    std::optional<DepthRange> depth_range;
    std::optional<DepthOrder> depth_order; // None: whichever fits the picture.
    std::shared_ptr<const Curve> curve;    // Null: as the picture's tags say.
};

// How a depth map was stored.
struct DepthStorage {
    DepthKind kind = DepthKind::view;
    std::uint32_t integer_bits = 0; // 0 for floats.
    bool is_exr = false;
    // For disparity, the 1 / metres that a pixel of it comes to, and the 1 / metres of none.
    float nearness_per_pixel = 0;
    float least_nearness = 0;
    float metres_per_level = 0; // For distances in whole numbers.
};

struct Plate {
    Picture picture;
    cv::Mat1f depth; // It spans the picture, but may have another size.
    DepthStorage storage;
    std::optional<Calibration> calibration; // For the picture's size.
    std::vector<std::string> warnings;
};

// An empty `depth_path` takes the depth from the colour's EXR.
Plate read_plate(const std::string& color_path, const std::string& depth_path,
                 const PlateFormat& format, const std::optional<Calibration>& calibration);

Picture read_picture(const std::string& path, const PlateFormat& format);

} // namespace brume::apply

// A finished picture and its depth, read from files. Failures throw scene::Error.
#pragma once

#include "scene/images/image.hpp"

#include <limits>
#include <optional>

namespace brume::apply {

inline constexpr std::uint32_t max_side_pixels = 16384;
inline constexpr std::size_t max_pixels = std::size_t{1} << 26;

// A depth is metres above 0, or one of these.
inline constexpr float sky_depth = std::numeric_limits<float>::infinity();
inline constexpr float missing_depth = std::numeric_limits<float>::quiet_NaN();

enum class DepthKind : std::uint8_t { view, ray, disparity };

struct PlateFormat {
    std::string layer; // Of an EXR. Empty: the only one that fits.
    // None: disparity for whole numbers that come with a baseline and no scale; otherwise view.
    std::optional<DepthKind> depth_kind;
    std::optional<double> units_per_metre;
};

struct Plate {
    scene::Image color;
    std::vector<float> depth; // One for each pixel.
    bool is_ray_length = false;
};

// An empty `depth_path` takes the depth from the colour's EXR. Depth is `focal_baseline` over
// disparity: the focal length in pixels times the stereo baseline in metres.
Plate read_plate(const std::string& color_path, const std::string& depth_path,
                 const PlateFormat& format, std::optional<double> focal_baseline);

} // namespace brume::apply

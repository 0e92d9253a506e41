// The steps of reading a plate. These throw any std::exception, and plate.cpp adds the file's name.
#pragma once

#include "apply/plate/plate.hpp"
#include "scene/images/codecs.hpp"

namespace brume::apply {

// The colour of the named layer, or of the only one that fits.
scene::Image read_color_layer(scene::ExrFile& file, const std::string& layer);
// Likewise the depth. Nothing if no channel is named as depth.
std::optional<scene::Image> read_depth_layer(scene::ExrFile& file, const std::string& layer);

// One channel of depth, in the file's own units.
struct RawDepth {
    cv::Mat1f values;
    std::uint32_t integer_bits = 0; // 0 for floats.
    bool is_exr = false;
    std::optional<scene::PixelRect> frame; // If it has overscan.
};

RawDepth decode_npy(std::string_view bytes);

// Turns the values into metres, sky_depth and missing_depth. `calibration` is for a picture whose
// frame is `frame_width` pixels wide.
DepthStorage convert_to_metres(RawDepth& raw, const PlateFormat& format,
                               const std::optional<Calibration>& calibration, int frame_width);

// Turns and mirrors stored pixels as an Exif orientation says.
cv::Mat upright(const cv::Mat& stored, int orientation);

// Which way the depth of a turned picture lies, by its shape, or else by its edges.
DepthOrder guess_depth_order(const Picture& picture, const cv::Mat1f& depth);

} // namespace brume::apply

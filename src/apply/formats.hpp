// What plates need of file formats beyond scene/image.hpp. These throw any std::exception, and
// plate.cpp adds the file's name.
#pragma once

#include "scene/images/codecs.hpp"

#include <optional>

namespace brume::apply {

// The colour of the named layer, or of the only one that fits.
scene::Image read_color_layer(scene::ExrFile& file, const std::string& layer);
// Likewise the depth. Nothing if no channel is named as depth.
std::optional<scene::Image> read_depth_layer(scene::ExrFile& file, const std::string& layer);

// One channel of depth, in the file's own units.
struct RawDepth {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<float> values;
    std::uint32_t integer_bits = 0; // 0 for floats.
};

RawDepth decode_npy(std::string_view bytes);

// Turns and mirrors a decoded JPEG as its Exif orientation says.
scene::Image upright(scene::Image image, std::string_view jpeg);

} // namespace brume::apply

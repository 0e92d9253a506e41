// One pair of functions for each image format. They throw any std::exception; image.cpp adds the
// file's name.
#pragma once

#include "scene/image.hpp"

namespace brume::scene {

// Throws past the limits of image.hpp. Decoders call it before a library allocates anything.
std::size_t checked_image_bytes(std::size_t width, std::size_t height, std::uint32_t channels,
                                SampleType type);

Image decode_png(std::string_view bytes);
Image decode_jpeg(std::string_view bytes);
Image decode_webp(std::string_view bytes);
Image decode_exr(std::string_view bytes);
Image decode_pfm(std::string_view bytes);
Image decode_hdr(std::string_view bytes);

std::string encode_png(const Image& image);
std::string encode_exr(const Image& image);
std::string encode_pfm(const Image& image);

} // namespace brume::scene

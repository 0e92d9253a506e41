// One pair of functions for each image format. They throw any std::exception; image.cpp adds the
// file's name.
#pragma once

#include "scene/images/image.hpp"
#include "scene/images/tags.hpp"

#include <array>
#include <memory>

namespace brume::scene {

// Throws past the limits of image.hpp. Decoders call it before a library allocates anything.
std::size_t checked_image_bytes(std::size_t width, std::size_t height, std::uint32_t channels,
                                SampleType type);

// An image of zeros, or with no bytes at all for Decode::header. Throws past the limits.
Image start_image(std::uint32_t width, std::uint32_t height, std::uint32_t channels,
                  SampleType type, Decode part);

Image decode_png(std::string_view bytes, Decode part);
Image decode_jpeg(std::string_view bytes, Decode part);
Image decode_webp(std::string_view bytes, Decode part);
Image decode_exr(std::string_view bytes, Decode part);
Image decode_pfm(std::string_view bytes, Decode part);
Image decode_hdr(std::string_view bytes, Decode part);

ImageTags read_png_tags(std::string_view bytes);
ImageTags read_jpeg_tags(std::string_view bytes);

// Each writes those of the tags that its format can hold.
std::string encode_png(const Image& image, const ImageTags& tags = {});
std::string encode_exr(const Image& image, const ImageTags& tags = {});
std::string encode_pfm(const Image& image);
// From 8-bit samples, without their alpha.
std::string encode_jpeg(const Image& image, const ImageTags& tags = {});

// An EXR's channels one by one, for files that hold more than a picture.
class ExrFile {
public:
    struct Channel {
        int part = 0;
        std::string part_name; // Empty in a file of one part.
        std::string name;
    };

    enum class Window : std::uint8_t { display, with_overscan };

    explicit ExrFile(std::string_view bytes, Window window = Window::display);

    [[nodiscard]] std::vector<Channel> channels() const;
    // The window, with `outside` where the file has no data.
    Image read(int part, const std::vector<std::string>& names, float outside);
    Image read_picture(Decode part = Decode::all);
    [[nodiscard]] std::array<std::uint32_t, 2> size() const; // Of the window.
    [[nodiscard]] ImageTags tags() const;                    // Of the first part.

private:
    struct Parts;
    std::shared_ptr<Parts> parts_;
};

} // namespace brume::scene

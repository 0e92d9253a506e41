// A camera held on its side stores the picture as the sensor saw it, and an Exif tag that turns it.
#include "apply/formats.hpp"

#include <algorithm>

namespace brume::apply {
namespace {

// Bytes past the end read as 0, so a damaged file has no orientation.
std::size_t number_at(std::string_view bytes, std::size_t offset, std::size_t size,
                      bool big_endian) {
    std::size_t number = 0;
    for (std::size_t i = 0; i < size && offset + size <= bytes.size(); ++i) {
        number = number << 8 |
                 static_cast<std::uint8_t>(bytes[offset + (big_endian ? i : size - 1 - i)]);
    }
    return number;
}

// The TIFF structure in the APP1 segment, or nothing.
std::string_view exif_of(std::string_view jpeg) {
    constexpr std::string_view signature("Exif\0\0", 6);
    constexpr std::size_t app1 = 0xFFE1;
    constexpr std::size_t start_of_scan = 0xFFDA;
    for (std::size_t at = 2; at + 4 < jpeg.size();) {
        const std::size_t marker = number_at(jpeg, at, 2, true);
        const std::size_t length = number_at(jpeg, at + 2, 2, true);
        if (marker < 0xFF00 || marker == start_of_scan || length < 2) {
            break;
        }
        const std::string_view body = jpeg.substr(at + 4, length - 2);
        if (marker == app1 && body.starts_with(signature)) {
            return body.substr(signature.size());
        }
        at += 2 + length;
    }
    return {};
}

std::size_t orientation_of(std::string_view tiff) {
    constexpr std::size_t orientation_tag = 0x0112;
    constexpr std::size_t entry_bytes = 12;
    const bool big_endian = tiff.starts_with("MM");
    const std::size_t directory = number_at(tiff, 4, 4, big_endian);
    const std::size_t count = number_at(tiff, directory, 2, big_endian);
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t entry = directory + 2 + i * entry_bytes;
        if (number_at(tiff, entry, 2, big_endian) == orientation_tag) {
            return number_at(tiff, entry + 8, 2, big_endian);
        }
    }
    return 1;
}

} // namespace

scene::Image upright(scene::Image image, std::string_view jpeg) {
    const std::size_t code = jpeg.starts_with("\xFF\xD8") ? orientation_of(exif_of(jpeg)) : 1;
    if (code < 2 || code > 8) {
        return image;
    }
    const bool transposes = code >= 5;
    const bool reverses_columns = code == 2 || code == 3 || code == 7 || code == 8;
    const bool reverses_rows = code == 3 || code == 4 || code == 6 || code == 7;
    scene::Image turned = image;
    if (transposes) {
        std::swap(turned.width, turned.height);
    }
    for (std::size_t row = 0; row < image.height; ++row) {
        for (std::size_t column = 0; column < image.width; ++column) {
            const std::size_t x = reverses_columns ? image.width - 1 - column : column;
            const std::size_t y = reverses_rows ? image.height - 1 - row : row;
            const std::size_t to = transposes ? x * turned.width + y : y * turned.width + x;
            std::copy_n(&image.bytes[(row * image.width + column) * image.channels], image.channels,
                        &turned.bytes[to * image.channels]);
        }
    }
    return turned;
}

} // namespace brume::apply

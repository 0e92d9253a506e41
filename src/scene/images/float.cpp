// The plain formats with floating-point samples: PFM and Radiance HDR.
#include "scene/base/bytes.hpp"
#include "scene/images/codecs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <stdexcept>

namespace brume::scene {
namespace {

constexpr bool little_endian = std::endian::native == std::endian::little;

template <typename Number>
Number take_header_number(std::string_view& rest) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    Number number{};
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    if (error != std::errc()) {
        throw std::runtime_error("its header is damaged");
    }
    rest.remove_prefix(end - rest.data());
    return number;
}

// Four bytes a pixel. A row that starts with 2, 2 holds each channel in turn, run-length coded.
std::string take_rgbe_row(std::string_view& rest, std::size_t width) {
    if (width < 8 || !rest.starts_with("\2\2")) {
        return std::string(take(rest, 4 * width));
    }
    take(rest, 4);
    std::string row(4 * width, '\0');
    for (std::size_t channel = 0; channel < 4; ++channel) {
        for (std::size_t x = 0; x < width;) {
            const std::size_t code = static_cast<std::uint8_t>(take(rest, 1)[0]);
            const bool repeats = code > 128;
            const std::size_t count = repeats ? code - 128 : code;
            if (count == 0 || x + count > width) {
                throw std::runtime_error("its pixels are damaged");
            }
            const std::string_view run = take(rest, repeats ? 1 : count);
            for (std::size_t i = 0; i < count; ++i, ++x) {
                row[(4 * x) + channel] = run[repeats ? 0 : i];
            }
        }
    }
    return row;
}

} // namespace

Image decode_pfm(std::string_view bytes, Decode part) {
    const std::uint32_t channels = bytes[1] == 'F' ? 3 : 1;
    bytes.remove_prefix(2);
    const auto width = take_header_number<std::uint32_t>(bytes);
    const auto height = take_header_number<std::uint32_t>(bytes);
    const bool file_is_little_endian = take_header_number<double>(bytes) < 0;
    const std::size_t size = checked_image_bytes(width, height, channels, SampleType::float32);
    if (bytes.size() <= size) {
        throw std::runtime_error("the file is cut short");
    }
    bytes.remove_prefix(bytes.starts_with("\r\n") && bytes.size() >= size + 2 ? 2 : 1);

    Image image = start_image(width, height, channels, SampleType::float32, part);
    if (part == Decode::header) {
        return image;
    }
    const std::size_t row_bytes = size / height;
    for (std::size_t y = 0; y < height; ++y) {
        std::memcpy(&image.bytes[y * row_bytes], &bytes[(height - 1 - y) * row_bytes], row_bytes);
    }
    if (file_is_little_endian != little_endian) {
        for (auto sample = image.bytes.begin(); sample != image.bytes.end(); sample += 4) {
            std::reverse(sample, sample + 4);
        }
    }
    return image;
}

std::string encode_pfm(const Image& image) {
    const std::size_t kept = image.channels >= 3 ? 3 : 1;
    std::string bytes = fmt::format("P{}\n{} {}\n{}1.0\n", kept == 3 ? 'F' : 'f', image.width,
                                    image.height, little_endian ? "-" : "");
    bytes.reserve(bytes.size() + image.bytes.size());
    const std::span<const char> samples = image.samples<char>();
    for (std::size_t y = image.height; y-- > 0;) {
        for (std::size_t x = 0; x < image.width; ++x) {
            const std::size_t pixel = (y * image.width) + x;
            bytes.append(&samples[pixel * image.channels * sizeof(float)], kept * sizeof(float));
        }
    }
    return bytes;
}

Image decode_hdr(std::string_view bytes, Decode part) {
    const std::size_t header_end = bytes.find("\n\n-Y ");
    const std::size_t width_at = bytes.find(" +X ", header_end);
    if (width_at == std::string_view::npos) {
        throw std::runtime_error("its Radiance header is damaged, or its rows run upward");
    }
    std::string_view height_text = bytes.substr(header_end + 5);
    bytes.remove_prefix(width_at + 4);
    const auto height = take_header_number<std::uint32_t>(height_text);
    const auto width = take_header_number<std::uint32_t>(bytes);
    take(bytes, 1);

    Image image = start_image(width, height, 3, SampleType::float32, part);
    if (part == Decode::header) {
        return image;
    }
    auto sample = image.samples<float>().begin();
    for (std::uint32_t y = 0; y < height; ++y) {
        const std::string row = take_rgbe_row(bytes, width);
        for (std::size_t at = 0; at < row.size(); at += 4) {
            const int exponent = static_cast<std::uint8_t>(row[at + 3]);
            const float unit = exponent == 0 ? 0 : std::ldexp(1.0F, exponent - 136);
            for (std::size_t channel = 0; channel < 3; ++channel) {
                *sample++ = static_cast<float>(static_cast<std::uint8_t>(row[at + channel])) * unit;
            }
        }
    }
    return image;
}

} // namespace brume::scene

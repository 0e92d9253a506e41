// The plain formats with floating-point samples: PFM and Radiance HDR.
#include "scene/images/codecs.hpp"

#include <fmt/core.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#include <fast_float/fast_float.h>
#include <stb_image.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace brume::scene {
namespace {

constexpr bool little_endian = std::endian::native == std::endian::little;

template <typename Number>
Number take_header_number(std::string_view& rest) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    Number number{};
    const auto [end, error] = [&] {
        if constexpr (std::is_integral_v<Number>) {
            return std::from_chars(rest.data(), rest.data() + rest.size(), number);
        } else {
            return fast_float::from_chars(rest.data(), rest.data() + rest.size(), number);
        }
    }();
    if (error != std::errc()) {
        throw std::runtime_error("its header is damaged");
    }
    rest.remove_prefix(end - rest.data());
    return number;
}

// Past the end of its input stb_image makes up zeros, on which it can loop for ever. This gives it
// line feeds, which end both a header and a run, and notes that it asked.
struct RadianceStream {
    // stb_image takes only two of the names that programs write on the first line.
    explicit RadianceStream(std::string_view file)
        : bytes(std::string("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n").append(file)) {}

    static int read(void* user, char* out, int wanted) {
        auto& stream = *static_cast<RadianceStream*>(user);
        const std::size_t count = stream.bytes.copy(out, wanted, stream.at);
        stream.at += count;
        constexpr int pixel_bytes = 4; // Longer reads only fill its buffer.
        if (std::cmp_less(count, wanted <= pixel_bytes ? wanted : 1)) {
            stream.is_cut_short = true;
            std::fill_n(out, wanted, '\n');
            return wanted;
        }
        return static_cast<int>(count);
    }
    static int is_at_end(void* user) {
        const auto& stream = *static_cast<RadianceStream*>(user);
        return stream.at == stream.bytes.size() ? 1 : 0;
    }
    static constexpr stbi_io_callbacks callbacks{.read = read, .eof = is_at_end};

    std::string bytes;
    std::size_t at = 0;
    bool is_cut_short = false;
};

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
    RadianceStream stream(bytes);
    int width = 0;
    int height = 0;
    if (stbi_info_from_callbacks(&RadianceStream::callbacks, &stream, &width, &height, nullptr) ==
        0) {
        throw std::runtime_error("its Radiance header is damaged, or its rows run upward");
    }
    Image image = start_image(width, height, 3, SampleType::float32, part);
    if (part == Decode::header) {
        return image;
    }
    stream.at = 0;
    const std::unique_ptr<float, decltype(&stbi_image_free)> samples(
        stbi_loadf_from_callbacks(&RadianceStream::callbacks, &stream, &width, &height, nullptr, 3),
        stbi_image_free);
    if (!samples || stream.is_cut_short) {
        throw std::runtime_error(stream.is_cut_short ? "the file is cut short"
                                                     : "its pixels are damaged");
    }
    std::memcpy(image.bytes.data(), samples.get(), image.bytes.size());
    return image;
}

} // namespace brume::scene

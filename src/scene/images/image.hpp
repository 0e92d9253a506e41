// Image files. Failures throw scene::Error.
#pragma once

#include "scene/base/error.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace brume::scene {

inline constexpr std::uint32_t max_image_side = 32768;
inline constexpr std::size_t max_image_bytes = std::size_t{1} << 30; // Decoded.

enum class SampleType : std::uint8_t { uint8, uint16, float32 };

// Samples as the file holds them, with no colour conversion: rows from the top, channels
// interleaved, no padding, in the machine's byte order.
struct Image {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t channels = 0; // 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA.
    SampleType type = SampleType::uint8;
    std::vector<std::byte> bytes;

    // `Sample` must match `type`.
    template <typename Sample>
    [[nodiscard]] std::span<Sample> samples() {
        return {reinterpret_cast<Sample*>(bytes.data()), bytes.size() / sizeof(Sample)};
    }
    template <typename Sample>
    [[nodiscard]] std::span<const Sample> samples() const {
        return {reinterpret_cast<const Sample*>(bytes.data()), bytes.size() / sizeof(Sample)};
    }

    // Sample number `index`, with integers scaled to 0..1.
    [[nodiscard]] float sample(std::size_t index) const;
};

// An image of zeros. Throws std::length_error past the limits above.
Image make_image(std::uint32_t width, std::uint32_t height, std::uint32_t channels,
                 SampleType type);

// A file that is damaged or in no known format, as against one that is too large.
class UnreadableImage : public Error {
public:
    using Error::Error;
};

enum class Decode : std::uint8_t { all, header }; // The header gives all but an image's bytes.

// PNG, JPEG, WebP, EXR, PFM or Radiance HDR, told apart by content. Palettes are expanded.
Image read_image(const std::string& path);
Image decode_image(std::string_view bytes, const std::string& name_for_errors,
                   Decode part = Decode::all);

enum class ImageFormat : std::uint8_t { png, exr, pfm };

// The format that write_image would choose, by the path's ending in any case; throws for others.
ImageFormat image_format_for(const std::string& path);

// PNG takes uint8 or uint16 samples. EXR and PFM take float32 and keep all 32 bits; PFM has no
// alpha and drops it. The write is atomic.
void write_image(const std::string& path, const Image& image);
std::string encode_image(const Image& image, ImageFormat format);

// The exact sRGB curve, continued above 1.
float linear_from_srgb(float encoded);
float srgb_from_linear(float linear);

} // namespace brume::scene

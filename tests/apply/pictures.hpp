// Pictures made from formulas.
#pragma once

#include "scene/fixture.hpp"
#include "scene/images/image.hpp"

namespace brume::apply {

using scene::Image;
using scene::SampleType;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// `sample(x, y, channel)` gives levels for integer types.
template <typename Formula>
Image paint(std::uint32_t width, std::uint32_t height, std::uint32_t channels, SampleType type,
            Formula sample) {
    Image image = scene::make_image(width, height, channels, type);
    for (std::uint32_t i = 0; i < width * height * channels; ++i) {
        const double value =
            sample(static_cast<int>(i / channels % width), static_cast<int>(i / channels / width),
                   static_cast<int>(i % channels));
        if (type == SampleType::uint8) {
            image.samples<std::uint8_t>()[i] = static_cast<std::uint8_t>(value);
        } else if (type == SampleType::uint16) {
            image.samples<std::uint16_t>()[i] = static_cast<std::uint16_t>(value);
        } else {
            image.samples<float>()[i] = static_cast<float>(value);
        }
    }
    return image;
}

inline Image flat(std::uint32_t width, std::uint32_t height, std::uint32_t channels,
                  SampleType type, double value) {
    return paint(width, height, channels, type, [&](int, int, int) { return value; });
}

// From 0 to 1, and the same for the same keys.
inline double chance(int x, int y, int salt = 0) {
    std::uint32_t bits = 0x9E3779B9U * x + 0x85EBCA6BU * y + 0xC2B2AE35U * salt + 1;
    for (int round = 0; round < 2; ++round) {
        bits = (bits ^ bits >> 16) * 0x45D9F3BU;
    }
    return (bits ^ bits >> 16) / 4294967296.0;
}

inline std::string with_orientation(const std::string& jpeg, char exif_code) {
    const std::string start("\xFF\xE1\0\x22"
                            "Exif\0\0MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0",
                            29);
    return jpeg.substr(0, 2) + start + exif_code + std::string(6, '\0') + jpeg.substr(2);
}

class Pictures : public scene::SceneFiles {
protected:
    std::string save(const std::string& name, const Image& image) {
        return write(name, scene::encode_image(image, scene::image_format_for(name)));
    }
};

inline constexpr std::string_view cityscapes_camera = R"({
    "extrinsic": {"baseline": 0.25, "pitch": 0.04, "roll": 0, "x": 1.7, "y": 0.1, "yaw": 0, "z": 1.2},
    "intrinsic": {"fx": 40, "fy": 44.5, "u0": 19.25, "v0": 6}
})";

} // namespace brume::apply

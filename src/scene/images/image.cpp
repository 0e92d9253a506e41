#include "scene/images/image.hpp"

#include "scene/base/files.hpp"
#include "scene/images/codecs.hpp"

#include <fmt/core.h>

#include <cmath>
#include <new>
#include <stdexcept>

namespace brume::scene {
namespace {

std::size_t bytes_per_sample(SampleType type) {
    return std::size_t{1} << static_cast<unsigned>(type);
}

Image decode_by_content(std::string_view bytes, Decode part) {
    if (bytes.starts_with("\x89PNG")) {
        return decode_png(bytes, part);
    }
    if (bytes.starts_with("\xFF\xD8\xFF")) {
        return decode_jpeg(bytes, part);
    }
    if (bytes.starts_with("\x76\x2F\x31\x01")) {
        return decode_exr(bytes, part);
    }
    if (bytes.starts_with("PF") || bytes.starts_with("Pf")) {
        return decode_pfm(bytes, part);
    }
    if (bytes.size() > 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP") {
        return decode_webp(bytes, part);
    }
    if (bytes.starts_with("#?")) {
        return decode_hdr(bytes, part);
    }
    if (bytes.starts_with("version https://git-lfs")) {
        throw std::runtime_error("it is a Git LFS pointer; run `git lfs pull`");
    }
    throw std::runtime_error(bytes.empty() ? "the file is empty"
                                           : "it is not PNG, JPEG, WebP, EXR, PFM or Radiance HDR");
}

} // namespace

float Image::sample(std::size_t index) const {
    switch (type) {
    case SampleType::uint8:
        return static_cast<float>(samples<std::uint8_t>()[index]) / 255.0F;
    case SampleType::uint16:
        return static_cast<float>(samples<std::uint16_t>()[index]) / 65535.0F;
    case SampleType::float32:
        break;
    }
    return samples<float>()[index];
}

std::size_t checked_image_bytes(std::size_t width, std::size_t height, std::uint32_t channels,
                                SampleType type) {
    if (width == 0 || height == 0 || width > max_image_side || height > max_image_side) {
        throw std::length_error(fmt::format("the image is {}x{}; each side must be 1 to {} pixels",
                                            width, height, max_image_side));
    }
    const std::size_t size = width * height * channels * bytes_per_sample(type);
    if (size > max_image_bytes) {
        throw std::length_error(fmt::format("a {}x{} image takes {} MiB; the limit is {} MiB",
                                            width, height, size >> 20, max_image_bytes >> 20));
    }
    return size;
}

Image make_image(std::uint32_t width, std::uint32_t height, std::uint32_t channels,
                 SampleType type) {
    return {width, height, channels, type,
            std::vector<std::byte>(checked_image_bytes(width, height, channels, type))};
}

Image start_image(std::uint32_t width, std::uint32_t height, std::uint32_t channels,
                  SampleType type, Decode part) {
    checked_image_bytes(width, height, channels, type);
    return part == Decode::all ? make_image(width, height, channels, type)
                               : Image{width, height, channels, type};
}

Image decode_image(std::string_view bytes, const std::string& name_for_errors, Decode part) {
    try {
        return decode_by_content(bytes, part);
    } catch (const std::bad_alloc&) {
        throw Error({name_for_errors}, "cannot read the image: out of memory");
    } catch (const std::length_error& error) {
        throw Error({name_for_errors}, error.what());
    } catch (const std::exception& error) {
        throw UnreadableImage({name_for_errors},
                              fmt::format("cannot read the image: {}", error.what()));
    }
}

Image read_image(const std::string& path) {
    return decode_image(read_file(path), path);
}

ImageFormat image_format_for(const std::string& path) {
    const std::string ending = file_ending(path);
    if (ending == ".png") {
        return ImageFormat::png;
    }
    if (ending == ".exr") {
        return ImageFormat::exr;
    }
    if (ending == ".pfm") {
        return ImageFormat::pfm;
    }
    throw Error({path}, "an image's name must end in .png, .exr or .pfm");
}

std::string encode_image(const Image& image, ImageFormat format) {
    if ((format == ImageFormat::png) == (image.type == SampleType::float32)) {
        throw std::invalid_argument("PNG holds integers; EXR and PFM hold floats");
    }
    if (format == ImageFormat::png) {
        return encode_png(image);
    }
    return format == ImageFormat::exr ? encode_exr(image) : encode_pfm(image);
}

void write_image(const std::string& path, const Image& image) {
    write_file(path, encode_image(image, image_format_for(path)));
}

float linear_from_srgb(float encoded) {
    return encoded < 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}

float srgb_from_linear(float linear) {
    return linear < 0.0031308F ? linear * 12.92F
                               : (1.055F * std::pow(linear, 1.0F / 2.4F)) - 0.055F;
}

} // namespace brume::scene

// The formats with integer samples: PNG, JPEG and WebP.
#include "scene/base/bytes.hpp"
#include "scene/images/codecs.hpp"

#include <png.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <stdexcept>

namespace brume::scene {
namespace {

const unsigned char* unsigned_data(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

// libpng's state. Its errors leave by an exception, so that destructors run.
class Png {
public:
    enum class Mode : std::uint8_t { read, write };

    explicit Png(Mode mode)
        : mode_(mode),
          state_((mode == Mode::read ? png_create_read_struct : png_create_write_struct)(
              PNG_LIBPNG_VER_STRING, nullptr,
              [](png_structp, png_const_charp message) { throw std::runtime_error(message); },
              [](png_structp, png_const_charp) {})),
          info_(png_create_info_struct(state_)) {}
    Png(const Png&) = delete;
    Png& operator=(const Png&) = delete;
    ~Png() {
        if (mode_ == Mode::read) {
            png_destroy_read_struct(&state_, &info_, nullptr);
        } else {
            png_destroy_write_struct(&state_, &info_);
        }
    }

    [[nodiscard]] png_structp state() const { return state_; }
    [[nodiscard]] png_infop info() const { return info_; }

    void use_native_byte_order() const {
        if constexpr (std::endian::native == std::endian::little) {
            png_set_swap(state_);
        }
    }

private:
    Mode mode_;
    png_structp state_;
    png_infop info_;
};

// libpng would find this out only once it had decoded all that is there.
void require_whole_png(std::string_view rest) {
    take(rest, 8);
    for (std::string_view type; type != "IEND";) {
        const unsigned char* field = unsigned_data(take(rest, 4));
        const std::size_t length = png_get_uint_32(field);
        type = take(rest, 4);
        take(rest, length + 4);
    }
}

} // namespace

Image decode_png(std::string_view bytes, Decode part) {
    const std::string_view whole = bytes;
    const Png png(Png::Mode::read);
    png_set_read_fn(png.state(), &bytes, [](png_structp state, png_bytep out, std::size_t count) {
        auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(state));
        if (count > rest.size()) {
            png_error(state, "the file is cut short");
        }
        std::memcpy(out, rest.data(), count);
        rest.remove_prefix(count);
    });
    png_read_info(png.state(), png.info());
    require_whole_png(whole);
    png_set_expand(png.state());
    png.use_native_byte_order();
    const int passes = png_set_interlace_handling(png.state());
    png_read_update_info(png.state(), png.info());

    Image image = start_image(
        png_get_image_width(png.state(), png.info()), png_get_image_height(png.state(), png.info()),
        png_get_channels(png.state(), png.info()),
        png_get_bit_depth(png.state(), png.info()) == 16 ? SampleType::uint16 : SampleType::uint8,
        part);
    if (part == Decode::header) {
        return image;
    }
    const std::size_t row_bytes = image.bytes.size() / image.height;
    for (int pass = 0; pass < passes; ++pass) {
        for (std::size_t y = 0; y < image.height; ++y) {
            png_read_row(png.state(), &image.samples<png_byte>()[y * row_bytes], nullptr);
        }
    }
    return image;
}

std::string encode_png(const Image& image) {
    constexpr std::array color_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                     PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    std::string bytes;
    const Png png(Png::Mode::write);
    png_set_write_fn(
        png.state(), &bytes,
        [](png_structp state, png_bytep data, std::size_t count) {
            static_cast<std::string*>(png_get_io_ptr(state))
                ->append(reinterpret_cast<const char*>(data), count);
        },
        [](png_structp) {});
    png_set_IHDR(png.state(), png.info(), image.width, image.height,
                 image.type == SampleType::uint16 ? 16 : 8, color_types.at(image.channels - 1),
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    // Dithered and photographed pictures gain little from a longer search.
    png_set_compression_level(png.state(), 2);
    png_write_info(png.state(), png.info());
    png.use_native_byte_order();
    const std::size_t row_bytes = image.bytes.size() / image.height;
    for (std::size_t y = 0; y < image.height; ++y) {
        png_write_row(png.state(), &image.samples<png_byte>()[y * row_bytes]);
    }
    png_write_end(png.state(), nullptr);
    return bytes;
}

Image decode_jpeg(std::string_view bytes, Decode part) {
    const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
    const auto check = [&](int status) {
        if (status == 0) {
            return;
        }
        const std::string message = tjGetErrorStr2(decoder.get());
        if (bytes.find("\xFF\xD9", bytes.rfind("\xFF\xDA")) == std::string_view::npos) {
            throw std::runtime_error("the file is cut short"); // No end follows its last scan.
        }
        // Some cameras pad their files, which harms no pixel.
        if (tjGetErrorCode(decoder.get()) != TJERR_WARNING ||
            message.find("extraneous bytes") == std::string::npos) {
            throw std::runtime_error(message);
        }
    };
    int width = 0;
    int height = 0;
    int subsampling = 0;
    int color_space = 0;
    check(tjDecompressHeader3(decoder.get(), unsigned_data(bytes), bytes.size(), &width, &height,
                              &subsampling, &color_space));
    if (color_space == TJCS_CMYK || color_space == TJCS_YCCK) {
        throw std::runtime_error("it is a CMYK JPEG; save it as RGB");
    }
    const bool grey = color_space == TJCS_GRAY;
    Image image = start_image(width, height, grey ? 1 : 3, SampleType::uint8, part);
    if (part == Decode::header) {
        return image;
    }
    check(tjDecompress2(decoder.get(), unsigned_data(bytes), bytes.size(),
                        image.samples<unsigned char>().data(), width, 0, height,
                        grey ? TJPF_GRAY : TJPF_RGB, TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS));
    return image;
}

std::string encode_jpeg(const Image& image) {
    constexpr int quality = 95;
    const bool grey = image.channels < 3;
    std::vector<unsigned char> levels;
    for (std::size_t i = 0; grey && i < image.bytes.size(); i += image.channels) {
        levels.push_back(image.samples<unsigned char>()[i]);
    }
    const auto width = static_cast<int>(image.width);
    const auto height = static_cast<int>(image.height);
    const int sampling = grey ? TJSAMP_GRAY : TJSAMP_444;
    const int color_format = image.channels == 4 ? TJPF_RGBX : TJPF_RGB;
    const std::unique_ptr<void, int (*)(tjhandle)> encoder(tjInitCompress(), tjDestroy);
    unsigned long size = tjBufSize(width, height, sampling);
    std::string bytes(size, '\0');
    auto* out = reinterpret_cast<unsigned char*>(bytes.data());
    if (tjCompress2(encoder.get(), grey ? levels.data() : image.samples<unsigned char>().data(),
                    width, 0, height, grey ? TJPF_GRAY : color_format, &out, &size, sampling,
                    quality, TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT) != 0) {
        throw std::runtime_error(tjGetErrorStr2(encoder.get()));
    }
    bytes.resize(size);
    return bytes;
}

Image decode_webp(std::string_view bytes, Decode part) {
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(unsigned_data(bytes), bytes.size(), &features) != VP8_STATUS_OK) {
        throw std::runtime_error("its WebP header is damaged");
    }
    const int channels = features.has_alpha != 0 ? 4 : 3;
    Image image = start_image(features.width, features.height, channels, SampleType::uint8, part);
    if (part == Decode::header) {
        return image;
    }
    const auto decode = channels == 4 ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
    if (decode(unsigned_data(bytes), bytes.size(), image.samples<std::uint8_t>().data(),
               image.bytes.size(), features.width * channels) == nullptr) {
        throw std::runtime_error("the WebP is damaged or animated");
    }
    return image;
}

} // namespace brume::scene

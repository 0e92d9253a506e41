// The formats with integer samples: PNG and WebP. JPEG has a file of its own.
#include "scene/base/bytes.hpp"
#include "scene/images/codecs.hpp"

#include <png.h>
#include <webp/decode.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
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

// The chunks before the end, by type. libpng would find that a file is cut short only once it had
// decoded all that is there, and this version of it knows no cICP.
std::map<std::string_view, std::string_view> png_chunks(std::string_view rest) {
    std::map<std::string_view, std::string_view> chunks;
    take(rest, 8);
    for (std::string_view type; type != "IEND";) {
        const unsigned char* field = unsigned_data(take(rest, 4));
        const std::size_t length = png_get_uint_32(field);
        type = take(rest, 4);
        chunks.emplace(type, take(rest, length + 4).substr(0, length));
    }
    return chunks;
}

// `rest` must outlive the reading.
void read_png_header(const Png& png, std::string_view& rest) {
    png_set_read_fn(png.state(), &rest, [](png_structp state, png_bytep out, std::size_t count) {
        auto& source = *static_cast<std::string_view*>(png_get_io_ptr(state));
        std::memcpy(out, take(source, count).data(), count);
    });
    png_read_info(png.state(), png.info());
}

// The two HDR curves of ITU-R BT.2100. 1 is the white of BT.2408: 203 nits, or 75% of HLG's signal.
float linear_from_pq(float encoded) {
    const double root = std::pow(encoded, 32.0 / 2523);
    const double ratio = std::max(root - 107.0 / 128, 0.0) / (2413.0 / 128 - 2392.0 / 128 * root);
    return static_cast<float>(10000.0 / 203 * std::pow(ratio, 8192.0 / 1305));
}

float linear_from_hlg(float encoded) {
    const auto light = [](double signal) {
        return signal <= 0.5 ? signal * signal / 3
                             : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    };
    return static_cast<float>(light(encoded) / light(0.75));
}

// By the code points of ITU-T H.273 that are common in PNG.
void interpret_cicp(std::string_view cicp, ImageTags& tags) {
    constexpr char bt2020 = 9;
    constexpr char display_p3 = 12;
    constexpr char linear_transfer = 8;
    constexpr char pq_transfer = 16;
    constexpr char hlg_transfer = 18;
    if (cicp[0] == bt2020) {
        tags.chromaticities = {0.708F, 0.292F, 0.17F, 0.797F, 0.131F, 0.046F, 0.3127F, 0.329F};
    } else if (cicp[0] == display_p3) {
        tags.chromaticities = {0.68F, 0.32F, 0.265F, 0.69F, 0.15F, 0.06F, 0.3127F, 0.329F};
    }
    switch (cicp[1]) {
    case linear_transfer:
        tags.curve = gamma_curve(1);
        break;
    case pq_transfer:
        tags.curve = linear_from_pq;
        break;
    case hlg_transfer:
        tags.curve = linear_from_hlg;
        break;
    default:
        tags.curve = {};
    }
}

void write_png_header(const Png& png, const Image& image, const ImageTags& tags) {
    // Chunks that were stored need no profile made for them.
    const bool needs_profile = tags.png_color_chunks.empty() || !tags.icc_profile.empty();
    const std::string profile = needs_profile ? tags.icc_profile_for(image.channels < 3) : "";
    if (!profile.empty()) {
        png_set_benign_errors(png.state(), 1); // libpng objects to some well-known profiles.
        png_set_option(png.state(), PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
        png_set_iCCP(png.state(), png.info(), "ICC profile", PNG_COMPRESSION_TYPE_BASE,
                     unsigned_data(profile), static_cast<png_uint_32>(profile.size()));
    }
    if (tags.pixels_per_metre > 0 || tags.pixel_aspect != 1) {
        const double across = tags.pixels_per_metre > 0 ? tags.pixels_per_metre : 10000;
        png_set_pHYs(png.state(), png.info(), static_cast<png_uint_32>(std::lrint(across)),
                     static_cast<png_uint_32>(std::lrint(across * tags.pixel_aspect)),
                     tags.pixels_per_metre > 0 ? PNG_RESOLUTION_METER : PNG_RESOLUTION_UNKNOWN);
    }
    png_write_info(png.state(), png.info());
    for (const auto& [type, data] : tags.png_color_chunks) {
        png_write_chunk(png.state(), unsigned_data(type), unsigned_data(data), data.size());
    }
}

} // namespace

ImageTags read_png_tags(std::string_view bytes) {
    ImageTags tags;
    for (const auto& [type, data] : png_chunks(bytes)) {
        if (type == "sRGB" || type == "gAMA" || type == "cHRM" || type == "cICP" ||
            type == "mDCV") {
            tags.png_color_chunks.emplace(type, data);
        }
    }
    const Png png(Png::Mode::read);
    read_png_header(png, bytes);

    // From the weakest tag to the strongest. libpng answers for an sRGB chunk in the first two.
    if (double gamma = 0; png_get_gAMA(png.state(), png.info(), &gamma) != 0) {
        tags.curve = gamma_curve(static_cast<float>(1 / gamma));
    }
    if (std::array<double, 8> xy{}; png_get_cHRM(png.state(), png.info(), &xy[6], &xy[7], &xy[0],
                                                 &xy[1], &xy[2], &xy[3], &xy[4], &xy[5]) != 0) {
        std::ranges::copy(xy, tags.chromaticities.begin());
    }
    png_charp name = nullptr;
    int compression = 0;
    png_bytep profile = nullptr;
    png_uint_32 size = 0;
    if (png_get_iCCP(png.state(), png.info(), &name, &compression, &profile, &size) != 0) {
        tags.icc_profile.assign(reinterpret_cast<const char*>(profile), size);
        tags.interpret_icc_profile();
    }
    if (const auto cicp = tags.png_color_chunks.find("cICP");
        cicp != tags.png_color_chunks.end() && cicp->second.size() == 4) {
        interpret_cicp(cicp->second, tags);
    }

    png_uint_32 across = 0;
    png_uint_32 down = 0;
    int unit = 0;
    if (png_get_pHYs(png.state(), png.info(), &across, &down, &unit) != 0 && across > 0 &&
        down > 0) {
        tags.pixel_aspect = static_cast<double>(down) / across;
        tags.pixels_per_metre = unit == PNG_RESOLUTION_METER ? across : 0;
    }
    return tags;
}

Image decode_png(std::string_view bytes, Decode part) {
    const std::string_view whole = bytes;
    const Png png(Png::Mode::read);
    read_png_header(png, bytes);
    png_chunks(whole);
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

std::string encode_png(const Image& image, const ImageTags& tags) {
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
    write_png_header(png, image, tags);
    png.use_native_byte_order();
    const std::size_t row_bytes = image.bytes.size() / image.height;
    for (std::size_t y = 0; y < image.height; ++y) {
        png_write_row(png.state(), &image.samples<png_byte>()[y * row_bytes]);
    }
    png_write_end(png.state(), nullptr);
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

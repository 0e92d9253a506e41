#include "scene/images/codecs.hpp"

#include <cstdio> // jpeglib.h needs FILE.

#include <jpeglib.h>

#include <jerror.h>
#include <libexif/exif-data.h>

#include <cmath>
#include <cstdlib>
#include <stdexcept>

namespace brume::scene {
namespace {

constexpr int exif_marker = JPEG_APP0 + 1;
constexpr int icc_marker = JPEG_APP0 + 2;
constexpr double inches_per_metre = 1 / 0.0254;

using Allocation = std::unique_ptr<unsigned char, decltype(&std::free)>;

[[noreturn]] void throw_jpeg_error(j_common_ptr state) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    state->err->format_message(state, message.data());
    throw std::runtime_error(state->err->msg_code == JWRN_JPEG_EOF ? "the file is cut short"
                                                                   : message.data());
}

// libjpeg's state. Its errors leave by an exception, and so do warnings that mean lost pixels.
template <typename State>
struct Jpeg {
    Jpeg() {
        state.err = jpeg_std_error(&errors);
        errors.error_exit = throw_jpeg_error;
        errors.emit_message = [](j_common_ptr common, int level) {
            const int code = common->err->msg_code;
            if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_BOGUS_ICC) {
                throw_jpeg_error(common);
            }
        };
    }
    Jpeg(const Jpeg&) = delete;
    Jpeg& operator=(const Jpeg&) = delete;
    ~Jpeg() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&state)); }

    jpeg_error_mgr errors{};
    State state{};
};

void read_jpeg_header(jpeg_decompress_struct& state, std::string_view bytes) {
    jpeg_create_decompress(&state);
    jpeg_mem_src(&state, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_save_markers(&state, exif_marker, 0xFFFF);
    jpeg_save_markers(&state, icc_marker, 0xFFFF);
    jpeg_read_header(&state, TRUE);
}

std::optional<int> exif_orientation(const jpeg_marker_struct& marker) {
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
        exif_data_new_from_data(marker.data, marker.data_length), exif_data_unref);
    const ExifEntry* entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (entry == nullptr || entry->size < 2) {
        return std::nullopt;
    }
    const int code = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
    return code >= 1 && code <= 8 ? code : 1;
}

} // namespace

Image decode_jpeg(std::string_view bytes, Decode part) {
    Jpeg<jpeg_decompress_struct> jpeg;
    jpeg_decompress_struct& state = jpeg.state;
    read_jpeg_header(state, bytes);
    if (state.out_color_space == JCS_CMYK) {
        throw std::runtime_error("it is a CMYK JPEG; save it as RGB");
    }
    const bool is_grey = state.out_color_space == JCS_GRAYSCALE;
    Image image = start_image(state.image_width, state.image_height, is_grey ? 1 : 3,
                              SampleType::uint8, part);
    if (part == Decode::header) {
        return image;
    }
    // A small progressive file can ask for any number of passes over a large picture.
    jpeg_progress_mgr progress{.progress_monitor = [](j_common_ptr common) {
        if (reinterpret_cast<j_decompress_ptr>(common)->input_scan_number > 500) {
            throw std::runtime_error("it has more than 500 scans");
        }
    }};
    state.progress = &progress;
    state.out_color_space = is_grey ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_start_decompress(&state);
    for (std::size_t y = 0; y < image.height; ++y) {
        JSAMPROW row = &image.samples<JSAMPLE>()[y * image.width * image.channels];
        jpeg_read_scanlines(&state, &row, 1);
    }
    jpeg_finish_decompress(&state);
    return image;
}

ImageTags read_jpeg_tags(std::string_view bytes) {
    Jpeg<jpeg_decompress_struct> jpeg;
    jpeg_decompress_struct& state = jpeg.state;
    read_jpeg_header(state, bytes);
    ImageTags tags;
    for (const jpeg_marker_struct* at = state.marker_list; at != nullptr; at = at->next) {
        if (at->marker == exif_marker) {
            tags.orientation = exif_orientation(*at).value_or(tags.orientation);
        }
    }
    JOCTET* profile = nullptr;
    unsigned size = 0;
    if (jpeg_read_icc_profile(&state, &profile, &size) == TRUE) {
        const Allocation owner(profile, std::free);
        tags.icc_profile.assign(reinterpret_cast<const char*>(profile), size);
        tags.interpret_icc_profile();
    }
    if (state.X_density > 0 && state.Y_density > 0) {
        tags.pixel_aspect = static_cast<double>(state.Y_density) / state.X_density;
        const double units_per_metre = state.density_unit == 1 ? inches_per_metre : 100;
        tags.pixels_per_metre = state.density_unit == 0 ? 0 : state.X_density * units_per_metre;
    }
    return tags;
}

std::string encode_jpeg(const Image& image, const ImageTags& tags) {
    constexpr int quality = 95;
    const bool is_grey = image.channels < 3;
    Jpeg<jpeg_compress_struct> jpeg;
    jpeg_compress_struct& state = jpeg.state;
    jpeg_create_compress(&state);
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&state, &bytes, &size);
    state.image_width = image.width;
    state.image_height = image.height;
    state.input_components = is_grey ? 1 : static_cast<int>(image.channels);
    const J_COLOR_SPACE color_space = image.channels == 4 ? JCS_EXT_RGBX : JCS_RGB;
    state.in_color_space = is_grey ? JCS_GRAYSCALE : color_space;
    jpeg_set_defaults(&state);
    jpeg_set_quality(&state, quality, TRUE);
    state.comp_info[0].h_samp_factor = state.comp_info[0].v_samp_factor = 1; // Full chroma.
    if (tags.pixels_per_metre > 0 || tags.pixel_aspect != 1) {
        state.density_unit = tags.pixels_per_metre > 0 ? 1 : 0;
        const double across =
            tags.pixels_per_metre > 0 ? tags.pixels_per_metre / inches_per_metre : 1000;
        state.X_density = static_cast<UINT16>(std::lrint(across));
        state.Y_density = static_cast<UINT16>(std::lrint(across * tags.pixel_aspect));
    }
    jpeg_start_compress(&state, TRUE);
    if (const std::string profile = tags.icc_profile_for(is_grey); !profile.empty()) {
        jpeg_write_icc_profile(&state, reinterpret_cast<const JOCTET*>(profile.data()),
                               static_cast<unsigned>(profile.size()));
    }
    std::vector<JSAMPLE> levels(std::size_t{image.width} * state.input_components);
    const std::size_t step = is_grey ? image.channels : 1;
    for (std::size_t y = 0; y < image.height; ++y) {
        const JSAMPLE* from = &image.samples<JSAMPLE>()[y * image.width * image.channels];
        for (std::size_t i = 0; i < levels.size(); ++i) {
            levels[i] = from[i * step];
        }
        JSAMPROW row = levels.data();
        jpeg_write_scanlines(&state, &row, 1);
    }
    jpeg_finish_compress(&state);
    const Allocation owner(bytes, std::free);
    return {reinterpret_cast<const char*>(bytes), size};
}

} // namespace brume::scene

#include "apply/plate.hpp"

#include "apply/formats.hpp"
#include "scene/base/error.hpp"
#include "scene/base/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace brume::apply {
namespace {

// Renderers mark the background with 1e10, FLT_MAX or the largest half float.
constexpr float least_sky_value = 1e9F;
constexpr float largest_half = 65504;

bool is_exr(std::string_view bytes) {
    return bytes.starts_with("\x76\x2F\x31\x01");
}

template <typename Work>
auto blaming(const std::string& path, const Work& work) {
    try {
        return work();
    } catch (const scene::Error&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        throw scene::Error({path}, error.what());
    }
}

template <typename Sample>
std::vector<float> first_channel(const scene::Image& image) {
    const std::span<const Sample> samples = image.samples<Sample>();
    if (image.channels == 1) {
        return {samples.begin(), samples.end()};
    }
    std::vector<float> values(samples.size() / image.channels);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Sample* pixel = &samples[i * image.channels];
        values[i] = pixel[0];
        const auto differs = [&](Sample other) { return other > 0 && other != pixel[0]; };
        if (image.channels >= 3 && (differs(pixel[1]) || differs(pixel[2]))) {
            throw std::runtime_error("this is a colour picture, not depth: its channels differ");
        }
    }
    return values;
}

RawDepth depth_of(const scene::Image& image) {
    if (image.type == scene::SampleType::uint8) {
        return {.integer_bits = 8};
    }
    if (image.type == scene::SampleType::uint16) {
        return {image.width, image.height, first_channel<std::uint16_t>(image), 16};
    }
    return {image.width, image.height, first_channel<float>(image), 0};
}

void check_size(std::uint32_t width, std::uint32_t height) {
    if (std::max(width, height) > max_side_pixels || std::size_t{width} * height > max_pixels) {
        throw std::runtime_error(
            fmt::format("the image is {}x{}; the limit is {} a side and {} pixels", width, height,
                        max_side_pixels, max_pixels));
    }
}

// These two refuse a picture that is too large by its header.
scene::Image decode_within_limit(std::string_view bytes, const std::string& path) {
    const scene::Image header = scene::decode_image(bytes, path, scene::Decode::header);
    check_size(header.width, header.height);
    return scene::decode_image(bytes, path);
}

scene::ExrFile open_within_limit(std::string_view bytes) {
    scene::ExrFile file(bytes);
    check_size(file.size()[0], file.size()[1]);
    return file;
}

RawDepth read_depth_file(const std::string& path, const std::string& layer) {
    const std::string bytes = scene::read_file(path);
    if (bytes.starts_with("\x93NUMPY")) {
        return decode_npy(bytes);
    }
    if (bytes.starts_with("PK\3\4")) {
        throw std::runtime_error("this is a zip or .npz archive; save one array with numpy.save");
    }
    if (!is_exr(bytes)) {
        return depth_of(decode_within_limit(bytes, path));
    }
    scene::ExrFile file = open_within_limit(bytes);
    const std::optional<scene::Image> named = read_depth_layer(file, layer);
    return named ? depth_of(*named) : depth_of(file.read_picture());
}

// Also the depth, if `depth` is given.
scene::Image read_color_file(const std::string& path, const std::string& layer, RawDepth* depth) {
    const std::string bytes = scene::read_file(path);
    if (!is_exr(bytes)) {
        scene::Image image = upright(decode_within_limit(bytes, path), bytes);
        if (depth != nullptr) {
            throw std::runtime_error(
                "only an EXR can hold its own depth; name a file with --depth");
        }
        return image;
    }
    scene::ExrFile file = open_within_limit(bytes);
    scene::Image image = read_color_layer(file, layer);
    if (depth != nullptr) {
        const std::optional<scene::Image> named = read_depth_layer(file, layer);
        if (!named) {
            throw std::runtime_error("it has no depth channel, such as Z or ViewLayer.Depth.Z; "
                                     "render with the Z pass on, or name a file with --depth");
        }
        *depth = depth_of(*named);
    }
    return image;
}

void convert_disparity(RawDepth& raw, double focal_baseline) {
    // Cityscapes stores 256 * disparity + 1, and 0 where it has none.
    const bool is_packed = raw.integer_bits > 0;
    const float offset = is_packed ? 1 : 0;
    const auto numerator = static_cast<float>(focal_baseline * (is_packed ? 256 : 1));
    for (float& value : raw.values) {
        const float depth = numerator / (value - offset);
        value = depth > 0 && value > 0 ? depth : missing_depth;
    }
}

void convert_distance(RawDepth& raw, double units_per_metre) {
    const auto units = static_cast<float>(units_per_metre);
    const float sky_mark = raw.integer_bits == 0 ? largest_half : least_sky_value;
    std::size_t in_front = 0;
    std::size_t behind = 0;
    for (float& value : raw.values) {
        const float metres = value / units;
        const bool is_sky = std::abs(value) >= least_sky_value || value == sky_mark;
        in_front += !is_sky && metres > 0 ? 1 : 0;
        behind += !is_sky && metres < 0 ? 1 : 0;
        value = is_sky ? sky_depth : metres > 0 ? metres : missing_depth;
    }
    if (in_front == 0 && behind > 0) {
        throw std::runtime_error("every depth is negative; if it counts along -Z, give a negative "
                                 "--depth-scale, such as -1");
    }
}

DepthKind convert_to_metres(RawDepth& raw, const PlateFormat& format,
                            std::optional<double> focal_baseline) {
    const bool is_integer = raw.integer_bits > 0;
    const bool lacks_scale = is_integer && !format.units_per_metre;
    const DepthKind kind = format.depth_kind.value_or(
        lacks_scale && focal_baseline ? DepthKind::disparity : DepthKind::view);
    if (kind == DepthKind::disparity) {
        if (!focal_baseline) {
            throw std::runtime_error(
                "disparity needs --camera with a JSON file that has a baseline");
        }
        convert_disparity(raw, *focal_baseline);
        return kind;
    }
    if (lacks_scale) {
        throw std::runtime_error(fmt::format(
            "{}-bit depth has no unit: give --depth-scale (256 for KITTI, 1000 for millimetres), "
            "or for Cityscapes disparity the frame's --camera JSON, with its baseline",
            raw.integer_bits));
    }
    if (is_integer && std::abs(*format.units_per_metre) < 1) {
        throw std::runtime_error(
            fmt::format("--depth-scale is how many units make a metre; did you mean {:g}?",
                        1 / *format.units_per_metre));
    }
    convert_distance(raw, format.units_per_metre.value_or(1));
    return kind;
}

} // namespace

Plate read_plate(const std::string& color_path, const std::string& depth_path,
                 const PlateFormat& format, std::optional<double> focal_baseline) {
    RawDepth raw;
    scene::Image color = blaming(color_path, [&] {
        return read_color_file(color_path, format.layer, depth_path.empty() ? &raw : nullptr);
    });
    const DepthKind kind = blaming(depth_path.empty() ? color_path : depth_path, [&] {
        if (!depth_path.empty()) {
            raw = read_depth_file(depth_path, format.layer);
        }
        if (raw.integer_bits == 8) {
            throw std::runtime_error("8-bit depth is too coarse for fog and has no unit; save it "
                                     "as EXR, PFM, .npy or 16-bit PNG");
        }
        if (raw.width != color.width || raw.height != color.height) {
            throw std::runtime_error(
                fmt::format("the sizes differ: the depth is {}x{}, but {} is {}x{}", raw.width,
                            raw.height, color_path, color.width, color.height));
        }
        return convert_to_metres(raw, format, focal_baseline);
    });
    return {std::move(color), std::move(raw.values), kind == DepthKind::ray};
}

} // namespace brume::apply

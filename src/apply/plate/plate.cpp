#include "apply/plate/plate.hpp"

#include "apply/plate/formats.hpp"
#include "scene/base/error.hpp"
#include "scene/base/files.hpp"

#include <fmt/core.h>
#include <opencv2/core.hpp>

#include <algorithm>
#include <cmath>

namespace brume::apply {
namespace {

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

RawDepth depth_of(const scene::Image& image) {
    constexpr std::array bits{8U, 16U, 0U}; // As scene::SampleType.
    RawDepth raw{.integer_bits = bits[static_cast<std::size_t>(image.type)]};
    if (image.channels == 1) {
        as_matrix(image).convertTo(raw.values, CV_32F);
        return raw;
    }
    std::vector<cv::Mat> channels;
    cv::split(as_matrix(image), channels);
    channels[0].convertTo(raw.values, CV_32F);
    const float tolerance = raw.integer_bits == 8 ? 4 : 0; // For a JPEG's noise.
    for (std::size_t i = 1; image.channels >= 3 && i < 3; ++i) {
        const cv::Mat1f other = channels[i];
        if (!std::ranges::equal(pixels_of(raw.values), pixels_of(other), [&](float a, float b) {
                return !(b > 0) || a == b || std::abs(a - b) <= tolerance;
            })) {
            throw std::runtime_error("this is a colour picture, not depth: its channels differ. If "
                                     "it is depth in false colour, save it as grey");
        }
    }
    return raw;
}

RawDepth depth_of(const scene::Image& image, const scene::ExrFile& file) {
    RawDepth raw = depth_of(image);
    raw.is_exr = true;
    raw.frame = file.tags().frame;
    return raw;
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
    scene::ExrFile file(bytes, scene::ExrFile::Window::with_overscan);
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
    return depth_of(named ? *named : file.read_picture(), file);
}

Picture decode_plain_picture(std::string_view bytes, const std::string& path) {
    Picture picture{decode_within_limit(bytes, path)};
    if (bytes.starts_with("\x89PNG")) {
        picture.tags = scene::read_png_tags(bytes);
    } else if (bytes.starts_with("\xFF\xD8")) {
        picture.tags = scene::read_jpeg_tags(bytes);
    }
    if (picture.tags.orientation > 1) {
        picture.image =
            as_image(upright(as_matrix(picture.image), picture.tags.orientation), picture.image);
    }
    if (picture.tags.orientation >= 5) {
        picture.tags.pixels_per_metre *= picture.tags.pixel_aspect;
        picture.tags.pixel_aspect = 1 / picture.tags.pixel_aspect;
    }
    return picture;
}

// Also the depth, if `depth` is given.
Picture read_color_file(const std::string& path, const PlateFormat& format, RawDepth* depth) {
    const std::string bytes = scene::read_file(path);
    Picture picture;
    if (is_exr(bytes)) {
        scene::ExrFile file = open_within_limit(bytes);
        picture = {read_color_layer(file, format.layer), file.tags()};
        if (depth != nullptr) {
            const std::optional<scene::Image> named = read_depth_layer(file, format.layer);
            if (!named) {
                throw std::runtime_error("it has no depth channel, such as Z or ViewLayer.Depth.Z; "
                                         "render with the Z pass on, or name a file with --depth");
            }
            *depth = depth_of(*named, file);
        }
    } else {
        picture = decode_plain_picture(bytes, path);
        if (depth != nullptr) {
            throw std::runtime_error(
                "only an EXR can hold its own depth; name a file with --depth");
        }
    }
    if (format.curve) {
        picture.curve = format.curve;
    } else if (picture.tags.curve) {
        picture.curve = std::make_shared<Curve>(picture.tags.curve);
    }
    return picture;
}

void turn_depth_upright(Plate& plate, std::optional<DepthOrder> order) {
    const int orientation = plate.picture.tags.orientation;
    if (orientation == 1 ||
        (order ? *order : guess_depth_order(plate.picture, plate.depth)) == DepthOrder::upright) {
        return;
    }
    plate.depth = upright(plate.depth, orientation);
    if (!order) {
        plate.warnings.emplace_back(
            "Exif turns the picture, and the depth fits it as stored, so it "
            "is turned too; --depth-order upright would leave it");
    }
}

// Depth of another size must show the same view. Networks round each side to some multiple, or
// squash the picture square; a map of nearly the picture's size is far more likely a crop.
void check_shapes(cv::Size depth, cv::Size frame, DepthKind kind, const std::string& color_path) {
    const double across = static_cast<double>(depth.width) / frame.width;
    const double down = static_cast<double>(depth.height) / frame.height;
    const bool is_resized = std::abs(across - 1) > 0.15 && std::abs(down - 1) > 0.15;
    const double rounding = 1.0 / std::min(depth.width, depth.height);
    const double tolerance = is_resized ? 0.05 : std::min(rounding, 0.005);
    const bool is_transposed = (depth.width - depth.height) * (frame.width - frame.height) < 0;
    const bool may_be_squashed =
        kind == DepthKind::inverse ? !is_transposed : is_resized && depth.width == depth.height;
    if (std::abs(across / down - 1) > tolerance && !may_be_squashed) {
        throw std::runtime_error(fmt::format(
            "the sizes differ, and so do the shapes: the depth is {}x{}, but {} is {}x{}; crop or "
            "turn one to show what the other does",
            depth.width, depth.height, color_path, frame.width, frame.height));
    }
}

// Gives the depth the picture's overscan, by repeating its border if it has none of its own.
void match_frames(Plate& plate, const std::optional<scene::PixelRect>& depth_frame,
                  const std::string& color_path) {
    const cv::Size size = plate.picture.size();
    if (plate.depth.size() == size && (!depth_frame || depth_frame == plate.picture.tags.frame)) {
        return;
    }
    if (depth_frame) {
        plate.depth =
            plate.depth({depth_frame->x, depth_frame->y, depth_frame->width, depth_frame->height})
                .clone();
    }
    const cv::Rect frame = plate.picture.frame();
    check_shapes(plate.depth.size(), frame.size(), plate.storage.kind, color_path);
    const auto across = [&](int pixels) { return pixels * plate.depth.cols / frame.width; };
    const auto down = [&](int pixels) { return pixels * plate.depth.rows / frame.height; };
    cv::Mat1f padded;
    cv::copyMakeBorder(plate.depth, padded, down(frame.y), down(size.height - frame.br().y),
                       across(frame.x), across(size.width - frame.br().x), cv::BORDER_REPLICATE);
    plate.depth = padded;
}

} // namespace

Picture read_picture(const std::string& path, const PlateFormat& format) {
    return blaming(path, [&] { return read_color_file(path, format, nullptr); });
}

Plate read_plate(const std::string& color_path, const std::string& depth_path,
                 const PlateFormat& format, const std::optional<Calibration>& calibration) {
    RawDepth raw;
    Plate plate{blaming(color_path, [&] {
        return read_color_file(color_path, format, depth_path.empty() ? &raw : nullptr);
    })};
    const int frame_width = plate.picture.frame().width;
    if (calibration) {
        plate.calibration = calibration->for_width(frame_width);
    }
    blaming(depth_path.empty() ? color_path : depth_path, [&] {
        if (!depth_path.empty()) {
            raw = read_depth_file(depth_path, format.layer);
        }
        plate.storage = convert_to_metres(raw, format, plate.calibration, frame_width);
        plate.depth = raw.values;
        turn_depth_upright(plate, format.depth_order);
        match_frames(plate, raw.frame, color_path);
    });
    return plate;
}

} // namespace brume::apply

#include "apply/worker.hpp"

#include "scene/base/files.hpp"
#include "scene/images/codecs.hpp"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>

namespace brume::apply {
namespace {

using scene::SampleType;

// As many bits as the input has, as far as the format holds them.
SampleType type_for(const std::string& path, SampleType input) {
    if (names_jpeg(path)) {
        return SampleType::uint8;
    }
    if (scene::image_format_for(path) != scene::ImageFormat::png) {
        return SampleType::float32;
    }
    return input == SampleType::uint8 ? SampleType::uint8 : SampleType::uint16;
}

double frame_number(const std::string& path) {
    constexpr const char* digits = "0123456789";
    const std::string stem = std::filesystem::path(path).stem().string();
    const std::size_t last = stem.find_last_of(digits);
    const std::size_t first = stem.find_last_not_of(digits, last) + 1;
    if (last == std::string::npos || last - first >= 12) {
        throw scene::Error({path}, "--fps needs a frame number in the file's name");
    }
    return std::stod(stem.substr(first, last + 1 - first));
}

// A calibration for the full-size pictures of a set that was scaled down would bend every ray.
void check_fits(const Calibration& calibration, const Files& files, glm::uvec2 size) {
    const glm::dvec2 point = calibration.principal_point;
    if (point.x < 0 || point.y < 0 || point.x > 0.9 * size.x || point.y > 0.9 * size.y) {
        throw scene::Error({files.camera},
                           fmt::format("the principal point ({:g}, {:g}) is at or past the edge of "
                                       "{}, which is {}x{}; was the picture scaled?",
                                       point.x, point.y, files.color, size.x, size.y));
    }
}

} // namespace

bool names_jpeg(const std::string& path) {
    const std::string ending = scene::file_ending(path);
    return ending == ".jpg" || ending == ".jpeg";
}

double Worker::treat_holes(const Files& files, Plate& plate) {
    const auto is_missing = [](float depth) { return std::isnan(depth); };
    const auto count = static_cast<std::size_t>(std::ranges::count_if(plate.depth, is_missing));
    if (settings_.missing == Missing::far) {
        std::ranges::replace_if(plate.depth, is_missing, sky_depth);
    } else if (settings_.missing == Missing::fill && count == plate.depth.size()) {
        throw scene::Error({files.depth.empty() ? files.color : files.depth},
                           "every depth is zero or NaN, so there is nothing to fill from; if it is "
                           "all sky, give --missing far");
    } else if (settings_.missing == Missing::fill && count > 0) {
        const bool can_guide = plate.color.type == SampleType::uint8 && plate.color.channels >= 3;
        const scene::Image levels =
            can_guide ? scene::Image() : to_display_levels(plate.color, settings_.curve);
        filler_.fill(Guide(can_guide ? plate.color : levels), plate.depth);
    }
    return static_cast<double>(count) / static_cast<double>(plate.depth.size());
}

void Worker::write(const std::string& path, const scene::Image& image) const {
    const std::filesystem::path folder = std::filesystem::path(path).parent_path();
    if (settings_.makes_folders && !folder.empty()) {
        std::error_code error;
        std::filesystem::create_directories(folder, error);
        if (error) {
            throw scene::Error({path}, "cannot make the file's folder: " + error.message());
        }
    }
    if (names_jpeg(path)) {
        scene::write_file(path, scene::encode_jpeg(image));
    } else {
        scene::write_image(path, image);
    }
}

Report Worker::run(const Files& files, const stage::Progress& progress) {
    const double time =
        settings_.time + (settings_.fps ? frame_number(files.color) / *settings_.fps : 0);
    const std::optional<Calibration> calibration =
        files.camera.empty() ? settings_.calibration : read_calibration(files.camera);
    std::optional<double> focal_baseline;
    if (calibration && calibration->baseline) {
        focal_baseline = calibration->focal_length.x * *calibration->baseline;
    }
    Plate plate = read_plate(files.color, files.depth, settings_.format, focal_baseline);
    const Camera camera(settings_.camera, time, {plate.color.width, plate.color.height},
                        calibration);
    if (!files.camera.empty()) {
        check_fits(*calibration, files, camera.size());
    }
    if (plate.is_ray_length) {
        camera.view_depth_from_ray_length(plate.depth);
    }

    Report report{.missing_share = treat_holes(files, plate)};
    if (settings_.needs_airlight && !settings_.airlight) {
        report.estimated_airlight = estimate_airlight(plate.color, plate.depth, settings_.curve);
    }
    const std::optional<glm::vec3> airlight =
        settings_.airlight ? settings_.airlight : report.estimated_airlight;
    const Blend blend{settings_.curve, type_for(files.output, plate.color.type),
                      settings_.legacy_blending};
    scene::Image picture;
    scene::Image transmittance;
    pass_.draw({camera, plate.depth, time, airlight, progress}, [&](FogImage fog) {
        picture = composite(plate.color, plate.depth, fog, blend);
        if (!files.transmittance.empty()) {
            transmittance = transmittance_image(plate.color, plate.depth, fog,
                                                type_for(files.transmittance, SampleType::float32));
        }
    });
    write(files.output, picture);
    if (!files.transmittance.empty()) {
        write(files.transmittance, transmittance);
    }
    return report;
}

} // namespace brume::apply

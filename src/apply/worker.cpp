#include "apply/worker.hpp"

#include "apply/depth/survey.hpp"
#include "apply/fog/even_fog.hpp"
#include "apply/fog/mixed_pixels.hpp"
#include "apply/fog/silhouettes.hpp"
#include "common/utf8_paths.hpp"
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
    const std::string stem = to_path(path).stem().string();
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

bool names_exr(const std::string& path) {
    return scene::file_ending(path) == ".exr";
}

// The transmittance lies as the picture does, but is no colour.
scene::ImageTags geometry_of(const scene::ImageTags& tags) {
    return {.pixel_aspect = tags.pixel_aspect, .frame = tags.frame, .exr_header = tags.exr_header};
}

// For a format whose profile holds nothing past white. Says whether the curve went past it.
bool drop_hdr_curve(scene::ImageTags& tags) {
    const bool is_hdr = tags.curve && tags.curve(1) > 2;
    if (is_hdr) {
        tags.curve = {};
        tags.icc_profile.clear();
    }
    return is_hdr;
}

} // namespace

bool names_jpeg(const std::string& path) {
    const std::string ending = scene::file_ending(path);
    return ending == ".jpg" || ending == ".jpeg";
}

Report Worker::prepare_depth(const Files& files, const Camera& camera, Plate& plate) {
    Report report{.refined = settings_.refine, .warnings = std::move(plate.warnings)};
    for (std::string& doubt : doubts_about(plate, settings_.format, settings_.fog_metres)) {
        report.warnings.push_back(std::move(doubt));
    }
    if (report.refined == Refine::automatic && settings_.missing == Missing::keep) {
        report.refined = Refine::off;
    } else if (report.refined == Refine::automatic && looks_measured(plate.depth, plate.storage)) {
        report.refined = Refine::measured;
    }
    try {
        report.missing_share = refiner_.refine(
            plate, settings_.missing, report.refined == Refine::measured, settings_.fog_metres);
    } catch (const std::domain_error& error) {
        throw scene::Error({files.depth_source()}, error.what());
    }
    if (plate.storage.kind == DepthKind::ray) {
        camera.view_depth_from_ray_length(plate.depth);
    }
    if (report.refined == Refine::automatic) {
        report.refined =
            has_soft_silhouettes(plate.picture, plate.depth) ? Refine::rendered : Refine::off;
    }
    return report;
}

void Worker::fit_to_pixels(FogImage fog, const glm::vec3& tint_exponents, const Plate& plate,
                           Refine refined, bool is_premultiplied) const {
    for (std::size_t i = 0; settings_.legacy_blending && i < fog.size(); ++i) {
        fog[i] *= glm::vec4(1.0F - tinted(fog[i].a, tint_exponents), 1);
    }
    if (refined == Refine::rendered) {
        fog_mixed_pixels(plate.picture, is_premultiplied, plate.depth, fog, tint_exponents);
    }
    const std::span<const float> depth = pixels_of(plate.depth);
    for (std::size_t i = 0; settings_.missing == Missing::keep && i < fog.size(); ++i) {
        fog[i] = std::isnan(depth[i]) ? glm::vec4(0, 0, 0, 1) : fog[i];
    }
}

void Worker::write(const std::string& path, const scene::Image& image, const Picture& source,
                   const scene::ImageTags& tags) const {
    const std::filesystem::path folder = to_path(path).parent_path();
    if (settings_.makes_folders && !folder.empty()) {
        std::error_code error;
        std::filesystem::create_directories(folder, error);
        if (error) {
            throw scene::Error({path}, "cannot make the file's folder: " + error.message());
        }
    }
    if (names_exr(path)) {
        scene::write_file(path, scene::encode_exr(image, tags));
        return;
    }
    // Only an EXR has room for overscan.
    const scene::Image cropped =
        tags.frame ? as_image(as_matrix(image)(source.frame()), image) : scene::Image();
    const scene::Image& shown = tags.frame ? cropped : image;
    if (shown.type == SampleType::float32) {
        scene::write_image(path, shown);
    } else {
        scene::write_file(path,
                          (names_jpeg(path) ? scene::encode_jpeg : scene::encode_png)(shown, tags));
    }
}

Report Worker::run(const Files& files, const stage::Progress& progress) {
    const double time =
        settings_.time + (settings_.fps ? frame_number(files.color) / *settings_.fps : 0);
    Plate plate = read_plate(files.color, files.depth, settings_.format,
                             files.camera.empty() ? settings_.lens.calibration
                                                  : read_calibration(files.camera));
    Picture& picture = plate.picture;
    if (!files.camera.empty()) {
        check_fits(*plate.calibration, files, {picture.frame().width, picture.frame().height});
    }
    const Camera camera(settings_.camera, time, picture, {plate.calibration, settings_.lens.shift});
    Report report = prepare_depth(files, camera, plate);

    // A PNG's colour is fogged as it would be if it were opaque.
    bool is_premultiplied = picture.has_alpha() && picture.image.type == SampleType::float32;
    if (is_premultiplied && scene::file_ending(files.output) == ".png") {
        divide_by_alpha(picture.image);
        is_premultiplied = false;
    }
    scene::Image result;
    scene::Image transmittance;
    const glm::vec3 tint =
        settings_.pass != nullptr ? settings_.pass->tint_exponents(time) : glm::vec3(1);
    const bool drops_hdr = names_jpeg(files.output) && drop_hdr_curve(picture.tags);
    const Curve& curve = drops_hdr && !settings_.format.curve ? *Curve::srgb() : *picture.curve;
    const auto use = [&](FogImage fog) {
        fit_to_pixels(fog, tint, plate, report.refined, is_premultiplied);
        result = composite(picture, fog, tint, type_for(files.output, picture.image.type), curve);
        if (!files.transmittance.empty()) {
            transmittance = transmittance_image(picture.size(), fog, tint,
                                                type_for(files.transmittance, SampleType::float32));
        }
    };
    if (settings_.pass != nullptr) {
        settings_.pass->draw({camera, plate.depth, time, progress}, use);
    } else {
        if (!settings_.airlight) {
            report.estimated_airlight = estimate_airlight(picture, pixels_of(plate.depth));
        }
        even_fog_.resize(plate.depth.total());
        draw_even_fog(camera, plate.depth, settings_.fog_metres,
                      settings_.airlight ? *settings_.airlight : *report.estimated_airlight,
                      even_fog_);
        use(even_fog_);
    }
    if (picture.has_alpha() && !is_premultiplied && names_exr(files.output)) {
        multiply_by_alpha(result);
    }

    write(files.output, result, picture, picture.tags);
    if (!files.transmittance.empty()) {
        write(files.transmittance, transmittance, picture, geometry_of(picture.tags));
    }
    return report;
}

} // namespace brume::apply

#include "apply/batch.hpp"
#include "apply/fog/light_units.hpp"
#include "cli/common.hpp"
#include "scene/base/files.hpp"
#include "scene/toml/store.hpp"
#include "system/system.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cstdio>
#include <thread>

namespace brume::cli {
namespace {

constexpr std::array<const char*, 4> depth_kind_names{"view", "ray", "disparity", "inverse"};
constexpr std::array<const char*, 2> depth_order_names{"upright", "stored"};
constexpr std::array<const char*, 4> refine_names{"auto", "off", "rendered", "measured"};
constexpr std::array<const char*, 3> shadows_names{"meshes", "depth", "none"};
constexpr std::array<const char*, 3> missing_names{"fill", "far", "keep"};

struct ApplyArguments {
    apply::Files files;
    SceneArguments scene;
    std::optional<double> visibility;
    std::string airlight;
    std::string layer;
    bool linear = false;
    bool srgb = false;
    std::string depth_kind;
    std::optional<double> depth_scale;
    std::string depth_range;
    std::string depth_order;
    std::string missing = missing_names[0];
    std::string refine = refine_names[0];
    std::string shadows;
    std::optional<double> fov;
    std::optional<double> horizontal_fov;
    std::string intrinsics;
    std::string shift;
    std::optional<double> time;
    std::optional<double> fps;
    double jobs = std::max(std::thread::hardware_concurrency(), 1U);

    [[nodiscard]] int lens_count() const {
        return int{fov.has_value()} + int{horizontal_fov.has_value()} + int{!intrinsics.empty()} +
               int{!files.camera.empty()};
    }
};

void require(bool holds, const std::string& message) {
    if (!holds) {
        throw UsageError(message);
    }
}

bool is_float_output(const std::string& path) {
    const std::string ending = scene::file_ending(path);
    return ending == ".exr" || ending == ".pfm";
}

void check_arguments(const ApplyArguments& arguments) {
    const apply::Files& files = arguments.files;
    require(arguments.visibility.has_value() == arguments.scene.path.empty(),
            "apply needs either --visibility METRES or --scene FILE");
    if (arguments.visibility) {
        require(*arguments.visibility >= 1e-6, "--visibility must be at least 0.000001 metres");
        require(arguments.scene.all_overrides().empty() && !arguments.time && !arguments.fps &&
                    arguments.shadows.empty(),
                "--set, --method, --quality, --time, --fps and --shadows are for --scene");
    } else {
        require(arguments.airlight.empty(),
                "--airlight is for --visibility; a scene has fog.ambient and fog.emission");
    }
    require(arguments.lens_count() <= 1,
            "give only one of --fov, --horizontal-fov, --intrinsics and --camera");
    const double fov = arguments.fov.value_or(arguments.horizontal_fov.value_or(1));
    require(fov >= 0.001 && fov <= 179.9, "a field of view must be from 0.001 to 179.9 degrees");
    require(arguments.depth_scale != 0, "--depth-scale cannot be 0");
    require(arguments.depth_range.empty() || !arguments.depth_scale,
            "give only one of --depth-scale and --depth-range");
    require(arguments.depth_range.empty() || arguments.depth_kind != depth_kind_names[2],
            "disparity of no known scale is --depth-kind inverse, with --depth-range");
    require(arguments.shift.empty() || (arguments.intrinsics.empty() && files.camera.empty()),
            "--intrinsics and --camera have their own principal point, so leave out --shift");
    require(!arguments.linear || !arguments.srgb, "give only one of --linear and --srgb");
    require(arguments.fps.value_or(1) > 0, "--fps must be above 0");
    require(arguments.jobs >= 1, "--jobs must be 1 or more");

    const auto is_lossless = [](const std::string& path) {
        return is_float_output(path) || scene::file_ending(path) == ".png";
    };
    require(is_lossless(files.output) || apply::names_jpeg(files.output),
            "-o must end in .png, .jpg, .exr or .pfm, not '" + files.output + "'");
    require(files.transmittance.empty() || is_lossless(files.transmittance),
            "--transmittance must end in .png, .exr or .pfm, not '" + files.transmittance + "'");
    for (const std::string* path :
         {&files.depth, &files.camera, &files.output, &files.transmittance}) {
        require(apply::is_pattern(files.color) || !apply::is_pattern(*path),
                "'" + *path + "' has {}, but COLOR has none to match");
    }
}

std::vector<double> numbers_of(const std::string& text) {
    return apply::parse_numbers(text).value_or(std::vector<double>());
}

glm::vec3 parse_airlight(const ApplyArguments& arguments) {
    const std::string& text = arguments.airlight;
    const std::vector<double> rgb = numbers_of(text);
    require(rgb.size() == 3 && std::ranges::min(rgb) >= 0 && std::ranges::max(rgb) <= 1e9,
            "--airlight must be linear R,G,B like 0.8,0.8,0.85, not '" + text + "'");
    require(std::ranges::max(rgb) <= 16 || is_float_output(arguments.files.output),
            "--airlight is linear light in which 1 is white, not 8-bit levels like '" + text + "'");
    return {rgb[0], rgb[1], rgb[2]};
}

apply::Calibration parse_intrinsics(const std::string& text) {
    const std::vector<double> k = numbers_of(text);
    require(k.size() == 4, "--intrinsics must be FX,FY,CX,CY, not '" + text + "'");
    const apply::Calibration calibration{{k[0], k[1]}, {k[2], k[3]}};
    require(calibration.is_in_range(),
            "--intrinsics are in pixels, to 1e7, with focal lengths from 1; not '" + text + "'");
    return calibration;
}

apply::DepthRange parse_depth_range(const ApplyArguments& arguments) {
    const std::string& text = arguments.depth_range;
    const bool is_open = text.ends_with(",inf") && arguments.depth_kind == depth_kind_names[3];
    std::vector<double> ends = numbers_of(is_open ? text.substr(0, text.size() - 4) : text);
    if (is_open) {
        ends.push_back(std::numeric_limits<double>::infinity());
    }
    require(ends.size() == 2 && ends[0] >= 0 && ends[1] > ends[0] && (is_open || ends[1] <= 1e9),
            "--depth-range must be NEAR,FAR in metres like 2,200, not '" + text + "'");
    require(ends[0] > 0 || arguments.depth_kind != depth_kind_names[3],
            "for inverse depth, --depth-range must begin above 0");
    return {ends[0], ends[1]};
}

glm::dvec2 parse_shift(const std::string& text) {
    const std::vector<double> shift = numbers_of(text);
    require(shift.size() == 2 && std::max(std::abs(shift[0]), std::abs(shift[1])) <= 10,
            "--shift must be X,Y in frames, each within 10, not '" + text + "'");
    return {shift[0], shift[1]};
}

apply::PlateFormat format_of(const ApplyArguments& arguments) {
    apply::PlateFormat format{.layer = arguments.layer, .depth_scale = arguments.depth_scale};
    if (!arguments.depth_kind.empty()) {
        format.depth_kind = named<apply::DepthKind>(depth_kind_names, arguments.depth_kind);
    }
    if (!arguments.depth_range.empty()) {
        format.depth_range = parse_depth_range(arguments);
    }
    if (!arguments.depth_order.empty()) {
        format.depth_order = named<apply::DepthOrder>(depth_order_names, arguments.depth_order);
    }
    if (arguments.linear || arguments.srgb) {
        format.curve = arguments.linear ? apply::Curve::linear() : apply::Curve::srgb();
    }
    return format;
}

// All but what a scene gives.
apply::Settings settings_of(const ApplyArguments& arguments) {
    apply::Settings settings{.format = format_of(arguments),
                             .missing = named<apply::Missing>(missing_names, arguments.missing),
                             .refine = named<apply::Refine>(refine_names, arguments.refine),
                             .fog_metres = arguments.visibility.value_or(1),
                             .time = arguments.time.value_or(0),
                             .fps = arguments.fps,
                             .makes_folders = apply::is_pattern(arguments.files.color)};
    if (!arguments.shift.empty()) {
        settings.lens.shift = parse_shift(arguments.shift);
    }
    if (!arguments.airlight.empty()) {
        settings.airlight = parse_airlight(arguments);
    }
    if (!arguments.intrinsics.empty()) {
        settings.lens.calibration = parse_intrinsics(arguments.intrinsics);
    }
    return settings;
}

scene::Camera camera_of(const ApplyArguments& arguments, scene::Camera camera) {
    if (const std::optional<double> fov =
            arguments.fov ? arguments.fov : arguments.horizontal_fov) {
        camera.fov_degrees = static_cast<float>(*fov);
        camera.fit_width = arguments.horizontal_fov.has_value();
        camera.fit_shorter = false;
        camera.ortho_height.reset();
    }
    return camera;
}

bool is_bare_model(const scene::Scene& scene) {
    const std::string ending = scene::file_ending(scene.path);
    return ending == ".glb" || ending == ".gltf";
}

bool overrides(const ApplyArguments& arguments, std::string_view key) {
    return std::ranges::any_of(arguments.scene.overrides,
                               [&](const std::string& text) { return text.starts_with(key); });
}

void print_notes(const ApplyArguments& arguments, const scene::Scene& scene) {
    if (arguments.visibility && arguments.lens_count() == 0 &&
        arguments.depth_kind != depth_kind_names[1]) {
        fmt::print(stderr, "brume: no camera was given, so --fov is taken as {:g}\n",
                   scene.camera.fov_degrees);
    }
    if (is_bare_model(scene) && !scene.camera.source.has("fov") &&
        !overrides(arguments, "camera.")) {
        std::fputs("brume: warning: the model has no camera, so the fog is seen from one that is "
                   "made up; export it with its cameras and lights\n",
                   stderr);
    }
    if (scene.camera.ortho_height && arguments.lens_count() > 0) {
        std::fputs(
            "brume: warning: the scene's camera is orthographic, and the lens that was given "
            "makes it a perspective one; leave it out to keep the scene's\n",
            stderr);
    }
    if (std::ranges::any_of(scene.lights, &scene::Light::shadows) && scene.meshes.empty() &&
        arguments.shadows.empty()) {
        std::fputs("brume: the scene has no meshes, so lights cast no shadows in the fog; with "
                   "--shadows depth the picture's depth casts them\n",
                   stderr);
    }
}

void fit_lights(const ApplyArguments& arguments, const apply::PlateFormat& format,
                const std::string& first_picture, scene::Scene& scene) {
    if (!apply::fit_model_lights(scene,
                                 [&] { return apply::read_picture(first_picture, format); })) {
        return;
    }
    fmt::print(stderr,
               "brume: the model's lights are in lux and candela and the picture is not, so "
               "they are divided by {:g} lumens a watt\n",
               apply::lumens_per_watt);
    // A bare model's haze was made up to suit its lights.
    if (is_bare_model(scene) && !overrides(arguments, "fog.ambient")) {
        scene.fog.ambient /= apply::lumens_per_watt;
    }
}

// As far as the fog reaches, or as its global density and its haze let one see.
double sight_metres(const scene::Fog& fog) {
    constexpr double opaque = 3; // The optical depth that leaves 5%.
    const double density = fog.density + fog.haze_density;
    return density > 0 ? opaque / density : fog.max_distance;
}

void print_report(const apply::Files& files, const apply::Report& report) {
    for (const std::string& warning : report.warnings) {
        fmt::print(stderr, "{}: warning: {}\n", files.depth_source(), warning);
    }
    fmt::print("{}: {:.1f}% of the depth was missing", files.output, 100 * report.missing_share);
    if (report.refined != apply::Refine::off) {
        fmt::print("; refined as {}", refine_names[static_cast<std::size_t>(report.refined)]);
    }
    if (const std::optional<glm::vec3>& airlight = report.estimated_airlight) {
        fmt::print("; airlight {:.5g},{:.5g},{:.5g}", airlight->r, airlight->g, airlight->b);
    }
    fmt::print("\n");
    std::fflush(stdout);
}

std::atomic<bool> interrupted = false;

int run_many(std::span<const apply::Files> all, const apply::Settings& settings, double jobs) {
    // A signal can reach any thread while another is writing, so the pictures in hand are finished.
    system::catch_first_interrupt(interrupted);
    ProgressLine line("adding fog");
    std::size_t written = 0;
    std::size_t failed = 0;
    double missing_sum = 0;
    const auto total = static_cast<double>(all.size());
    const auto hear = [&](const apply::Outcome& outcome) {
        line.clear();
        if (outcome.error.empty()) {
            ++written;
            missing_sum += outcome.report.missing_share;
            print_report(outcome.files, outcome.report);
        } else {
            ++failed;
            fmt::print(stderr, "{}\n", outcome.error);
        }
        line(static_cast<double>(written + failed) / total);
        return !interrupted;
    };
    apply::run_batch(all, settings, static_cast<std::size_t>(std::min(jobs, total)), hear);
    line.clear();
    fmt::print(stderr, "brume: {}{} of {} written, {} failed; {:.1f}% of the depth was missing\n",
               interrupted ? "interrupted; " : "", written, all.size(), failed,
               100 * missing_sum / std::max(static_cast<double>(written), 1.0));
    return written == all.size() ? 0 : 1;
}

int run(const ApplyArguments& arguments) {
    check_arguments(arguments);
    apply::Settings settings = settings_of(arguments);
    const std::vector<apply::Files> all = apply::pair_files(arguments.files);

    std::optional<OpenScene> open;
    if (!arguments.visibility) {
        open.emplace(arguments.scene.path, arguments.scene.all_overrides());
    }
    scene::Scene scene = open ? std::move(open->scene) : scene::Scene();
    settings.camera = camera_of(arguments, scene.camera);
    settings.legacy_blending = scene.fog.legacy_blending;
    apply::check_outputs(all, scene.files);
    for (const std::string* path : {&arguments.files.output, &arguments.files.transmittance}) {
        if (!settings.makes_folders && !path->empty()) {
            scene::check_writable(*path);
        }
    }
    print_notes(arguments, scene);

    std::unique_ptr<stage::GpuDevice> device;
    std::optional<apply::FogPass> pass;
    if (open) {
        fit_lights(arguments, settings.format, all[0].color, scene);
        settings.fog_metres = sight_metres(scene.fog);
        device = open_device(arguments.scene.device);
        settings.pass = &pass.emplace(
            *device, std::move(scene), open->pack,
            arguments.shadows.empty() ? apply::Shadows::meshes
                                      : named<apply::Shadows>(shadows_names, arguments.shadows));
    }
    if (apply::is_pattern(arguments.files.color)) {
        return run_many(all, settings, arguments.jobs);
    }
    ProgressLine line("adding fog");
    const apply::Report report = apply::Worker(settings).run(all[0], std::ref(line));
    line.clear();
    print_report(all[0], report);
    return 0;
}

Option choice(const char* name, std::string& target, std::span<const char* const> choices,
              const char* help) {
    return {name, &target, "", help, false, {choices.begin(), choices.end()}};
}

} // namespace

Command apply_command() {
    const auto arguments = std::make_shared<ApplyArguments>();
    apply::Files& files = arguments->files;
    std::vector<Option> options{
        {"COLOR", &files.color, "", "PNG, JPEG, EXR or PFM. With {} in it, every file that matches",
         true},
        {"-o,--output", &files.output, "FILE", ".png, .jpg, .exr or .pfm", true},
        {"--transmittance", &files.transmittance, "FILE",
         "Also write that: .png (16-bit), .exr or .pfm"},
        {"--layer", &arguments->layer, "NAME", "Which of an EXR's layers"},
        {"--linear", &arguments->linear, "",
         "PNG and JPEG samples are linear light, whatever their tags"},
        {"--srgb", &arguments->srgb, "", "They have the sRGB curve, whatever their tags"},
        {"--depth", &files.depth, "FILE", "EXR, PFM, .npy, PNG or JPEG (default: COLOR's own Z)"},
        choice("--depth-kind", arguments->depth_kind, depth_kind_names,
               "Default: view, or disparity with a stereo --camera. Networks give inverse"),
        {"--depth-scale", &arguments->depth_scale, "UNITS",
         "The value at one metre: 256 for KITTI"},
        {"--depth-range", &arguments->depth_range, "NEAR,FAR",
         "The metres at the two ends of relative depth"},
        choice("--depth-order", arguments->depth_order, depth_order_names,
               "For a JPEG that Exif turns (default: whichever fits)"),
        choice("--missing", arguments->missing, missing_names,
               "What to do with zero and NaN depth (default: fill)"),
        choice("--refine", arguments->refine, refine_names,
               "Fit the fog to the picture's edges, and clean measured depth (default: auto)"),
        {"--fov", &arguments->fov, "DEGREES", "Vertical (default: the scene's, or 60)"},
        {"--horizontal-fov", &arguments->horizontal_fov, "DEGREES", "In place of --fov"},
        {"--intrinsics", &arguments->intrinsics, "FX,FY,CX,CY", "A pinhole camera, in pixels"},
        {"--camera", &files.camera, "FILE",
         "Cityscapes' JSON, Middlebury's calib.txt or a 3x3 matrix"},
        {"--shift", &arguments->shift, "X,Y", "Lens shift, as in Blender"},
        {"--visibility", &arguments->visibility, "METRES",
         "Even fog that leaves 5% of the contrast there"},
        {"--airlight", &arguments->airlight, "R,G,B",
         "That fog's linear colour (default: estimated)"},
        {"--scene", &arguments->scene.path, "FILE",
         "Take fog, lights, volumes and camera from a scene"},
        choice("--shadows", arguments->shadows, shadows_names,
               "What casts shadows into the fog (default: meshes)"),
        {"--time", &arguments->time, "SECONDS", "The scene's time (default: 0)"},
        {"--fps", &arguments->fps, "N",
         "Add the frame number in COLOR's name, over N, to the time"},
        {"--jobs", &arguments->jobs, "N", "Pictures at a time (default: one for each core)"},
    };
    for (Option& shared : arguments->scene.options({})) {
        if (shared.names != "SCENE" && shared.names != "--size") {
            options.push_back(std::move(shared));
        }
    }
    return {"apply", "Add fog to finished images that have depth", std::move(options),
            [arguments] { return run(*arguments); }};
}

} // namespace brume::cli

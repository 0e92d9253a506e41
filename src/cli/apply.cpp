#include "apply/batch.hpp"
#include "cli/common.hpp"
#include "scene/base/files.hpp"

#include <fmt/core.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

namespace brume::cli {
namespace {

constexpr std::array<const char*, 3> depth_kind_names{"view", "ray", "disparity"};
constexpr std::array<const char*, 3> missing_names{"fill", "far", "keep"};

struct ApplyArguments {
    apply::Files files;
    SceneArguments scene;
    std::optional<double> visibility;
    std::string airlight;
    std::string layer;
    bool linear = false;
    std::string depth_kind;
    std::optional<double> depth_scale;
    std::string missing = missing_names[0];
    std::optional<double> fov;
    std::optional<double> horizontal_fov;
    std::string intrinsics;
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
        require(arguments.scene.all_overrides().empty() && !arguments.time && !arguments.fps,
                "--set, --method, --quality, --time and --fps are for --scene");
    } else {
        require(arguments.airlight.empty(),
                "--airlight is for --visibility; a scene has fog.ambient and fog.emission");
    }
    require(arguments.lens_count() <= 1,
            "give only one of --fov, --horizontal-fov, --intrinsics and --camera");
    const double fov = arguments.fov.value_or(arguments.horizontal_fov.value_or(1));
    require(fov >= 0.001 && fov <= 179.9, "a field of view must be from 0.001 to 179.9 degrees");
    require(arguments.depth_scale != 0, "--depth-scale cannot be 0");
    require(!arguments.depth_scale || arguments.depth_kind != depth_kind_names[2],
            "--depth-scale is not for disparity");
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

glm::vec3 parse_airlight(const ApplyArguments& arguments) {
    const std::string& text = arguments.airlight;
    const std::vector<double> rgb = apply::parse_numbers(text).value_or(std::vector<double>());
    require(rgb.size() == 3 && std::ranges::min(rgb) >= 0 && std::ranges::max(rgb) <= 1e9,
            "--airlight must be linear R,G,B like 0.8,0.8,0.85, not '" + text + "'");
    require(std::ranges::max(rgb) <= 16 || is_float_output(arguments.files.output),
            "--airlight is linear light in which 1 is white, not 8-bit levels like '" + text + "'");
    return {rgb[0], rgb[1], rgb[2]};
}

apply::Calibration parse_intrinsics(const std::string& text) {
    const std::vector<double> k = apply::parse_numbers(text).value_or(std::vector<double>());
    require(k.size() == 4, "--intrinsics must be FX,FY,CX,CY, not '" + text + "'");
    const apply::Calibration calibration{{k[0], k[1]}, {k[2], k[3]}};
    require(calibration.is_in_range(),
            "--intrinsics are in pixels, to 1e7, with focal lengths from 1; not '" + text + "'");
    return calibration;
}

// All but what a scene gives.
apply::Settings settings_of(const ApplyArguments& arguments) {
    apply::Settings settings{
        .format = {.layer = arguments.layer, .units_per_metre = arguments.depth_scale},
        .curve = arguments.linear ? apply::Curve::linear : apply::Curve::srgb,
        .missing = named<apply::Missing>(missing_names, arguments.missing),
        .needs_airlight = arguments.visibility.has_value(),
        .time = arguments.time.value_or(0),
        .fps = arguments.fps,
        .makes_folders = apply::is_pattern(arguments.files.color)};
    if (!arguments.depth_kind.empty()) {
        settings.format.depth_kind =
            named<apply::DepthKind>(depth_kind_names, arguments.depth_kind);
    }
    if (!arguments.airlight.empty()) {
        settings.airlight = parse_airlight(arguments);
    }
    if (!arguments.intrinsics.empty()) {
        settings.calibration = parse_intrinsics(arguments.intrinsics);
    }
    return settings;
}

scene::Camera camera_of(const ApplyArguments& arguments, scene::Camera camera) {
    if (const std::optional<double> fov =
            arguments.fov ? arguments.fov : arguments.horizontal_fov) {
        camera.fov_degrees = static_cast<float>(*fov);
        camera.fit_width = arguments.horizontal_fov.has_value();
        camera.ortho_height.reset();
    }
    return camera;
}

void print_notes(const ApplyArguments& arguments, const scene::Scene& scene) {
    if (arguments.visibility && arguments.lens_count() == 0 &&
        arguments.depth_kind != depth_kind_names[1]) {
        fmt::print(stderr, "brume: no camera was given, so --fov is taken as {:g}\n",
                   scene.camera.fov_degrees);
    }
    if (std::ranges::any_of(scene.lights, &scene::Light::shadows)) {
        std::fputs("brume: apply draws no meshes, so lights cast no shadows in the fog\n", stderr);
    }
}

void print_report(const apply::Files& files, const apply::Report& report) {
    fmt::print("{}: {:.1f}% of the depth was missing", files.output, 100 * report.missing_share);
    if (const std::optional<glm::vec3>& airlight = report.estimated_airlight) {
        fmt::print("; airlight {:.5g},{:.5g},{:.5g}", airlight->r, airlight->g, airlight->b);
    }
    fmt::print("\n");
    std::fflush(stdout);
}

std::atomic<bool> interrupted = false;

// A signal can reach any thread while another is writing. So the first lets the pictures in hand be
// finished, and only a second ends the process.
void catch_interrupts() {
    struct sigaction action{};
    action.sa_handler = [](int) { interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

int run_many(std::span<const apply::Files> all, const apply::Settings& settings,
             apply::FogPass& pass, double jobs) {
    catch_interrupts();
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
    apply::run_batch(all, settings, pass, static_cast<std::size_t>(std::min(jobs, total)), hear);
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
    scene::Scene scene =
        open ? std::move(open->scene) : apply::visibility_scene(*arguments.visibility);
    settings.camera = camera_of(arguments, scene.camera);
    settings.legacy_blending = scene.fog.legacy_blending;
    apply::check_outputs(all, scene.files);
    for (const std::string* path : {&arguments.files.output, &arguments.files.transmittance}) {
        if (!settings.makes_folders && !path->empty()) {
            scene::check_writable(*path);
        }
    }
    print_notes(arguments, scene);

    const std::unique_ptr<stage::GpuDevice> device = open_device(arguments.scene.device);
    apply::FogPass pass(*device, std::move(scene), open ? open->pack : stage::ShaderPack());
    if (apply::is_pattern(arguments.files.color)) {
        return run_many(all, settings, pass, arguments.jobs);
    }
    ProgressLine line("adding fog");
    const apply::Report report = apply::Worker(settings, pass).run(all[0], std::ref(line));
    line.clear();
    print_report(all[0], report);
    return 0;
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
        {"--linear", &arguments->linear, "", "PNG and JPEG samples are linear light, not sRGB"},
        {"--depth", &files.depth, "FILE", "EXR, PFM, .npy or 16-bit PNG (default: COLOR's own Z)"},
        {"--depth-scale", &arguments->depth_scale, "UNITS", "How many make a metre: 256 for KITTI"},
        {"--depth-kind",
         &arguments->depth_kind,
         "",
         "Default: view; disparity for a PNG with a Cityscapes --camera",
         false,
         {depth_kind_names.begin(), depth_kind_names.end()}},
        {"--missing",
         &arguments->missing,
         "",
         "What to do with zero and NaN depth (default: fill)",
         false,
         {missing_names.begin(), missing_names.end()}},
        {"--fov", &arguments->fov, "DEGREES", "Vertical (default: the scene's, or 60)"},
        {"--horizontal-fov", &arguments->horizontal_fov, "DEGREES", "In place of --fov"},
        {"--intrinsics", &arguments->intrinsics, "FX,FY,CX,CY", "A pinhole camera, in pixels"},
        {"--camera", &files.camera, "FILE", "Cityscapes' camera JSON, or a 3x3 matrix as text"},
        {"--visibility", &arguments->visibility, "METRES",
         "Even fog that leaves 5% of the contrast there"},
        {"--airlight", &arguments->airlight, "R,G,B",
         "That fog's linear colour (default: estimated)"},
        {"--scene", &arguments->scene.path, "FILE",
         "Take fog, lights, volumes and camera from a scene"},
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

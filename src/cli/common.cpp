#include "cli/common.hpp"

#include "scene/base/files.hpp"
#include "scene/load.hpp"
#include "stage/shot.hpp"
#include "system/system.hpp"

#include <charconv>
#include <cstdio>

namespace brume::cli {
namespace {

constexpr int max_side = 16384;

bool is_same_file(const std::string& a, const std::string& b) {
    const std::optional<system::FileId> id = system::file_id(a);
    return id && id == system::file_id(b);
}

} // namespace

std::optional<std::array<int, 2>> parse_pair(std::string_view text, char separator) {
    std::array<int, 2> pair{};
    const char* end = text.data() + text.size();
    const auto first = std::from_chars(text.data(), end, pair[0]);
    if (first.ec != std::errc() || first.ptr == end || *first.ptr != separator) {
        return std::nullopt;
    }
    const auto second = std::from_chars(first.ptr + 1, end, pair[1]);
    return second.ec == std::errc() && second.ptr == end ? std::optional(pair) : std::nullopt;
}

Option scene_option(std::string& path) {
    return {"SCENE", &path, "", "A .toml, .gltf, .glb, .tscn or .gdshader file", true};
}

Option size_option(std::string& size) {
    return {"--size", &size, "WxH", "In pixels (default: " + size + ")"};
}

Option device_option(std::string& name) {
    return {"--device", &name, "NAME", "Part of a name from `brume devices` (default: the best)"};
}

std::unique_ptr<stage::GpuDevice> open_device(const std::string& name) {
    auto device = std::make_unique<stage::GpuDevice>(stage::DeviceOptions{.name = name});
    if (device->is_cpu()) {
        std::fprintf(stderr, "brume: drawing on the CPU (%s), which is slow\n",
                     device->name().c_str());
    }
    return device;
}

void warn_of_driver_loop_limit(const stage::GpuDevice& device, const stage::ShaderPack& pack) {
    constexpr std::uint32_t safe_iterations = 2500;
    if (device.name().starts_with("llvmpipe") && pack.most_iterations > safe_iterations) {
        std::fprintf(stderr,
                     "brume: warning: a shader's loops make up to %u iterations, and this driver "
                     "may cut them short above %u\n",
                     pack.most_iterations, safe_iterations);
    }
}

void check_output(const std::string& path, const scene::Scene& scene) {
    scene::check_writable(path);
    for (const std::string& input : scene.files) {
        if (is_same_file(path, input)) {
            throw scene::Error({path}, "the scene reads this file, so it will not be overwritten");
        }
    }
}

void write_output(const std::string& path, const scene::Image& picture, const scene::Scene& scene) {
    check_output(path, scene);
    scene::write_image(path, stage::without_alpha(picture));
}

scene::ImageFormat output_format(const std::string& path) {
    try {
        return scene::image_format_for(path);
    } catch (const scene::Error& error) {
        throw UsageError(error.what());
    }
}

std::vector<Option> SceneArguments::options(std::vector<Option> more) {
    more.insert(more.begin(), {scene_option(path),
                               size_option(size),
                               {"--method",
                                &method,
                                "",
                                "Default: the scene's, or froxel",
                                false,
                                {method_names.begin(), method_names.end()}},
                               {"--quality",
                                &quality,
                                "",
                                "Default: the scene's, or medium",
                                false,
                                {quality_names.begin(), quality_names.end()}},
                               {"--set", &overrides, "KEY=VALUE",
                                "Override a key of the scene, as in fog.density=0.1"},
                               device_option(device)});
    return more;
}

VkExtent2D parse_size(const std::string& size) {
    const auto [width, height] = parse_pair(size, 'x').value_or(std::array{0, 0});
    if (width < 1 || height < 1 || width > max_side || height > max_side) {
        throw UsageError("--size must be like 1920x1080, with each side from 1 to " +
                         std::to_string(max_side) + ", not '" + size + "'");
    }
    const std::size_t max_pixels = scene::max_image_bytes / (4 * sizeof(float));
    if (static_cast<std::size_t>(width) * height > max_pixels) {
        throw UsageError("--size may have at most " + std::to_string(max_pixels) + " pixels");
    }
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

std::vector<std::string> SceneArguments::all_overrides() const {
    std::vector<std::string> all = overrides;
    for (const std::string& setting : all) {
        if (setting.find('=') == std::string::npos) {
            throw UsageError("--set must be like fog.density=0.1, not '" + setting + "'");
        }
    }
    if (!method.empty()) {
        all.push_back("render.method=\"" + method + '"');
    }
    if (!quality.empty()) {
        all.push_back("render.quality=\"" + quality + '"');
    }
    return all;
}

OpenScene::OpenScene(const std::string& path, const std::vector<std::string>& overrides,
                     stage::ShaderPack (&prepare)(scene::Scene&)) {
    scene = scene::load_scene(path, overrides, [&](scene::Scene& read) { pack = prepare(read); });
    std::fputs((pack.warnings + scene::summarize_notes(scene)).c_str(), stderr);
}

ProgressLine::ProgressLine(std::string label)
    : label_(std::move(label)),
      next_(system::has_terminal() ? start_ + std::chrono::milliseconds(500)
                                   : Clock::time_point::max()) {}

ProgressLine::~ProgressLine() {
    clear();
}

void ProgressLine::operator()(double share) {
    const Clock::time_point now = Clock::now();
    if (now < next_ || share <= 0) {
        return;
    }
    next_ = now + std::chrono::milliseconds(100);
    shown_ = true;
    const double seconds_left =
        std::chrono::duration<double>(now - start_).count() * (1 / share - 1);
    std::fprintf(stderr, "\r%s %3.0f%%, about %.0f s left\033[K", label_.c_str(), 100 * share,
                 seconds_left);
}

void ProgressLine::clear() {
    if (std::exchange(shown_, false)) {
        std::fputs("\r\033[K", stderr);
    }
}

} // namespace brume::cli

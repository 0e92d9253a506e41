// What the commands that draw have in common.
#pragma once

#include "cli/command.hpp"
#include "scene/images/image.hpp"
#include "stage/gpu_device.hpp"
#include "stage/shader_pack.hpp"

#include <array>
#include <chrono>
#include <memory>
#include <string_view>

namespace brume::cli {

inline constexpr std::array<const char*, 3> method_names{"froxel", "march", "reference"};
inline constexpr std::array<const char*, 3> quality_names{"low", "medium", "high"};

// The place of `name` among `names`, as an enumeration in the same order.
template <typename Enum, std::size_t count>
Enum named(const std::array<const char*, count>& names, std::string_view name) {
    std::size_t index = 0;
    while (index + 1 < count && name != names[index]) {
        ++index;
    }
    return static_cast<Enum>(index);
}

// Two whole numbers round a separator, as in "1920x1080".
std::optional<std::array<int, 2>> parse_pair(std::string_view text, char separator);

VkExtent2D parse_size(const std::string& size);

Option scene_option(std::string& path);
Option size_option(std::string& size);
Option device_option(std::string& name);

// Says so on standard error if the device is the CPU.
std::unique_ptr<stage::GpuDevice> open_device(const std::string& name);

// lavapipe ends all of a thread's loops after 65,535 iterations, which 24 calls of fog() share.
void warn_of_driver_loop_limit(const stage::GpuDevice& device, const stage::ShaderPack& pack);

// By the path's ending. An unknown one is a wrong call.
scene::ImageFormat output_format(const std::string& path);

// Refuses an output that cannot be written, or is one of the scene's files.
void check_output(const std::string& path, const scene::Scene& scene);

// Writes an opaque RGBA picture as RGB, after the same check.
void write_output(const std::string& path, const scene::Image& picture, const scene::Scene& scene);

struct SceneArguments {
    // SCENE, --size, --method, --quality, --set and --device, and then `more`.
    std::vector<Option> options(std::vector<Option> more);

    // --set, with --method and --quality in the same form.
    [[nodiscard]] std::vector<std::string> all_overrides() const;

    std::string path;
    std::string size = "1920x1080";
    std::string method;
    std::string quality;
    std::vector<std::string> overrides;
    std::string device;
};

// A scene with its shaders compiled. Warnings and notes go to standard error.
struct OpenScene {
    OpenScene(const std::string& path, const std::vector<std::string>& overrides,
              stage::ShaderPack (&prepare)(scene::Scene&) = stage::compile_shaders);

    scene::Scene scene;
    stage::ShaderPack pack;
};

// A line on standard error, if that is a terminal and the work is slow enough to need one.
class ProgressLine {
public:
    explicit ProgressLine(std::string label);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

    void operator()(double share);
    // Takes the line away, so that something else can be printed.
    void clear();

private:
    using Clock = std::chrono::steady_clock;
    std::string label_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_;
    bool shown_ = false;
};

} // namespace brume::cli

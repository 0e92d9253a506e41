#include "cli/common.hpp"
#include "stage/benchmark.hpp"

#include <fmt/core.h>

namespace brume::cli {
namespace {

struct BenchArguments {
    SceneArguments scene;
    std::string output;
    bool json = false;
    bool flicker = false;
    bool saturated = false;
};

struct Report {
    std::string device;
    const char* method;
    const char* quality;
    VkExtent2D extent;
    stage::FogCost cost;
    std::optional<double> flicker;
    std::optional<double> saturated_us; // For each view.
};

std::string json_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        const bool special = letter == '"' || letter == '\\' || (letter >= 0 && letter < ' ');
        quoted += special ? fmt::format("\\u{:04x}", int{letter}) : std::string(1, letter);
    }
    return quoted + '"';
}

void print_json(const Report& report) {
    std::string passes;
    for (const stage::FogCost::Pass& pass : report.cost.passes) {
        passes += fmt::format("{}{}: {:.2f}", passes.empty() ? "" : ", ", json_string(pass.name),
                              pass.gpu_us);
    }
    fmt::print(
        R"({{"device": {}, "method": "{}", "quality": "{}", "width": {}, "height": {}, )"
        R"("gpu_us": {:.2f}, "cpu_us": {:.2f}, "memory_bytes": {}, "passes": {{{}}}{}{}}})"
        "\n",
        json_string(report.device), report.method, report.quality, report.extent.width,
        report.extent.height, report.cost.gpu_us, report.cost.cpu_us, report.cost.memory_bytes,
        passes, report.flicker ? fmt::format(R"(, "flicker": {:.4f})", *report.flicker) : "",
        report.saturated_us ? fmt::format(R"(, "saturated_us": {:.2f})", *report.saturated_us)
                            : "");
}

void print_table(const Report& report) {
    fmt::print("{} at {} quality, {}x{}, on {}\n", report.method, report.quality,
               report.extent.width, report.extent.height, report.device);
    fmt::print("{:<16}{:>12.1f} us\n", "GPU", report.cost.gpu_us);
    for (const stage::FogCost::Pass& pass : report.cost.passes) {
        fmt::print("  {:<14}{:>12.1f} us\n", pass.name, pass.gpu_us);
    }
    if (report.saturated_us) {
        fmt::print("{:<16}{:>12.1f} us a view\n", "GPU, 16 views", *report.saturated_us);
    }
    fmt::print("{:<16}{:>12.1f} us\n", "CPU", report.cost.cpu_us);
    fmt::print("{:<16}{:>12.1f} MB\n", "GPU memory",
               static_cast<double>(report.cost.memory_bytes) / 1e6);
    if (report.flicker) {
        fmt::print("{:<16}{:>12.3f} levels\n", "flicker", *report.flicker);
    }
}

int bench(const BenchArguments& arguments) {
    const VkExtent2D extent = parse_size(arguments.scene.size);
    const bool writes = !arguments.output.empty();
    const bool is_png = writes && output_format(arguments.output) == scene::ImageFormat::png;
    const OpenScene open(arguments.scene.path, arguments.scene.all_overrides());
    if (writes) {
        check_output(arguments.output, open.scene);
    }
    const std::unique_ptr<stage::GpuDevice> device = open_device(arguments.scene.device);

    ProgressLine timing("timing");
    const stage::Benchmark result = stage::run_benchmark(
        *device, open.scene, open.pack, extent, 1,
        is_png ? stage::Encoding::display : stage::Encoding::model, std::ref(timing));
    timing.clear();
    Report report{.device = device->name(),
                  .method = method_names[static_cast<std::size_t>(open.scene.render.method)],
                  .quality = quality_names[static_cast<std::size_t>(open.scene.render.quality)],
                  .extent = extent,
                  .cost = result.cost};
    if (arguments.saturated) {
        constexpr std::uint32_t view_count = 16;
        if (open.scene.render.method == scene::Method::reference ||
            stage::FogNeeds::of(open.scene, open.pack, false, false).filter_light()) {
            throw scene::Error(
                {open.scene.path},
                "--saturated cannot time the reference method, self-shadowing or cookies");
        }
        ProgressLine line("timing 16 views");
        report.saturated_us =
            stage::run_benchmark(*device, open.scene, open.pack, extent, view_count,
                                 stage::Encoding::model, std::ref(line))
                .cost.gpu_us /
            view_count;
    }
    if (arguments.flicker) {
        ProgressLine line("measuring flicker");
        report.flicker =
            stage::measure_flicker(*device, open.scene, open.pack, extent, std::ref(line));
    }
    if (writes) {
        write_output(arguments.output, result.last_frame, open.scene);
    }
    (arguments.json ? print_json : print_table)(report);
    return 0;
}

int list_devices() {
    for (const stage::DeviceInfo& device : stage::list_devices()) {
        fmt::print("{}: {}, Vulkan {}{}\n", device.name, device.kind, device.version,
                   device.obstacle.empty() ? "" : " (unusable: " + device.obstacle + ')');
    }
    return 0;
}

} // namespace

Command bench_command() {
    const auto arguments = std::make_shared<BenchArguments>();
    return {
        "bench", "Time the fog over the scene's first second",
        arguments->scene.options({
            {"-o,--output", &arguments->output, "FILE", "Write the last frame, to be scored"},
            {"--flicker", &arguments->flicker, "", "Also measure flicker against the reference"},
            {"--saturated", &arguments->saturated, "",
             "Also time 16 views at once, which fills the GPU"},
            {"--json", &arguments->json, "", "Print the figures as JSON"},
        }),
        [arguments] { return bench(*arguments); }};
}

Command devices_command() {
    return {"devices", "List the Vulkan devices, best first", {}, list_devices};
}

} // namespace brume::cli

#include "cli/common.hpp"
#include "viewer/viewer.hpp"

namespace brume::cli {

Command view_command() {
    const auto options = std::make_shared<viewer::ViewerOptions>();
    const auto size = std::make_shared<std::string>("1280x720");
    return {"view",
            "Tune a scene in a window, which reloads its files as you save them",
            {scene_option(options->path),
             size_option(*size),
             {"--time", &options->time, "SECONDS", "When to start (default: 0)"},
             device_option(options->device)},
            [options, size] {
                options->size = parse_size(*size);
                viewer::run_viewer(*options);
                return 0;
            }};
}

} // namespace brume::cli

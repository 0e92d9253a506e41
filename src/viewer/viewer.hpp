// `brume view`: a window for tuning a scene, which follows its files as they are saved.
#pragma once

#include <vulkan/vulkan_core.h>

#include <string>

namespace brume::viewer {

struct ViewerOptions {
    std::string path;
    VkExtent2D size{};
    std::string device;
    double time = 0;
};

// Returns when the window is closed. What it loads and saves goes to standard output, and errors in
// the scene to standard error as well as the window.
void run_viewer(const ViewerOptions& options);

} // namespace brume::viewer

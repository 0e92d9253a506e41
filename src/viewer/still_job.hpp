// A slow picture, drawn on another thread and a device of its own so that the window stays alive.
#pragma once

#include "stage/renderer.hpp"

#include <atomic>
#include <future>

namespace brume::viewer {

struct StillRequest {
    scene::Scene scene;
    stage::ShaderPack pack;
    stage::RenderOptions options;
    double time = 0;
    bool difference = false; // From the reference method, in place of options.show.
};

struct Still {
    scene::Image values;
    scene::Image display;
};

class StillJob {
public:
    StillJob(const std::string& device_name, StillRequest request);
    StillJob(const StillJob&) = delete;
    StillJob& operator=(const StillJob&) = delete;
    ~StillJob() { cancel(); }

    // It stops at its next step, and then counts as done.
    void cancel() { cancelled_ = true; }
    [[nodiscard]] bool is_cancelled() const { return cancelled_; }
    [[nodiscard]] bool is_done() const;
    [[nodiscard]] double progress() const { return progress_; }
    // Throws whatever stopped it.
    Still take() { return result_.get(); }

private:
    Still draw(const std::string& device_name, const StillRequest& request);

    std::atomic<bool> cancelled_{false};
    std::atomic<double> progress_{0};
    std::future<Still> result_; // Last, since destroying it waits for the thread.
};

} // namespace brume::viewer

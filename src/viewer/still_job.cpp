#include "viewer/still_job.hpp"

#include "stage/shot.hpp"

namespace brume::viewer {

StillJob::StillJob(const std::string& device_name, StillRequest request)
    : result_(
          std::async(std::launch::async, &StillJob::draw, this, device_name, std::move(request))) {}

bool StillJob::is_done() const {
    return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

Still StillJob::draw(const std::string& device_name, const StillRequest& request) {
    const stage::Progress progress = [this](double share) {
        progress_ = share;
        if (cancelled_) {
            throw std::runtime_error("cancelled");
        }
    };
    const stage::GpuDevice device({.name = device_name});
    Still still;
    if (request.difference) {
        still.values = stage::difference_from_reference(
            device, request.scene, request.pack, request.options.extent, {request.time}, progress);
        still.display = stage::display_difference(still.values);
    } else {
        stage::Renderer renderer(device, request.scene, request.pack, request.options);
        still.values =
            stage::shoot(renderer, request.scene,
                         {.time = request.time, .taa = request.scene.post.taa}, progress);
        still.display = renderer.read(request.scene.post, stage::Encoding::display);
    }
    return still;
}

} // namespace brume::viewer

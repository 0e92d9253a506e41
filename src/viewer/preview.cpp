#include "viewer/preview.hpp"

#include "scene/moment.hpp"
#include "stage/shot.hpp"
#include "viewer/document/reloader.hpp"
#include "viewer/document/texture_slots.hpp"

#include <algorithm>

namespace brume::viewer {
namespace {

using Clock = std::chrono::steady_clock;

// Pixels of the window to one of the picture, each way. Each step about halves the work.
constexpr std::array divisors{1.0, 1.4, 2.0, 2.8, 4.0, 5.6, 8.0, 11.0, 16.0, 22.0, 32.0};
// Past this only the reference method gains: the rest of the frame costs the same at any size.
constexpr std::size_t coarsest_useful_step = 8;
constexpr double budget_seconds = 0.05;

std::size_t first_step(const stage::GpuDevice& device, scene::Method method) {
    return (device.is_cpu() ? 4 : 0) + (method == scene::Method::reference ? 6 : 0);
}

// How many frames a picture at rest goes on improving for, counting its first.
std::uint32_t frames_to_settle(const scene::Scene& scene) {
    constexpr std::uint32_t taa_frames = 32;
    return std::max(scene.post.taa ? taa_frames : 1, 1 + stage::settling_frames(scene.render));
}

stage::RenderOptions options_for(const PreviewRequest& request, std::size_t step) {
    const auto shrunk = [&](std::uint32_t pixels) {
        return static_cast<std::uint32_t>(std::ceil(pixels / divisors[step]));
    };
    return {.extent = {shrunk(request.extent.width), shrunk(request.extent.height)},
            .timings = true,
            .show = request.show,
            .slice_distance = request.slice_distance,
            .shadow_texels = stage::default_shadow_texels >> std::min<std::size_t>(step / 2, 2)};
}

// Lavapipe compiles a kernel when it is first run, and holds up its queue for a second or two.
// A frame on a device of its own leaves the code in Mesa's disk cache for the real one.
void rehearse(const std::string& device_name, const scene::Scene& scene,
              const stage::ShaderPack& pack, const stage::RenderOptions& options) {
    const stage::GpuDevice device({.name = device_name});
    stage::Renderer(device, scene, pack, options).draw(scene, {});
}

} // namespace

bool PreviewRequest::operator==(const PreviewRequest& other) const {
    return extent.width == other.extent.width && extent.height == other.extent.height &&
           time == other.time && show == other.show && slice_distance == other.slice_distance;
}

void Preview::set_scene(scene::Scene scene, const std::shared_ptr<const stage::ShaderPack>& pack) {
    // A renderer keeps every texture that it has drawn with, and each edit of noise makes one.
    constexpr std::size_t most_outdated_bytes = std::size_t{64} << 20;
    std::set<scene::TexturePtr> textures;
    for_each_texture(scene, [&](std::string_view, std::string_view,
                                const scene::TexturePtr& texture) { textures.insert(texture); });
    for (const scene::TexturePtr& old : textures_) {
        outdated_bytes_ += textures.contains(old) ? 0 : old->texels.size();
    }
    textures_ = std::move(textures);
    if (std::exchange(given_pack_, pack) != pack || outdated_bytes_ > most_outdated_bytes) {
        pack_ = std::make_shared<stage::ShaderPack>(*pack);
        outdated_bytes_ = 0;
    }
    wanted_ = {std::move(scene), pack_, nullptr};
    is_build_outdated_ = true;
}

void Preview::set_camera(const scene::Camera& camera) {
    for (std::optional<Version>* version : {&shown_, &wanted_}) {
        if (*version) {
            (*version)->scene.camera = camera;
        }
    }
    camera_moved_ = true;
}

// Gives the wanted scene a renderer if there is one that suits it, or else starts building one.
bool Preview::advance(const PreviewRequest& request) {
    if (!wanted_ && shown_ && error_.empty() &&
        !shown_->renderer->suits(shown_->scene, request.show)) {
        wanted_ = shown_;
    }
    if (build_.valid() && build_.wait_for(Clock::duration::zero()) == std::future_status::ready) {
        try {
            built_ = build_.get();
        } catch (const std::runtime_error&) {
            if (!is_build_outdated_) {
                throw;
            }
        }
    }
    if (!wanted_) {
        return false;
    }
    if (built_.pack == wanted_->pack && built_.renderer->suits(wanted_->scene, request.show)) {
        wanted_->renderer = built_.renderer;
        return true;
    }
    if (!build_.valid()) {
        is_build_outdated_ = false;
        const stage::RenderOptions options =
            options_for(request, first_step(device_, wanted_->scene.render.method));
        build_ = std::async(std::launch::async, [this, version = *wanted_, options] {
            if (device_.is_cpu()) {
                rehearse(device_.name(), version.scene, *version.pack, options);
            }
            return Version{.pack = version.pack,
                           .renderer = std::make_shared<stage::Renderer>(device_, version.scene,
                                                                         *version.pack, options)};
        });
    }
    return false;
}

bool Preview::update(const PreviewRequest& request) {
    const bool moved = std::exchange(camera_moved_, false) || request != last_request_;
    if (request.show != last_request_.show) {
        frame_number_ = 0;
    }
    last_request_ = request;
    try {
        if (advance(request)) {
            if (!shown_ || shown_->scene.render.method != wanted_->scene.render.method) {
                step_ = first_step(device_, wanted_->scene.render.method);
                frame_seconds_ = 0;
            }
            frame_number_ = 0;
            draw(*wanted_, request, true);
            shown_ = std::exchange(wanted_, std::nullopt);
            error_.clear();
            frame_error_.clear();
            return true;
        }
    } catch (const std::runtime_error& error) {
        error_ = describe(error);
        wanted_.reset();
        frame_number_ = 0;
        camera_moved_ = true; // The renderer may have let go of its last frame.
        return false;
    }

    if (!shown_ || !shown_->renderer->suits(shown_->scene, request.show)) {
        return false;
    }

    const bool can_settle = step_ == 0 && frames_at_rest_ < frames_to_settle(shown_->scene);
    if (!moved && !can_settle && frame_seconds_ > 0) {
        return false;
    }
    try {
        draw(*shown_, request, moved);
        frame_error_.clear();
    } catch (const std::runtime_error& error) { // Keyframes can be wrong at some times only.
        frame_error_ = describe(error);
        return false;
    }
    return true;
}

// The sharpest step that should fit the budget, from the time of the last frame. It must fit with
// room to spare before the picture gets sharper, or the size would flip back and forth.
std::size_t Preview::choose_step() const {
    if (frame_seconds_ == 0) {
        return step_;
    }
    std::size_t step = 0;
    for (; step + 1 < divisors.size(); ++step) {
        const double ratio = divisors[step_] / divisors[step];
        if (frame_seconds_ * ratio * ratio <= budget_seconds * (step < step_ ? 0.7 : 1.3)) {
            break;
        }
    }

    const bool is_reference = shown_ && shown_->scene.render.method == scene::Method::reference;
    return is_reference ? step : std::min(step, std::max(step_, coarsest_useful_step));
}

void Preview::draw(const Version& version, const PreviewRequest& request, bool is_moving) {
    const scene::Scene& scene = version.scene;
    stage::Renderer& renderer = *version.renderer;
    if (is_moving) {
        frames_at_rest_ = 0;
    }
    const std::size_t step = is_moving ? choose_step() : step_;
    const stage::RenderOptions options = options_for(request, step);
    const VkExtent2D extent = options.extent;
    const VkExtent2D old_extent = renderer.options().extent;
    const bool is_fresh = !shown_ || shown_->renderer != version.renderer ||
                          extent.width != old_extent.width || extent.height != old_extent.height;
    const float pre_exposure =
        stage::choose_pre_exposure(scene::Moment(scene, request.time).scene());
    if (is_fresh || pre_exposure != std::exchange(pre_exposure_, pre_exposure)) {
        frame_number_ = 0;
        frames_at_rest_ = 0;
    }
    renderer.set_options(options);

    const Clock::time_point start = Clock::now();
    const bool taa = scene.post.taa && request.show <= stage::Show::transmittance;
    const auto cost = renderer.draw(scene, {.time = request.time,
                                            .number = frame_number_,
                                            .blend = taa ? stage::Blend::taa : stage::Blend::none,
                                            .jitter = taa,
                                            .pre_exposure = pre_exposure});
    fit_picture(extent);
    frame_.begin();
    renderer.develop(frame_, scene.post, stage::Encoding::display, *picture_);
    frame_.submit();
    renderer.finish();
    cost_ = *cost;

    // A first frame also allocates, uploads and perhaps compiles, so its time says little.
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    frame_seconds_ = is_fresh ? 0 : seconds;
    step_ = step;
    ++frame_number_;
    ++frames_at_rest_;
}

void Preview::fit_picture(VkExtent2D extent) {
    if (!picture_ || picture_->desc().extent.width != extent.width ||
        picture_->desc().extent.height != extent.height) {
        picture_ = gpu::Image(device_.gpu(),
                              {VK_FORMAT_R8G8B8A8_UNORM,
                               {extent.width, extent.height, 1},
                               VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                   VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    }
}

void Preview::replace_picture(const scene::Image& image) {
    constexpr VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    fit_picture({image.width, image.height});
    const gpu::Buffer staging = stage::make_staging(device_.gpu(), image.bytes);
    device_.run([&](VkCommandBuffer commands) {
        const VkBufferImageCopy copy{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                     .imageExtent = picture_->desc().extent};
        stage::change_layout(commands, picture_->handle(), VK_IMAGE_LAYOUT_UNDEFINED, written);
        vkCmdCopyBufferToImage(commands, staging.handle(), picture_->handle(), written, 1, &copy);
        stage::change_layout(commands, picture_->handle(), written, VK_IMAGE_LAYOUT_GENERAL);
    });
}

std::optional<glm::vec3> Preview::value_at(glm::vec2 place) {
    if (!shown_ || frame_number_ == 0) {
        return std::nullopt;
    }
    const VkExtent2D extent = shown_->renderer->options().extent;
    const glm::vec2 size(extent.width, extent.height);
    const glm::ivec2 pixel(glm::clamp(place * size, glm::vec2(0), size - 1.0F));
    const scene::Image value =
        shown_->renderer->read({}, stage::Encoding::model, VkRect2D{{pixel.x, pixel.y}, {1, 1}});
    return glm::vec3(value.sample(0), value.sample(1), value.sample(2));
}

} // namespace brume::viewer

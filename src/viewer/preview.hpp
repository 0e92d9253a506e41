// The live picture. It builds pipelines on another thread, keeps the last scene that could be
// drawn, and lowers its resolution until frames come quickly enough.
#pragma once

#include "stage/renderer.hpp"

#include <future>
#include <set>

namespace brume::viewer {

struct PreviewRequest {
    VkExtent2D extent{};
    double time = 0;
    stage::Show show = stage::Show::picture;
    float slice_distance = 10;

    bool operator==(const PreviewRequest& other) const;
};

class Preview {
public:
    explicit Preview(const stage::GpuDevice& device) : device_(device), frame_(device) {}

    // The scene has changed. A new `pack` object means new pipelines.
    void set_scene(scene::Scene scene, const std::shared_ptr<const stage::ShaderPack>& pack);
    void set_camera(const scene::Camera& camera);

    // Draws a frame, unless that would change nothing. Returns whether it drew.
    bool update(const PreviewRequest& request);
    // Shows a picture from elsewhere, in 8-bit RGBA, until the next frame is drawn.
    void replace_picture(const scene::Image& image);

    [[nodiscard]] const gpu::Image* picture() const { return picture_ ? &*picture_ : nullptr; }
    // Of the live frames.
    [[nodiscard]] VkExtent2D extent() const {
        return shown_ ? shown_->renderer->options().extent : VkExtent2D{};
    }
    [[nodiscard]] bool is_reduced() const { return step_ > 0; }
    [[nodiscard]] bool is_building() const { return build_.valid(); }
    // Why the newest scene cannot be drawn; empty if it can.
    [[nodiscard]] const std::string& error() const {
        return error_.empty() ? frame_error_ : error_;
    }
    [[nodiscard]] const stage::FogCost& cost() const { return cost_; }
    // The linear value at a place from (0, 0) to (1, 1).
    std::optional<glm::vec3> value_at(glm::vec2 place);

private:
    struct Version {
        scene::Scene scene;
        std::shared_ptr<const stage::ShaderPack> pack;
        std::shared_ptr<stage::Renderer> renderer;
    };

    bool advance(const PreviewRequest& request);
    void draw(const Version& version, const PreviewRequest& request, bool is_moving);
    [[nodiscard]] std::size_t choose_step() const;
    void fit_picture(VkExtent2D extent);

    const stage::GpuDevice& device_;
    std::shared_ptr<const stage::ShaderPack> given_pack_;
    std::shared_ptr<const stage::ShaderPack> pack_; // A copy of it for each renderer.
    std::set<scene::TexturePtr> textures_;          // The newest scene's.
    std::size_t outdated_bytes_ = 0;                // Of the others that its renderer may hold.
    std::optional<Version> shown_;
    std::optional<Version> wanted_; // Until it has been drawn, or has failed.
    std::future<Version> build_;
    Version built_; // The newest renderer and its pack.
    bool is_build_outdated_ = false;
    std::string error_;
    std::string frame_error_; // Of the shown scene, at this time.

    PreviewRequest last_request_;
    bool camera_moved_ = false;

    std::uint32_t frame_number_ = 0; // Since the last cut.
    std::uint32_t frames_at_rest_ = 0;
    float pre_exposure_ = 1;
    std::size_t step_ = 0;     // Into the list of resolutions.
    double frame_seconds_ = 0; // At that step; 0 until it has been measured.

    std::optional<gpu::Image> picture_;
    stage::FogCost cost_;
    stage::Frame frame_;
};

} // namespace brume::viewer

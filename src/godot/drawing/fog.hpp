// The add-on's fog: it reads the tree on the main thread, builds kernels on others, and draws on
// the render thread.
#pragma once

#include "godot/drawing/lamp_placer.hpp"
#include "godot/drawing/scene.hpp"

#include <future>

namespace brume::godot {

enum class Readiness : std::uint8_t { nothing, part, all };

class Fog {
public:
    explicit Fog(const Project& project) : project_(project), scene_(device_, project_) {}

    // ---- On the main thread ----

    Nodes& nodes() { return nodes_; }
    void set_pack(std::shared_ptr<const Pack> pack) { pack_ = std::move(pack); }
    [[nodiscard]] const Pack* pack() const { return pack_.get(); }

    // A frame's calls, in order. Nodes::join goes after the first.
    void start_frame(float time);
    void read_camera(std::uint64_t id, const Variant& camera);
    const std::vector<Object*>& read_nodes() { return nodes_.read(project_); }
    Readiness finish_frame(std::span<const std::string> shader_keys, const Variant& globals);

    // ---- On the render thread ----

    void set_light_buffers(const Variant& buffers) { placer_.emplace(device_, buffers); }
    int shadow_kinds_of(std::uint64_t camera);
    // Without `is_shown`, it only checks that it could.
    void draw(std::uint64_t camera_id, std::uint64_t viewport, const Variant& render_data,
              const Found& found, bool is_shown);
    void forget_viewport(std::uint64_t viewport) { viewports_.erase(viewport); }
    void collect() { device_.collect(); }

private:
    struct Viewport {
        std::vector<brume_view_desc> descs; // For each eye, and then in stereo for the fog map.
        std::vector<std::unique_ptr<View>> views;
    };

    void update_program(const Needs& needs);
    void describe_views(const Camera& camera, const Picture& picture,
                        std::vector<brume_view_desc>& descs) const;
    void draw_view(View& view, const Eye& eye, const Picture& picture, bool resolves);

    Device device_; // It outlives all below.
    Project project_;
    Nodes nodes_;
    std::map<std::uint64_t, Camera> cameras_;
    std::uint64_t frame_ = 0;
    float time_ = 0;
    std::shared_ptr<const Pack> pack_;

    std::shared_ptr<Program> program_;
    std::future<std::shared_ptr<Program>> next_program_;
    Needs next_needs_;
    std::optional<std::pair<Needs, std::string>> refused_; // And why.

    Scene scene_;
    std::optional<LampPlacer> placer_;
    std::map<std::uint64_t, Viewport> viewports_;
};

} // namespace brume::godot

// Carries out one planner view's plans on the RenderingDevice, which places the barriers itself.
#pragma once

#include "godot/backend/program.hpp"

namespace brume::godot {

class View {
public:
    View(Device& device, std::shared_ptr<Program> program, const brume_view_desc& desc);

    [[nodiscard]] bool is_for(const Program& program, const brume_view_desc& desc) const;

    // In this order. Between the first two, the uploaded buffers may be changed.
    void plan_and_upload(const brume_frame& frame);
    void dispatch();
    [[nodiscard]] bool has_draws() const { return plan_->draw_count > 0; }
    // `dims_light` multiplies the fog's light by its opacity, as Godot 4.5 did.
    void draw(Rid framebuffer, bool dims_light);

    // The buffer with that brume_resource::name.
    Rid buffer(std::string_view name, Use use);

private:
    // A buffer is made when it is first bound, since Godot must know its use.
    struct Resource {
        std::uint32_t generation = 0;
        Owned object;
    };

    Rid resource(std::uint32_t id, Use use);
    Rid uniform_set(const Owned& shader, const brume_kernel& kernel, const brume_binding* bindings);
    Rid draw_pipeline(const brume_kernel& kernel, Rid framebuffer, bool dims_light);

    Device& device_;
    std::shared_ptr<Program> program_;
    brume_view_desc desc_;
    ViewOwner planned_;
    const brume_plan* plan_ = nullptr;
    std::array<Resource, BRUME_MAX_RESOURCES> resources_;
    std::vector<Dispatch> dispatches_;
    std::vector<Bound> bound_;
    std::vector<std::byte> upload_;
};

} // namespace brume::godot

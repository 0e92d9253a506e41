// Runs shaders/place_lamps.comp.
#pragma once

#include "godot/backend/view.hpp"
#include "godot/drawing/picture.hpp"

namespace brume::godot {

class LampPlacer {
public:
    // `light_buffers` is the Dictionary of the add-on's internals.gd.
    LampPlacer(Device& device, Variant light_buffers);

    // After a view's uploads, and before its dispatches.
    void place(View& view, const Picture& picture, std::uint32_t lamp_count);

private:
    Device& device_;
    Variant light_buffers_;
    ComputePipeline pipeline_;
};

} // namespace brume::godot

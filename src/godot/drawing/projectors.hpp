// Lights' projector textures, as cookies.
#pragma once

#include "godot/backend/device.hpp"

namespace brume::godot {

class Projectors {
public:
    explicit Projectors(Device& device) : device_(device) {}

    // `projector` is the RenderingServer's id.
    brume_texture cookie_of(Rid projector, bool is_omni);
    void keep_only(std::span<const Rid> projectors);

private:
    struct Cookie {
        brume_image source = 0;
        Owned texture;
    };

    Owned convert(Rid source, bool is_omni);

    Device& device_;
    ComputePipeline pipeline_;
    std::map<std::pair<Rid, bool>, Cookie> cookies_;
};

} // namespace brume::godot

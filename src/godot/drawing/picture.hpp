// The picture that Godot is drawing, from a compositor effect's RenderData.
#pragma once

#include "godot/backend/device.hpp"

namespace brume::godot {

struct Eye {
    brume_camera camera{};
    Rid depth{};
    Rid color{};
    Rid resolved_color{}; // Under MSAA.
};

struct Picture {
    Picture(Device& device, const Variant& render_data);

    // For draws into an eye's colour. With `resolves`, their samples are then resolved.
    [[nodiscard]] static Rid framebuffer(const Eye& eye, bool resolves);

    glm::uvec2 size{};
    std::uint32_t samples = 1;
    TextureFormat color_format;
    // In stereo, these are of one camera whose view holds both eyes'.
    glm::mat4 world_from_view{1};
    glm::mat4 clip_from_view{1};
    brume_camera camera{};
    std::vector<Eye> eyes;
};

} // namespace brume::godot

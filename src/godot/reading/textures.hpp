// The textures that a frame's fog reads. The main thread knows them by the RenderingServer's ids,
// and the render thread finds the device's.
#pragma once

#include "godot/backend/program.hpp"

namespace brume::godot {

class Textures {
public:
    void clear();
    // Counts a texture. resolve() will fill `target`, unless that is null.
    void add(Rid source, brume_uniform_type type, bool is_color, brume_texture* target);
    [[nodiscard]] std::array<std::uint32_t, 4> counts() const; // As Needs::textures.

    void resolve(Device& device);

private:
    struct Source {
        Rid rid;
        brume_uniform_type type;
        bool is_color;
        brume_texture resolved;
    };

    std::vector<Source> sources_;
    std::vector<std::pair<std::size_t, brume_texture*>> targets_;
};

// No texture, if the source has been freed.
brume_texture resolve_texture(Device& device, Rid source, bool is_color);

} // namespace brume::godot

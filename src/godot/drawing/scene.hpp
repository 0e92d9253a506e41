// The brume_scene that one camera sees of a snapshot.
#pragma once

#include "godot/drawing/projectors.hpp"
#include "godot/drawing/shadow_maps.hpp"
#include "godot/reading/camera.hpp"
#include "godot/reading/nodes.hpp"

namespace brume::godot {

// What the add-on's internals.gd has found of Godot's own textures for a viewport.
struct Found {
    Rid sun_atlas{};
    Rid lamp_atlas{};
    bool lamps_have_shadows = false;
    Rid fog_map{};
    bool resolves = false; // Under MSAA, Godot has resolved the colour already and may not again.
};

enum ShadowKind : std::uint8_t { sun_shadows = 1, lamp_shadows = 2 };

// The ShadowKind bits of the lights that a camera sees.
int shadow_kinds(const Camera& camera, const World& world);

class Scene {
public:
    Scene(Device& device, const Project& project)
        : device_(device), project_(project), projectors_(device) {}

    // It leaves out what a program with those `needs` cannot draw. It is good until the next call.
    brume_scene describe(const Camera& camera, Nodes& nodes, const Picture& picture,
                         const Found& found, const Needs& needs);

    // How many lamps LampPlacer must look through; 0 if none has shadows.
    [[nodiscard]] std::uint32_t lamps_to_place() const { return lamps_to_place_; }

private:
    void add_lights(const Camera& camera, const World& world, const Picture& picture,
                    const Found& found, const Needs& needs);
    brume_texture fit_cookie(const brume_texture& cookie, const Needs& needs);
    void add_volumes(const Camera& camera, const World& world, const Picture& picture,
                     bool has_texture_slots);

    Device& device_;
    const Project& project_;
    Projectors projectors_;
    brume_fog fog_{};
    std::vector<brume_light> lights_;
    std::vector<brume_shadow_map> maps_;
    std::vector<brume_volume> volumes_;
    std::vector<brume_uniform_value> globals_;
    std::vector<brume_image> cookies_;
    std::uint32_t lamps_to_place_ = 0;
};

} // namespace brume::godot

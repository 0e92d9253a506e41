// What the picture is taken with: one camera, the one 3D world that it sees, and its exposure.
#pragma once

#include "scene/godot/tree.hpp"

namespace brume::scene::godot {

inline constexpr std::uint32_t all_layers = 0xFFFFF;

std::uint32_t mask_of(const Properties& from, std::string_view name, std::uint32_t fallback);

// Stands for a 3D world: the viewport that owns it, or its World3D. Null is the main one.
using World = const void*;

// The world of `node` and of its children, given its parent's.
World world_within(Project& project, const Node& node, World outer);

struct Viewpoint {
    const Node* camera = nullptr;
    World world = nullptr;
    glm::ivec2 viewport_pixels{0};
    std::uint32_t layers = all_layers; // The camera's cull_mask.
    const Resource* environment = nullptr;
    bool physical_units = false;
    float exposure = 1; // Of lights, the sky and glowing surfaces, but not of glowing fog.
    std::optional<glm::dvec3> position; // The camera's at time 0, once the tree has been placed.
    glm::vec3 forward{0, 0, -1};

    [[nodiscard]] bool sees_layers_of(const Node& node) const {
        return (mask_of(node.properties, "layers", 1) & layers) != 0;
    }
};

// The camera is the main viewport's, or else the largest SubViewport's.
Viewpoint find_viewpoint(Project& project, const Node& root);

// Not yet placed.
Camera read_lens(Project& project, const Node& camera);

} // namespace brume::scene::godot

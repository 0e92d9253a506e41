// How the animations that play by themselves move the nodes.
#pragma once

#include "scene/godot/clip.hpp"
#include "scene/godot/tree.hpp"

namespace brume::scene::godot {

// Poses of a node, in one scene.
inline constexpr std::size_t max_animation_samples = 4'000'000 / work_limit_divisor;

// Where a node is in the world: still, or carried by animated nodes at or above it.
struct Placing {
    struct Joint;
    std::shared_ptr<const Joint> joint; // The lowest animated node. Null: the world.
    glm::dmat4 joint_from_node{1};
};

class Animations {
public:
    Animations(Project& project, Tree& tree);

    [[nodiscard]] bool moves(const Node& node) const { return tracks_.contains(&node); }
    [[nodiscard]] Placing place(const Node& node, const Placing& parent) const;
    Flight flight(const Node& node, const Placing& placing);

    struct Playing {
        const AnimationTrack* track = nullptr;
        Playback playback;
    };

private:
    void play(Node& player, std::string_view name);
    void spend(std::size_t samples, const Node& node);

    Project& project_;
    std::size_t node_count_;
    std::map<const Resource*, Clip> clips_;
    std::unordered_map<const Node*, std::vector<Playing>> tracks_;
    std::size_t samples_ = 0;
};

} // namespace brume::scene::godot

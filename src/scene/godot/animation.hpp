// The transform tracks of animations that play by themselves.
#pragma once

#include "scene/godot/tree.hpp"

#include <glm/ext/vector_double4.hpp>

namespace brume::scene::godot {

inline constexpr std::size_t max_animation_samples = 4'000'000; // Poses of a node, in one scene.

// One track of an Animation, as a function of the animation's own time.
struct AnimationTrack {
    enum class Target : std::uint8_t { position, euler, quaternion, scale };
    enum class Blend : std::uint8_t { step, linear, cubic, bezier };
    struct Key {
        double time = 0;
        glm::dvec4 value{0};
        double easing = 1;
        glm::dvec4 handles{0}; // A Bezier key's: time and value before it, then after it.
    };

    Target target = Target::position;
    std::optional<int> component; // It sets one of x, y and z, to value.x.
    Blend blend = Blend::linear;
    bool shortest_angle = false;
    std::vector<Key> keys;

    [[nodiscard]] glm::dvec4 at(double time) const;
};

// How an AnimationPlayer runs through an animation.
struct Playback {
    enum class Loop : std::uint8_t { once, repeat, ping_pong };
    double length = 1;
    double speed = 1;
    Loop loop = Loop::once;

    [[nodiscard]] double animation_time(double scene_time) const;
    [[nodiscard]] double duration() const; // Of one round, in the scene's seconds.
};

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
    struct Clip {
        Playback playback;
        // By node path. A null track is one that brume does not play.
        std::vector<std::pair<std::string_view, std::unique_ptr<AnimationTrack>>> tracks;
    };

    void play(Node& player, std::string_view name);
    const Clip& clip(const Resource& animation);
    void spend(std::size_t samples, const Node& node);

    Project& project_;
    std::size_t node_count_;
    std::map<const Resource*, Clip> clips_;
    std::unordered_map<const Node*, std::vector<Playing>> tracks_;
    std::size_t samples_ = 0;
};

} // namespace brume::scene::godot

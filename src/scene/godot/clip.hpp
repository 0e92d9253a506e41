// An Animation resource: its transform tracks, and their values at any time.
#pragma once

#include "scene/godot/project.hpp"

#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/vector_double4.hpp>

namespace brume::scene::godot {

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

struct Clip {
    Playback playback;
    // By node path. A null track is one that brume does not play.
    std::vector<std::pair<std::string_view, std::unique_ptr<AnimationTrack>>> tracks;
};

Clip read_clip(const Resource& animation);

// The rotation that a quaternion track's value stands for.
glm::dquat unit_quaternion(const glm::dvec4& v);

// Godot gives a mirror to all three axes of the scale.
Transform split_as_godot(const glm::dmat4& matrix);

} // namespace brume::scene::godot

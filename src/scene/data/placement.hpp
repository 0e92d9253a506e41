// Turning the node matrices of glTF and Godot, still or moving, into an item's own keys.
#pragma once

#include "scene/data/scene.hpp"

#include <functional>
#include <vector>

namespace brume::scene {

// A node's path through the world. Lights and cameras face along its -Z and drop its scale.
struct Flight {
    std::function<glm::dmat4(double time)> world_from_node;
    std::vector<double> times; // Where to sample it, in order. Fewer than two: it stands still.
    double loop_seconds = 0;
};

Flight standing_at(const glm::dmat4& world_from_node);

// 60 times a second up to the last of `key_times`, and on both sides of each of those.
std::vector<double> sample_times(std::vector<double> key_times);

// Each keeps only the keyframes that it needs to stay within a millimetre of the samples.
void place(Light& light, const Flight& flight);
void place(Camera& camera, const Flight& flight);
void place(Transform& transform, Motion& motion, const Flight& flight);

} // namespace brume::scene

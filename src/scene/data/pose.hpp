// Where everything in a scene stands at one time.
#pragma once

#include "scene/data/scene.hpp"

#include <vector>

namespace brume::scene {

struct LightPose {
    glm::dvec3 position{0};
    glm::dvec3 direction{0}; // Not normalised, so that libbrume can refuse a zero.
};

// The lists run parallel to the scene's.
struct Pose {
    glm::dmat4 world_from_camera{1}; // Rigid; the camera looks along its -Z with +Y up.
    std::vector<LightPose> lights;
    std::vector<glm::dmat4> world_from_volume;
    std::vector<glm::dmat4> world_from_mesh;
};

// Throws scene::Error if the camera then looks at its own position or along its `up`.
Pose pose_at(const Scene& scene, double time);

glm::dmat4 world_from_camera(const Camera& camera, double time);
LightPose light_pose(const Light& light, double time);
glm::dmat4 world_from_local(const Transform& transform, const Motion& motion, double time);

// The time that the tracks are read at.
double time_in_loop(const Motion& motion, double time);
std::vector<double> value_at(const ValueTrack& track, const Motion& motion, double time);

// Both kinds of track in one form, for whoever reads, writes or edits keyframes.
std::vector<ValueTrack> all_tracks(const Motion& motion);
void set_tracks(Motion& motion, std::vector<ValueTrack> tracks); // Empty ones are left out.
bool is_channel_key(std::string_view key);

// How far from its position a lamp's light goes.
float reach_of(const Light& light);

// Half the view's width and height: tangents of angles in perspective, otherwise metres.
glm::vec2 half_extent(const Camera& camera, float width_over_height);

} // namespace brume::scene

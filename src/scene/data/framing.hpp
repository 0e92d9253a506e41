// A camera, sun and fog for a file that has none of its own, fitted to what it does have.
#pragma once

#include "scene/data/scene.hpp"

namespace brume::scene {

struct Sphere {
    glm::dvec3 centre{0};
    double radius = 1;
};

// Round the meshes, at time 0. Volumes and lamps, where there are any, are what a fog scene is
// about: with `prefer_fog` a floor that is far larger than they are is left out.
Sphere subject_of(const Scene& scene, bool prefer_fog);

// All of the subject is in view, whatever the picture's shape.
void frame_camera(Scene& scene, const Sphere& subject);

// From behind the subject and a little to one side, where its shafts show best.
void add_sun(Scene& scene);

// Haze that is as deep across the subject whatever its size, under a dusky sky.
void add_haze(Scene& scene, const Sphere& subject);

} // namespace brume::scene

// A scene at one time, with its keyed densities, colours, intensities and uniforms. pose_at() gives
// where things stand.
#pragma once

#include "scene/data/scene.hpp"

namespace brume::scene {

// Writes those values over the scene's own.
void play_keyframes(Scene& scene, double time);

// It refers to the scene, and makes a copy only if there are value tracks.
class Moment {
public:
    Moment(const Scene& scene, double time);
    Moment(Scene&& scene, double time) = delete;

    [[nodiscard]] const Scene& scene() const { return played_ ? *played_ : given_; }

private:
    const Scene& given_;
    std::optional<Scene> played_;
};

} // namespace brume::scene

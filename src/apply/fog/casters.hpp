// Shadow maps for a picture whose surfaces are never drawn.
#pragma once

#include "apply/plate/camera.hpp"
#include "stage/fog_scene.hpp"
#include "stage/surfaces.hpp"

namespace brume::apply {

// What the camera sees, as a mesh that only casts shadows. It has no parts if all is sky.
scene::Mesh mesh_of_depth(const Camera& camera, const cv::Mat1f& view_depth);

class ShadowCasters {
public:
    ShadowCasters(const stage::GpuDevice& device, stage::Textures& textures);

    // Records the maps of the scene's meshes, none of which may be visible.
    void draw(stage::Frame& frame, const scene::Scene& scene, const scene::Pose& pose,
              const stage::View& view);
    // Gives the lights the maps that were last drawn.
    void add_to(stage::FogScene& fog_scene) const;

private:
    stage::Surfaces surfaces_;
    stage::ShadowPlan plan_;
};

} // namespace brume::apply

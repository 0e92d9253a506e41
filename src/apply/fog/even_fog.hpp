// Fog of one density and one colour, to any distance. It has a closed form, and needs no GPU.
#pragma once

#include "apply/plate/camera.hpp"
#include "apply/plate/color.hpp"

namespace brume::apply {

// It leaves 5% of the contrast at `visibility_metres`.
void draw_even_fog(const Camera& camera, const cv::Mat1f& view_depth, double visibility_metres,
                   const glm::vec3& airlight, FogImage fog);

} // namespace brume::apply

// Reads a host's conventions from its matrices, and restates its camera in the kernels' terms.
#pragma once

#include "fog/base/gpu_types.hpp"

#include <brume/plan.h>

namespace brume::fog {

// Fills the members of `frame` that describe rays, pixels and the depth image, and returns the
// camera's position. max_distance and last_pixel must be set.
glm::dvec3 read_camera(const brume_camera& camera, const brume_depth& depth,
                       glsl::BrumeFrame& frame);

} // namespace brume::fog

// Taking the noise out of measured depth, and moving its edges onto the picture's.
#pragma once

#include "apply/depth/sketch.hpp"

namespace brume::apply {

// Gives each pixel the depth that most of the like-coloured pixels round it have. The depth has no
// holes, and `measured` is not 0 where it was not filled in. `noise` is a difference of 1 / depth
// that means nothing, however far away.
void vote_by_color(Sketch& sketch, const cv::Mat1b& measured, float noise);

} // namespace brume::apply

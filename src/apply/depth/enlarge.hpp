// Bringing depth with no holes up to the size of its picture, the guide.
#pragma once

#include "apply/depth/sketch.hpp"

namespace brume::apply {

// Slopes are interpolated, and by a silhouette each pixel takes the side that has its colour.
cv::Mat1f enlarge_along_edges(const cv::Mat1f& depth, const cv::Mat3b& guide);

// For depth whose silhouettes are only roughly known. They are sharp where the picture has an edge
// and soft where it has none, and a pixel of mixed colour has a depth between. That is one whose
// fog is about the mix of the two sides', if the fog halves in about `half_metres`.
cv::Mat1f matte_depth(const Sketch& sketch, const cv::Mat3b& guide, float half_metres);

} // namespace brume::apply

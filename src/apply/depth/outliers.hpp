// Finding the measurements that belong to no surface.
#pragma once

#include "apply/plate/plate.hpp"

namespace brume::apply {

// Makes them missing_depth. The depth is dense, and `shrink` times smaller than it was stored.
void reject_outliers(cv::Mat1f& depth, const DepthStorage& storage, float shrink);

} // namespace brume::apply

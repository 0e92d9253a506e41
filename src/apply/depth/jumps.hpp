// Where one surface ends in front of another.
#pragma once

#include "apply/plate/picture.hpp"

#include <functional>

namespace brume::apply {

// Calls `visit` with the pixel before each jump in depth, and the step across it. A jump is no part
// of a slope or a crease, and changes 1 / depth by more than `least_share`.
void for_jumps(const cv::Mat1f& depth, float least_share,
               const std::function<void(cv::Point, cv::Point)>& visit);

} // namespace brume::apply

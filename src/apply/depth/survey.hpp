// What a depth map's numbers tell about where it came from.
#pragma once

#include "apply/plate/plate.hpp"

namespace brume::apply {

// Whether it has the holes, noise or blurred silhouettes of a sensor or a network. A renderer's
// depth has none of them.
bool looks_measured(const cv::Mat1f& depth, const DepthStorage& storage);

// Signs that it is the wrong way round or in the wrong unit, each with its likely cure.
// `fog_metres` is about how far one can see into the fog.
std::vector<std::string> doubts_about(const Plate& plate, const PlateFormat& format,
                                      double fog_metres);

} // namespace brume::apply

// From a plate's depth as it was stored to one that has a sound value for each pixel.
#pragma once

#include "apply/depth/holes.hpp"
#include "apply/depth/sketch.hpp"
#include "apply/plate/plate.hpp"

namespace brume::apply {

enum class Missing : std::uint8_t { fill, far, keep };

// It keeps its memory from one picture to the next.
class DepthRefiner {
public:
    // Gives the depth the picture's size, and treats its holes. Measured depth is also cleaned, and
    // made to follow the picture's edges, as they show in fog that can be seen `fog_metres` into.
    // Returns the share that was missing. Throws std::domain_error if there is nothing to fill
    // from.
    double refine(Plate& plate, Missing missing, bool is_measured, double fog_metres);

private:
    Sketch clean(const Plate& plate, const cv::Mat3b& guide, double missing_share);

    HoleFiller filler_;
};

} // namespace brume::apply

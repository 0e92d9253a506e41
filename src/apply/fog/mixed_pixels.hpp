// Fog for the pixels that show more than one surface, though the depth gives only one.
#pragma once

#include "apply/plate/color.hpp"

namespace brume::apply {

// Changes the fog by silhouettes, so that colour * transmittance + light is what each surface's
// share of the pixel would come to in its own fog.
void fog_mixed_pixels(const Picture& picture, bool is_premultiplied, const cv::Mat1f& depth,
                      FogImage fog, const glm::vec3& tint_exponents);

} // namespace brume::apply

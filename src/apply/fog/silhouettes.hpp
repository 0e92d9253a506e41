// Where a picture's pixels may show more than the one surface that its depth gives.
#pragma once

#include "apply/plate/picture.hpp"

namespace brume::apply {

inline constexpr float least_silhouette_share = 0.03F; // Of 1 / depth.

// Whether the picture's colours run together across the depth's silhouettes, as anti-aliasing and
// depth of field make them.
bool has_soft_silhouettes(const Picture& picture, const cv::Mat1f& depth);

inline constexpr std::array blur_radii{2, 4, 8, 16, 32};

// Under depth of field or motion blur each depth is one ray of many, so the fog is dithered. This
// gives each pixel the one of blur_radii over which its transmittance should be averaged, or 0.
cv::Mat1b find_dither(const cv::Mat1f& transmittance);

} // namespace brume::apply

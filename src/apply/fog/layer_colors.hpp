// The colour that each layer of a mixed pixel has where nothing is mixed with it.
#pragma once

#include "apply/fog/mixture.hpp"
#include "apply/plate/color.hpp"

#include <algorithm>

namespace brume::apply {

inline constexpr float least_fog_gap = 0.004F; // Of transmittance: a level of 8 bits.

// A picture with the fog of each pixel's own depth.
struct FoggedPixels {
    [[nodiscard]] std::size_t index(cv::Point pixel) const {
        return static_cast<std::size_t>(pixel.y) * depth.cols + pixel.x;
    }
    [[nodiscard]] glm::vec4 color_at(cv::Point pixel) const {
        return linear_pixel(picture, index(pixel));
    }
    [[nodiscard]] float through(cv::Point pixel) const { return fog[index(pixel)].a; }
    [[nodiscard]] bool is_sky(cv::Point pixel) const { return depth(pixel) == sky_depth; }

    // Calls visit(pixel, squared distance) over a square, with gaps if it is large.
    template <typename Visit>
    void for_window(cv::Point centre, int radius, const Visit& visit) const {
        const int step = radius / 9 + 1;
        const auto first = [&](int at) { return -std::min(radius, at) / step * step; };
        const cv::Point last(std::min(radius, depth.cols - 1 - centre.x),
                             std::min(radius, depth.rows - 1 - centre.y));
        for (cv::Point offset(0, first(centre.y)); offset.y <= last.y; offset.y += step) {
            for (offset.x = first(centre.x); offset.x <= last.x; offset.x += step) {
                visit(centre + offset, static_cast<float>(offset.dot(offset)));
            }
        }
    }

    const Picture& picture;
    const cv::Mat1f& depth;
    FogImage fog;
    glm::vec3 tint_exponents;
};

// How the pixels round one are split: the sky, and equal spans of the others' transmittance.
struct Layering {
    static constexpr float spans = max_surface_layers - 1;

    [[nodiscard]] std::size_t layer_of(float through, bool is_sky) const {
        const float place = (through - low) * spans / std::max(high - low, least_fog_gap);
        return is_sky ? 0 : 1 + static_cast<std::size_t>(std::clamp(place, 0.0F, spans - 0.5F));
    }
    [[nodiscard]] float middle_of(std::size_t layer) const {
        return low + (high - low) * (static_cast<float>(layer) - 0.5F) / spans;
    }
    // A pixel that lies well outside the range is of some other surface.
    [[nodiscard]] bool holds(float through) const {
        const float margin = 0.3F * (high - low) + 0.05F;
        return through > low - margin && through < high + margin;
    }

    float low = 1;
    float high = 0;
};

using SurfaceLayers = std::array<SurfaceLayer, max_surface_layers>;

// How wide the mixing is, and where it is.
struct Blur {
    // A wider mean of the depths leaves less doubt of each layer's share.
    [[nodiscard]] float coverage_doubt() const {
        return is_dithered ? 0.015F + 0.2F / static_cast<float>(radius) : 0.3F;
    }

    int radius = 1;
    bool is_dithered = false;
    // For each pixel, how much the transmittance of what may be mixed into it varies, in 8 bits.
    // It is 255 if that holds both sky and something else.
    cv::Mat1b unevenness;
};

// Sets the layers' colours and variances. Their coverages are known.
void find_layer_colors(const FoggedPixels& pixels, cv::Point centre, const Blur& blur,
                       const Layering& layering, SurfaceLayers& layers);

} // namespace brume::apply

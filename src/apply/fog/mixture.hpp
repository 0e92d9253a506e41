// A pixel as a few layers, one behind another, and what fog does to each.
#pragma once

#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>

#include <array>
#include <span>

namespace brume::apply {

struct SurfaceLayer {
    float coverage = 0; // Its share of the pixel, by the depths alone.
    glm::vec4 fog{0};   // Light and transmittance.
    glm::vec4 color{0}; // Where nothing is mixed with it.
    float variance = 0; // Of that colour, summed over the channels.
};

inline constexpr std::size_t max_surface_layers = 5;

class Mixture {
public:
    // Layers of no coverage are left out. The rest must add up to 1. `coverage_doubt` is the
    // variance of the coverages, as a share of what one sample of depth would leave.
    Mixture(std::span<const SurfaceLayer> layers, float coverage_doubt);

    // The light and transmittance that fog a pixel of this colour.
    [[nodiscard]] glm::vec4 fog_for(const glm::vec4& color, const glm::vec3& tint_exponents) const;

private:
    std::size_t count_ = 0;
    std::array<SurfaceLayer, max_surface_layers> layers_;
    glm::vec4 mean_color_{0};
    // How each layer's coverage changes with the pixel's colour.
    std::array<glm::vec4, max_surface_layers> gains_{};
};

} // namespace brume::apply

#include "apply/fog/mixture.hpp"

#include "apply/plate/color.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace brume::apply {

// The least-squares estimate of the coverages from the colour. The colour decides as far as the
// layers differ by more than their own textures do; otherwise the depths' word stands.
Mixture::Mixture(std::span<const SurfaceLayer> layers, float coverage_doubt) {
    constexpr float color_noise = 0.02F; // As a share of the colour's square.
    float texture = 1e-8F;
    for (const SurfaceLayer& layer : layers) {
        if (layer.coverage > 0) {
            layers_[count_++] = layer;
            mean_color_ += layer.coverage * layer.color;
            texture += layer.coverage *
                       (layer.coverage * layer.variance +
                        color_noise * glm::dot(glm::vec3(layer.color), glm::vec3(layer.color)));
        }
    }
    glm::dmat4 covariance(texture);
    for (std::size_t i = 0; i < count_; ++i) {
        const glm::vec4 offset = layers_[i].color - mean_color_;
        gains_[i] = coverage_doubt * layers_[i].coverage * offset;
        covariance += glm::outerProduct(glm::dvec4(offset), glm::dvec4(offset)) *
                      double{coverage_doubt * layers_[i].coverage};
    }
    const glm::dmat4 inverse = glm::inverse(covariance);
    for (std::size_t i = 0; i < count_; ++i) {
        gains_[i] = inverse * glm::dvec4(gains_[i]);
    }
}

glm::vec4 Mixture::fog_for(const glm::vec4& color, const glm::vec3& tint_exponents) const {
    std::array<float, max_surface_layers> shares{};
    float total = 0;
    for (std::size_t i = 0; i < count_; ++i) {
        shares[i] = std::max(layers_[i].coverage + glm::dot(gains_[i], color - mean_color_), 0.0F);
        total += shares[i];
    }

    // What is still unexplained belongs to the layers that are likeliest to stray that far.
    constexpr float shading = 0.03F; // A colour's variance, as a share of its square.
    std::array<float, max_surface_layers> spreads{};
    float spread = 0;
    glm::vec3 unexplained(color);
    glm::vec4 mean_fog(0);
    for (std::size_t i = 0; i < count_; ++i) {
        const glm::vec3 rgb(layers_[i].color);
        shares[i] /= total;
        spreads[i] =
            shares[i] * shares[i] * (layers_[i].variance + shading * glm::dot(rgb, rgb) + 1e-9F);
        spread += spreads[i];
        unexplained -= shares[i] * rgb;
        mean_fog += shares[i] * layers_[i].fog;
    }
    glm::vec3 sent(0);
    glm::vec3 arriving(0);
    for (std::size_t i = 0; i < count_; ++i) {
        const glm::vec3 light =
            glm::max(shares[i] * glm::vec3(layers_[i].color) + spreads[i] / spread * unexplained,
                     shares[i] * 1e-9F);
        sent += light;
        arriving += light * tinted(layers_[i].fog.a, tint_exponents);
    }
    return mean_fog +
           glm::vec4((arriving / sent - tinted(mean_fog.a, tint_exponents)) * glm::vec3(color), 0);
}

} // namespace brume::apply

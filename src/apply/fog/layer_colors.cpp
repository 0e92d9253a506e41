#include "apply/fog/layer_colors.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace brume::apply {
namespace {

// A weighted mean, and the variance about it.
struct Moments {
    void add(const glm::vec4& value, float weight) {
        sum += weight * value;
        squares += weight * glm::dot(value, value);
        total += weight;
    }
    [[nodiscard]] glm::vec4 mean() const { return sum / std::max(total, 1e-30F); }
    [[nodiscard]] float variance() const {
        return std::max(squares / std::max(total, 1e-30F) - glm::dot(mean(), mean()), 0.0F);
    }

    glm::vec4 sum{0};
    float squares = 0;
    float total = 0;
};

// What the pixels round one show of a layer.
struct Sightings {
    [[nodiscard]] bool is_known() const { return texture.total > 0; }
    void add_alone(const glm::vec4& color, float distance_squared) {
        alone.add(color, 1 / ((1 + distance_squared) * (1 + distance_squared)));
        texture.add(color, 1);
    }

    Moments all;     // Wherever the depth is the layer's.
    Moments alone;   // Where nothing is mixed with it, the nearest counting most.
    Moments texture; // The same, not weighted.
};

class ColorSearch {
public:
    ColorSearch(const FoggedPixels& pixels, cv::Point centre, const Blur& blur,
                const Layering& layering)
        : pixels_(pixels), centre_(centre), blur_(blur), layering_(layering),
          reach_(blur.is_dithered ? 7 * blur.radius / 4 + 2 : 3),
          most_uneven_(255 * std::max(0.85F * (layering.high - layering.low), 0.35F)) {
        pixels_.for_window(centre_, reach_, [&](cv::Point pixel, float distance_squared) {
            if (const std::size_t layer = layer_at(pixel); layer < seen_.size()) {
                const glm::vec4 color = pixels_.color_at(pixel);
                seen_[layer].all.add(color, 1);
                window_.add(color, 1);
                if (blur_.unevenness(pixel) < most_uneven_) {
                    seen_[layer].add_alone(color, distance_squared);
                }
            }
        });
    }

    // Until the layer is found alone, out to `factor` times as far.
    void look_farther(std::size_t layer, int factor) {
        for (int wider = 2; wider <= factor && !seen_[layer].is_known(); wider *= 2) {
            pixels_.for_window(
                centre_, wider * reach_, [&](cv::Point pixel, float distance_squared) {
                    if (blur_.unevenness(pixel) < most_uneven_ && layer_at(pixel) == layer) {
                        seen_[layer].add_alone(pixels_.color_at(pixel), distance_squared);
                    }
                });
        }
    }

    // A slope that runs through several layers has one colour.
    void share_along_slopes() {
        constexpr float slope_gap = 0.06F;
        const auto found = seen_;
        for (std::size_t i = 1; i < seen_.size(); ++i) {
            for (std::size_t j = 1; j < seen_.size() && !seen_[i].is_known(); ++j) {
                if (std::abs(layering_.middle_of(i) - layering_.middle_of(j)) < slope_gap) {
                    seen_[i] = {seen_[i].all, found[j].alone, found[j].texture};
                }
            }
        }
    }

    // A layer that is nowhere alone, as behind leaves, is purest where it is least like the whole.
    void settle_for_purest(std::size_t layer) {
        Sightings& seen = seen_[layer];
        if (seen.is_known() || seen.all.total == 0) {
            return;
        }
        glm::vec4 purest = seen.all.mean();
        const glm::vec4 away = purest - window_.mean();
        pixels_.for_window(centre_, reach_, [&](cv::Point pixel, float) {
            if (layer_at(pixel) == layer && glm::dot(pixels_.color_at(pixel) - purest, away) > 0) {
                purest = pixels_.color_at(pixel);
            }
        });
        seen.add_alone(purest, 0);
    }

    void finish(SurfaceLayers& layers) const {
        constexpr float mixed_variance_share = 0.05F; // A few pixels alone may miss its texture.
        const SurfaceLayer guess = guess_unknown();
        for (std::size_t i = 0; i < layers.size(); ++i) {
            const Sightings& seen = seen_[i];
            layers[i].color = seen.is_known() ? seen.alone.mean() : guess.color;
            layers[i].variance = seen.is_known() ? seen.texture.variance() +
                                                       mixed_variance_share * seen.all.variance()
                                                 : guess.variance;
        }
    }

private:
    // Past the last layer for a pixel of some other surface.
    [[nodiscard]] std::size_t layer_at(cv::Point pixel) const {
        const bool is_sky = pixels_.is_sky(pixel);
        const float through = pixels_.through(pixel);
        return is_sky || layering_.holds(through) ? layering_.layer_of(through, is_sky)
                                                  : seen_.size();
    }

    // A thin or blurred thing is nowhere alone, so its colour is what the others leave of the
    // window's sum. Too dark a guess makes it a little fainter, but too bright a one is a rim, so
    // the guess is lowered by several times its likely error.
    [[nodiscard]] SurfaceLayer guess_unknown() const {
        glm::vec4 left = window_.sum;
        float count = window_.total;
        float scatter = 0;
        for (const Sightings& seen : seen_) {
            if (seen.is_known()) {
                const glm::vec4 offset = seen.alone.mean() - window_.mean();
                left -= seen.all.total * seen.alone.mean();
                count -= seen.all.total;
                scatter += seen.all.total * (glm::dot(offset, offset) + seen.texture.variance());
            }
        }
        count = std::max(count, 1.0F);
        const glm::vec4 likeliest = glm::max(left / count, 0.0F);
        const glm::vec4 offset = likeliest - window_.mean();
        scatter += count * (glm::dot(offset, offset) + window_.variance());
        const float error = std::sqrt(scatter) * (1 / count - 1 / std::max(window_.total, 1.0F));
        const float brightness = glm::length(glm::vec3(likeliest)) + 1e-9F;
        const float lowering = std::min((blur_.is_dithered ? 6.0F : 3.0F) * error, brightness);
        // What is brighter than its surroundings must keep the light that the guess leaves out.
        const bool is_brighter = offset.r + offset.g + offset.b > 0;
        return {.color = {glm::vec3(likeliest) * (1 - lowering / brightness),
                          std::min(likeliest.a, 1.0F)},
                .variance = (is_brighter ? 1 : 0.04F) * lowering * lowering};
    }

    const FoggedPixels& pixels_;
    cv::Point centre_;
    const Blur& blur_;
    const Layering& layering_;
    int reach_;
    float most_uneven_; // Of a pixel that shows one layer alone.
    std::array<Sightings, max_surface_layers> seen_;
    Moments window_;
};

} // namespace

void find_layer_colors(const FoggedPixels& pixels, cv::Point centre, const Blur& blur,
                       const Layering& layering, SurfaceLayers& layers) {
    constexpr float broad_coverage = 0.4F;
    ColorSearch search(pixels, centre, blur, layering);
    // The backmost layer is seldom thin, nor is one that covers much.
    const std::size_t back =
        std::ranges::find_if(layers, [](const SurfaceLayer& layer) { return layer.coverage > 0; }) -
        layers.begin();
    for (std::size_t i = back; i < layers.size(); ++i) {
        search.look_farther(i, i == back ? 16 : layers[i].coverage > broad_coverage ? 2 : 1);
    }
    search.share_along_slopes();
    search.settle_for_purest(back);
    search.finish(layers);
}

} // namespace brume::apply

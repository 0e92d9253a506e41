// A pixel on a silhouette holds some of the sky behind a pole, and the pole's thin fog would leave
// that bright: a rim. Under depth of field each depth is one ray of many, and rims become sparkles.
// So the pixels round it are split into layers by their fog, each layer's own colour is taken from
// where it is alone, and the pixel's colour then tells how much of each it holds.
//
// The constants here and in the files that this one uses are fitted to Cycles' renders of poles,
// leaves and chequered walls, sharp and blurred, against the same with fog traced along every ray.
#include "apply/fog/mixed_pixels.hpp"

#include "apply/depth/jumps.hpp"
#include "apply/fog/layer_colors.hpp"
#include "apply/fog/silhouettes.hpp"

#include <glm/geometric.hpp>
#include <opencv2/imgproc.hpp>

namespace brume::apply {
namespace {

constexpr float mild_fog_gap = 0.03F; // Below it, dither only needs to be averaged.

class Unmixer {
public:
    Unmixer(const FoggedPixels& pixels, bool is_premultiplied)
        : pixels_(pixels), is_straight_(pixels.picture.has_alpha() && !is_premultiplied),
          whole_({}, pixels.picture.size()) {}

    void unmix();

private:
    [[nodiscard]] Mixture mixture_at(cv::Point centre, const Blur& blur) const;
    void unmix_dither(const cv::Mat1b& radii, const Blur& blur);
    void unmix_edges(const cv::Mat1b& radii);

    FoggedPixels pixels_;
    bool is_straight_;
    cv::Rect whole_;
    std::vector<std::pair<std::size_t, glm::vec4>> changes_; // Made once all are worked out.
};

Mixture Unmixer::mixture_at(cv::Point centre, const Blur& blur) const {
    Layering layering;
    float sky_through = 1;
    pixels_.for_window(centre, blur.radius, [&](cv::Point pixel, float) {
        if (pixels_.is_sky(pixel)) {
            sky_through = pixels_.through(pixel);
        } else {
            layering = {std::min(layering.low, pixels_.through(pixel)),
                        std::max(layering.high, pixels_.through(pixel))};
        }
    });
    SurfaceLayers layers;
    float total = 0;
    const auto width_squared = static_cast<float>(blur.radius * blur.radius);
    pixels_.for_window(centre, blur.radius, [&](cv::Point pixel, float distance_squared) {
        const float closeness = 1 - distance_squared / (3.2F * width_squared);
        const float weight = closeness * closeness * closeness;
        SurfaceLayer& layer =
            layers[layering.layer_of(pixels_.through(pixel), pixels_.is_sky(pixel))];
        layer.coverage += weight;
        layer.fog += weight * pixels_.fog[pixels_.index(pixel)];
        total += weight;
    });
    for (SurfaceLayer& layer : layers) {
        layer.fog /= std::max(layer.coverage, 1e-30F);
        layer.coverage /= total;
    }
    if (!blur.is_dithered) {
        layers[layering.layer_of(pixels_.through(centre), pixels_.is_sky(centre))].fog =
            pixels_.fog[pixels_.index(centre)];
    }
    if (!blur.is_dithered || layering.high - std::min(layering.low, sky_through) > mild_fog_gap) {
        find_layer_colors(pixels_, centre, blur, layering, layers);
        // Colour that is not premultiplied holds nothing of a transparent background.
        SurfaceLayer& sky = layers[0];
        if (is_straight_ && sky.color.a < 0.5F && sky.coverage > 0 && sky.coverage < 0.9999F) {
            const float rest = 1 - std::exchange(sky.coverage, 0);
            for (SurfaceLayer& layer : layers) {
                layer.coverage /= rest;
            }
        }
    }
    return {layers, blur.coverage_doubt()};
}

// A wide blur's mixture changes slowly, so it is found on a lattice and blended between.
void Unmixer::unmix_dither(const cv::Mat1b& radii, const Blur& blur) {
    const int spacing = blur.radius / 2 + 2;
    using NodeRow = std::vector<std::optional<Mixture>>;
    std::array<NodeRow, 2> nodes;
    nodes.fill(NodeRow(whole_.width / spacing + 2));
    for (cv::Point pixel; pixel.y < whole_.height; ++pixel.y) {
        if (pixel.y % spacing == 0) {
            std::swap(nodes[0], nodes[1]);
            std::ranges::fill(nodes[1], std::nullopt);
        }
        for (pixel.x = 0; pixel.x < whole_.width; ++pixel.x) {
            if (radii(pixel) != blur.radius) {
                continue;
            }
            const glm::vec4 color = pixels_.color_at(pixel);
            glm::vec4 sum(0);
            for (const cv::Point corner : {cv::Point(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
                const cv::Point node = cv::Point(pixel.x / spacing, pixel.y / spacing) + corner;
                const cv::Point at = node * spacing;
                const int weight =
                    (spacing - std::abs(pixel.x - at.x)) * (spacing - std::abs(pixel.y - at.y));
                std::optional<Mixture>& mixture = nodes[corner.y][node.x];
                if (weight > 0 && !mixture) {
                    mixture = mixture_at(
                        {std::min(at.x, whole_.width - 1), std::min(at.y, whole_.height - 1)},
                        blur);
                }
                sum += weight > 0 ? static_cast<float>(weight) *
                                        mixture->fog_for(color, pixels_.tint_exponents)
                                  : glm::vec4(0);
            }
            changes_.emplace_back(pixels_.index(pixel),
                                  sum / static_cast<float>(spacing * spacing));
        }
    }
}

void Unmixer::unmix_edges(const cv::Mat1b& radii) {
    Blur blur{1, false, cv::Mat1b(whole_.size(), 0)};
    for_jumps(pixels_.depth, least_silhouette_share, [&](cv::Point pixel, cv::Point step) {
        if (std::abs(pixels_.through(pixel) - pixels_.through(pixel + step)) > least_fog_gap) {
            blur.unevenness(pixel) = blur.unevenness(pixel + step) = 255;
        }
    });
    // The corners of a staircase are mixed too.
    cv::Mat1b near_edge;
    cv::dilate(blur.unevenness, near_edge, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
    blur.unevenness |= radii > 0;
    std::vector<cv::Point> pixels;
    cv::findNonZero(near_edge & (radii == 0), pixels);
    for (const cv::Point pixel : pixels) {
        changes_.emplace_back(
            pixels_.index(pixel),
            mixture_at(pixel, blur).fog_for(pixels_.color_at(pixel), pixels_.tint_exponents));
    }
}

void Unmixer::unmix() {
    cv::Mat1f transmittance(whole_.size());
    std::ranges::transform(pixels_.fog, transmittance[0],
                           [](const glm::vec4& pixel) { return pixel.a; });
    const cv::Mat1b radii = find_dither(transmittance);
    cv::Mat1b levels;
    transmittance.convertTo(levels, CV_8U, 255);
    const cv::Mat sky = pixels_.depth > std::numeric_limits<float>::max();
    for (const int radius : blur_radii) {
        if (cv::countNonZero(radii == radius) > 0) {
            Blur blur{radius, true};
            cv::Mat by_sky;
            cv::morphologyEx(levels, blur.unevenness, cv::MORPH_GRADIENT, cv::Mat(), {-1, -1},
                             radius);
            cv::morphologyEx(sky, by_sky, cv::MORPH_GRADIENT, cv::Mat(), {-1, -1}, radius);
            blur.unevenness |= by_sky;
            unmix_dither(radii, blur);
        }
    }
    unmix_edges(radii);
    for (const auto& [pixel, fog] : changes_) {
        pixels_.fog[pixel] = fog;
    }
}

} // namespace

void fog_mixed_pixels(const Picture& picture, bool is_premultiplied, const cv::Mat1f& depth,
                      FogImage fog, const glm::vec3& tint_exponents) {
    Unmixer({picture, depth, fog, tint_exponents}, is_premultiplied).unmix();
}

} // namespace brume::apply

#include "apply/fog/silhouettes.hpp"

#include "apply/depth/jumps.hpp"
#include "apply/plate/color.hpp"

#include <glm/geometric.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace brume::apply {
namespace {

// The square of how far each value is from the mean of those round it.
cv::Mat1f surprise(const cv::Mat1f& values, int radius) {
    const cv::Mat1f kernel = cv::getGaussianKernel(2 * radius + 1, 0.55 * radius, CV_32F);
    const float own = kernel(radius) * kernel(radius);
    cv::Mat1f result;
    cv::sepFilter2D(values, result, CV_32F, kernel, kernel);
    std::ranges::transform(pixels_of(values), pixels_of(result), result[0],
                           [&](float value, float mean) {
                               const float miss = (value - mean) / (1 - own);
                               return miss * miss;
                           });
    return result;
}

} // namespace

// The pixel just behind a silhouette leans to the colour in front of it, or it does not.
bool has_soft_silhouettes(const Picture& picture, const cv::Mat1f& depth) {
    const cv::Rect inside(4, 4, depth.cols - 8, depth.rows - 8);
    double leaning = 0;
    double leaning_squares = 0;
    double contrast = 0;
    for_jumps(depth, least_silhouette_share, [&](cv::Point pixel, cv::Point step) {
        if (!inside.contains(pixel)) {
            return;
        }
        const bool is_behind = depth(pixel) > depth(pixel + step);
        const auto behind = [&](int pixels) {
            const cv::Point at = is_behind ? pixel - pixels * step : pixel + (pixels + 1) * step;
            return linear_pixel(picture, static_cast<std::size_t>(at.y) * depth.cols + at.x);
        };
        const glm::vec4 to_front = behind(-2) - behind(3);
        const glm::vec4 lean = behind(0) - behind(2);
        const float scale = glm::dot(to_front, to_front) + glm::dot(lean, lean) +
                            0.1F * glm::dot(glm::vec3(behind(3)), glm::vec3(behind(3))) + 1e-6F;
        const double term = glm::dot(lean, to_front) / scale;
        leaning += term;
        leaning_squares += term * term;
        contrast += glm::dot(to_front, to_front) / scale;
    });
    return leaning > 0.04 * contrast && leaning > 4 * std::sqrt(leaning_squares);
}

// By cross-validation: a wider mean foretells a dithered pixel better, until it is wider than the
// blur, while it foretells a sharp edge worse at once.
cv::Mat1b find_dither(const cv::Mat1f& transmittance) {
    constexpr float least_dither = 1e-5F; // A variance: under a level of 8 bits.
    constexpr float tolerance = 1.01F;
    constexpr float sharp_ratio = 1.25F;
    const cv::Size close(9, 9);
    const cv::Size size = transmittance.size();
    cv::Mat1b radii(size, 0);
    cv::Mat1b is_open(size, 1);
    cv::Mat1b is_sharp;
    cv::Mat1f narrower = surprise(transmittance, 1);
    cv::Mat1f before;
    cv::Mat1f after;
    for (const int radius : blur_radii) {
        cv::Mat1f wider = surprise(transmittance, radius);
        const int side = 11 * radius + 25; // Many samples: the errors differ by a few percent.
        cv::blur(narrower, before, {side, side});
        cv::blur(wider, after, {side, side});
        bool any = false;
        for (std::size_t i = 0; i < radii.total(); ++i) {
            if (after[0][i] > tolerance * before[0][i] + least_dither / 10) {
                is_open[0][i] = 0;
            } else if (is_open[0][i] != 0 && before[0][i] > least_dither) {
                radii[0][i] = static_cast<std::uint8_t>(radius);
                any = true;
            }
        }
        if (is_sharp.empty()) {
            cv::Mat1f close_before;
            cv::Mat1f close_after;
            cv::blur(narrower, close_before, close);
            cv::blur(wider, close_after, close);
            cv::compare(close_after, sharp_ratio * close_before + least_dither, is_sharp,
                        cv::CMP_GT);
        }
        if (!any) {
            break;
        }
        narrower = wider;
    }

    // A blur's faint fringe reaches past its last stray depth.
    cv::medianBlur(radii, radii, 5);
    cv::Mat1b spread = radii.clone();
    cv::Mat1b reached;
    for (const int radius : blur_radii) {
        cv::dilate(radii == radius, reached, cv::Mat(), {-1, -1}, 3 * radius / 4);
        spread.setTo(radius, reached & (radii == 0) & ~is_sharp);
    }
    return spread;
}

} // namespace brume::apply

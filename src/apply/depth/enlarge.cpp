#include "apply/depth/enlarge.hpp"

#include "apply/depth/jumps.hpp"

#include <glm/matrix.hpp>
#include <opencv2/imgproc.hpp>

namespace brume::apply {
namespace {

// The pixels within `reach` of those on either side of a jump.
cv::Mat1b near_silhouettes(const cv::Mat1f& depth, float least_share, int reach) {
    cv::Mat1b found(depth.size(), 0);
    for_jumps(depth, least_share,
              [&](cv::Point pixel, cv::Point step) { found(pixel) = found(pixel + step) = 255; });
    cv::dilate(found, found, cv::Mat(), {-1, -1}, reach);
    return found;
}

// For each pixel, the a and b for which a . colour + b best gives the values round it.
cv::Mat4f fit_to_colors(const cv::Mat1f& values, const cv::Mat3b& colors, cv::Size window) {
    constexpr float noise_levels = 5;
    cv::Mat4f means(values.size());   // The colour, and the value.
    cv::Mat4f squares(values.size()); // rr, gg, bb.
    cv::Mat4f crosses(values.size()); // rg, gb, br.
    cv::Mat4f products(values.size());
    for (std::size_t i = 0; i < values.total(); ++i) {
        const cv::Vec4f own(colors[0][i][0], colors[0][i][1], colors[0][i][2], values[0][i]);
        means[0][i] = own;
        squares[0][i] = own.mul(own);
        crosses[0][i] = own.mul({own[1], own[2], own[0], 0});
        products[0][i] = own * own[3];
    }
    for (cv::Mat4f* sums : {&means, &squares, &crosses, &products}) {
        cv::blur(*sums, *sums, window);
    }
    cv::Mat4f lines(values.size());
    for (std::size_t i = 0; i < values.total(); ++i) {
        const cv::Vec4f mean = means[0][i];
        const cv::Vec4f v =
            squares[0][i] - mean.mul(mean) + cv::Vec4f::all(noise_levels * noise_levels);
        const cv::Vec4f c = crosses[0][i] - mean.mul({mean[1], mean[2], mean[0], 0});
        const cv::Vec4f p = products[0][i] - mean * mean[3];
        const glm::vec3 a =
            glm::inverse(glm::dmat3(v[0], c[0], c[2], c[0], v[1], c[1], c[2], c[1], v[2])) *
            glm::dvec3(p[0], p[1], p[2]);
        lines[0][i] = {a.x, a.y, a.z, mean[3] - a.x * mean[0] - a.y * mean[1] - a.z * mean[2]};
    }
    return lines;
}

} // namespace

// Kopf et al., "Joint bilateral upsampling", 2007, but it never mixes two sides of a silhouette.
cv::Mat1f enlarge_along_edges(const cv::Mat1f& depth, const cv::Mat3b& guide) {
    const cv::Mat1f nearness = reciprocal(depth);
    constexpr int reach = 2;
    cv::Mat1f result;
    cv::Mat3b colors;
    cv::resize(nearness, result, guide.size());
    cv::resize(guide, colors, nearness.size());
    const cv::Mat1b by_silhouette = near_silhouettes(depth, same_surface, 1);
    const float cells_across = static_cast<float>(nearness.cols) / static_cast<float>(guide.cols);
    const float cells_down = static_cast<float>(nearness.rows) / static_cast<float>(guide.rows);
    const cv::Rect whole({}, nearness.size());

    for (int y = 0; y < guide.rows; ++y) {
        const float v = (static_cast<float>(y) + 0.5F) * cells_down;
        for (int x = 0; x < guide.cols; ++x) {
            const float u = (static_cast<float>(x) + 0.5F) * cells_across;
            if (by_silhouette(static_cast<int>(v), static_cast<int>(u)) == 0) {
                continue;
            }
            const cv::Rect cells =
                whole & cv::Rect(cvRound(u) - reach, cvRound(v) - reach, 2 * reach, 2 * reach);
            std::array<float, 4 * reach * reach> values;
            std::array<float, 4 * reach * reach> weights;
            std::size_t count = 0;
            std::size_t best = 0;
            for (int row = cells.y; row < cells.br().y; ++row) {
                for (int column = cells.x; column < cells.br().x; ++column, ++count) {
                    const float du = static_cast<float>(column) + 0.5F - u;
                    const float dv = static_cast<float>(row) + 0.5F - v;
                    const int distance =
                        cv::normL1<std::uint8_t, int>(guide(y, x).val, colors(row, column).val, 3);
                    values[count] = nearness(row, column);
                    weights[count] =
                        static_cast<float>(likeness(static_cast<std::int16_t>(distance))) /
                        (0.3F + du * du + dv * dv);
                    best = weights[count] > weights[best] ? count : best;
                }
            }
            float sum = 0;
            float total = 0;
            for (std::size_t i = 0; i < count; ++i) {
                const bool is_beside =
                    std::abs(values[i] - values[best]) <= same_surface * values[best];
                sum += is_beside ? weights[i] * values[i] : 0;
                total += is_beside ? weights[i] : 0;
            }
            result(y, x) = sum / total;
        }
    }
    return reciprocal(result);
}

// He and Sun, "Fast guided filter", 2015, by silhouettes only: on a slope it would turn the
// picture's texture into depth.
cv::Mat1f matte_depth(const Sketch& sketch, const cv::Mat3b& guide, float half_metres) {
    constexpr float least_jump = 0.25F; // The votes leave smaller ones at creases.
    constexpr float sky_veil = 0.9995F;
    const cv::Size window(5, 5);
    const cv::Mat square = cv::getStructuringElement(cv::MORPH_RECT, window);
    cv::Mat1f veil; // From 0 at the camera to 1 for the sky.
    cv::divide(1, reciprocal(sketch.depth) * half_metres + 1, veil);
    cv::Mat4f lines = fit_to_colors(veil, sketch.colors, window);
    cv::blur(lines, lines, window);

    cv::Mat1b by_silhouette = near_silhouettes(sketch.depth, least_jump, 3);
    cv::blur(by_silhouette, by_silhouette, {3, 3});
    for (std::size_t i = 0; i < veil.total(); ++i) {
        const float share = static_cast<float>(by_silhouette[0][i]) / 255;
        lines[0][i] = lines[0][i] * share + cv::Vec4f(0, 0, 0, veil[0][i] * (1 - share));
    }
    // No colour, however odd, makes a pixel nearer than all round it.
    cv::Mat1f least;
    cv::erode(veil, least, square);
    const cv::Size widened(guide.cols, veil.rows);
    cv::resize(least, least, widened);
    std::array<cv::Mat1f, 4> terms;
    cv::split(lines, terms.data());
    for (cv::Mat1f& term : terms) {
        cv::resize(term, term, widened);
    }

    // Rows are blended as they are needed, to spare five planes of the picture's size.
    cv::Mat1f depth(guide.size());
    std::array<cv::Mat1b, 3> channels;
    for (int y = 0; y < guide.rows; ++y) {
        const float row =
            std::clamp((static_cast<float>(y) + 0.5F) * static_cast<float>(veil.rows) /
                               static_cast<float>(guide.rows) -
                           0.5F,
                       0.0F, static_cast<float>(veil.rows - 1));
        const auto above = static_cast<int>(row);
        const int below = std::min(above + 1, veil.rows - 1);
        const float share = row - static_cast<float>(above);
        const auto blended = [&](const cv::Mat1f& plane) {
            return [share, a = plane[above], b = plane[below]](int x) {
                return a[x] + share * (b[x] - a[x]);
            };
        };
        cv::split(guide.row(y), channels.data());
        const int width = guide.cols;
        float* out = depth[y];
        std::fill_n(out, width, 0.0F);
        for (std::size_t channel = 0; channel < channels.size(); ++channel) {
            const auto factor = blended(terms[channel]);
            const std::uint8_t* levels = channels[channel][0];
            for (int x = 0; x < width; ++x) {
                out[x] += factor(x) * levels[x];
            }
        }
        const auto constant = blended(terms[3]);
        const auto floor = blended(least);
        for (int x = 0; x < width; ++x) {
            const float value = std::max(out[x] + constant(x), floor(x));
            out[x] = value < sky_veil ? half_metres * value / (1 - value) : sky_depth;
        }
    }
    return depth;
}

} // namespace brume::apply

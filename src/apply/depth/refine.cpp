#include "apply/depth/refine.hpp"

#include "apply/depth/enlarge.hpp"
#include "apply/depth/outliers.hpp"
#include "apply/depth/votes.hpp"
#include "apply/plate/color.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace brume::apply {
namespace {

cv::Mat holes_of(const cv::Mat1f& depth) {
    return ~(depth > 0);
}

// Sparse samples would be lost between those of a plain resize, so a cell takes its nearest.
cv::Mat1f shrunk(const cv::Mat1f& depth, cv::Size size, bool is_sparse) {
    cv::Mat1f small(size, missing_depth);
    if (!is_sparse) {
        cv::resize(depth, small, size, 0, 0, cv::INTER_NEAREST_EXACT);
        return small;
    }
    for (int y = 0; y < depth.rows; ++y) {
        const float* row = depth[y];
        float* cells = small[(2 * y + 1) * size.height / (2 * depth.rows)];
        for (int x = 0; x < depth.cols; ++x) {
            if (!std::isnan(row[x])) {
                float& cell = cells[(2 * x + 1) * size.width / (2 * depth.cols)];
                cell = std::fmin(cell, row[x]);
            }
        }
    }
    return small;
}

cv::Mat3b resized(const cv::Mat3b& guide, cv::Size size) {
    cv::Mat3b small;
    cv::resize(guide, small, size);
    return small;
}

} // namespace

Sketch DepthRefiner::clean(const Plate& plate, const cv::Mat3b& guide, double missing_share) {
    // A half of the smallest pictures' sides, a quarter of two megapixels', and a sixth of twelve.
    const double shrink = std::max(std::pow(static_cast<double>(guide.total()) / 8192, 0.25), 2.0);
    const cv::Size size(cvCeil(guide.cols / shrink), cvCeil(guide.rows / shrink));
    const cv::Size own_size(std::min(size.width, plate.depth.cols),
                            std::min(size.height, plate.depth.rows));
    const bool is_sparse = missing_share > 0.6;
    Sketch sketch{shrunk(plate.depth, own_size, is_sparse), resized(guide, own_size)};

    const DepthStorage& storage = plate.storage;
    if (!is_sparse) {
        reject_outliers(sketch.depth, storage,
                        static_cast<float>(plate.depth.cols) / static_cast<float>(own_size.width));
    }
    if (!is_sparse && storage.kind == DepthKind::disparity) {
        forget_matches_in_sky(Guide(sketch.colors), pixels_of(sketch.depth));
    }
    cv::Mat1b measured;
    cv::compare(sketch.depth, sketch.depth, measured, cv::CMP_EQ);
    filler_.fill(Guide(sketch.colors), pixels_of(sketch.depth), missing_share);
    if (own_size != size) {
        sketch.colors = resized(guide, size);
        sketch.depth = enlarge_along_edges(sketch.depth, sketch.colors);
        cv::resize(measured, measured, size, 0, 0, cv::INTER_NEAREST_EXACT);
    }
    vote_by_color(sketch, measured, storage.nearness_per_pixel);
    return sketch;
}

double DepthRefiner::refine(Plate& plate, Missing missing, bool is_measured, double fog_metres) {
    const cv::Size size = plate.picture.size();
    cv::Mat1f& depth = plate.depth;
    if (depth.cols > size.width || depth.rows > size.height) {
        const cv::Size fitted(std::min(depth.cols, size.width), std::min(depth.rows, size.height));
        cv::resize(depth, depth, fitted, 0, 0, cv::INTER_NEAREST_EXACT);
    }
    cv::Mat1b holes = holes_of(depth);
    const double share = cv::countNonZero(holes) / static_cast<double>(holes.total());
    if (missing == Missing::fill && share == 1) {
        throw std::domain_error("every depth is zero or NaN, so there is nothing to fill from; if "
                                "it is all sky, give --missing far");
    }
    const bool is_small = depth.size() != size;
    if (missing == Missing::far && !is_measured) {
        depth.setTo(static_cast<double>(sky_depth), holes);
    }
    if (!is_measured && !is_small && (missing != Missing::fill || share == 0)) {
        return share;
    }

    const cv::Mat3b guide = display_levels(plate.picture);
    if (is_measured) {
        depth = matte_depth(clean(plate, guide, share), guide, static_cast<float>(fog_metres / 3));
    } else if (is_small) {
        filler_.fill(Guide(resized(guide, depth.size())), pixels_of(depth), share);
        depth = enlarge_along_edges(depth, guide);
    } else {
        filler_.fill(Guide(guide), pixels_of(depth), share);
    }
    if (missing != Missing::fill) {
        cv::resize(holes, holes, size, 0, 0, cv::INTER_NEAREST_EXACT);
        depth.setTo(missing == Missing::far ? sky_depth : missing_depth, holes);
    }
    return share;
}

} // namespace brume::apply

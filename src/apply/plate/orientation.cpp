// A camera held on its side stores the picture as the sensor saw it, and an Exif tag that turns it.
// Some programs obey the tag before they work out depth, and some do not.
#include "apply/plate/color.hpp"
#include "apply/plate/formats.hpp"

#include <opencv2/imgproc.hpp>

namespace brume::apply {
namespace {

const cv::Size thumbnail_size(96, 96);

cv::Mat1f edge_strength(const cv::Mat1f& image) {
    cv::Mat1f across;
    cv::Mat1f down;
    cv::Sobel(image, across, CV_32F, 1, 0);
    cv::Sobel(image, down, CV_32F, 0, 1);
    cv::magnitude(across, down, across);
    return across;
}

double correlation(const cv::Mat1f& a, const cv::Mat1f& b) {
    const cv::Mat centred_a = a - cv::mean(a);
    const cv::Mat centred_b = b - cv::mean(b);
    return centred_a.dot(centred_b) / (cv::norm(centred_a) * cv::norm(centred_b) + 1e-9);
}

// Silhouettes lie on the picture's edges. Failing those, the ground is nearer than the sky.
double fit_to_picture(const cv::Mat1f& nearness, const cv::Mat1f& picture_edges) {
    constexpr double ground_weight = 0.1;
    cv::Mat1f rows(thumbnail_size);
    for (int y = 0; y < rows.rows; ++y) {
        rows.row(y) = static_cast<float>(y);
    }
    return correlation(edge_strength(nearness), picture_edges) +
           ground_weight * correlation(nearness, rows);
}

} // namespace

cv::Mat upright(const cv::Mat& stored, int orientation) {
    cv::Mat turned = orientation >= 5 ? stored.t() : stored.clone();
    // Codes 2 to 4 mirror left and right, both ways, and up and down. So do 6 to 8, transposed.
    if (const int mirroring = (orientation - 1) % 4; mirroring > 0) {
        cv::flip(turned, turned, std::array{1, -1, 0}[mirroring - 1]);
    }
    return turned;
}

DepthOrder guess_depth_order(const Picture& picture, const cv::Mat1f& depth) {
    const cv::Size size = picture.size();
    if (picture.tags.orientation >= 5 && depth.cols != depth.rows && size.width != size.height) {
        return (depth.cols > depth.rows) == (size.width > size.height) ? DepthOrder::upright
                                                                       : DepthOrder::stored;
    }
    cv::Mat grey;
    cv::resize(display_levels(picture), grey, thumbnail_size, 0, 0, cv::INTER_AREA);
    cv::cvtColor(grey, grey, cv::COLOR_RGB2GRAY);
    const cv::Mat1f picture_edges = edge_strength(grey);

    cv::Mat nearness = 1 / depth;
    cv::patchNaNs(nearness);
    cv::resize(nearness, nearness, thumbnail_size, 0, 0, cv::INTER_AREA);
    cv::sqrt(nearness, nearness);
    constexpr double tie = 0.01;
    return fit_to_picture(upright(nearness, picture.tags.orientation), picture_edges) >
                   fit_to_picture(nearness, picture_edges) + tie
               ? DepthOrder::stored
               : DepthOrder::upright;
}

} // namespace brume::apply

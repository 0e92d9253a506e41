// A picture's samples with their meaning, and the depth map that goes with it.
#pragma once

#include "apply/plate/curve.hpp"
#include "scene/images/image.hpp"

#include <opencv2/core/mat.hpp>

#include <limits>

namespace brume::apply {

// With its overscan. An EXR's colour is premultiplied by its alpha, and no other format's is.
struct Picture {
    [[nodiscard]] cv::Size size() const {
        return {static_cast<int>(image.width), static_cast<int>(image.height)};
    }
    // The part that is shown.
    [[nodiscard]] cv::Rect frame() const {
        return tags.frame
                   ? cv::Rect(tags.frame->x, tags.frame->y, tags.frame->width, tags.frame->height)
                   : cv::Rect({}, size());
    }
    [[nodiscard]] bool has_alpha() const { return image.channels % 2 == 0; }

    scene::Image image;
    scene::ImageTags tags;
    std::shared_ptr<const Curve> curve = Curve::srgb();
};

// A depth is metres above 0, or one of these.
inline constexpr float sky_depth = std::numeric_limits<float>::infinity();
inline constexpr float missing_depth = std::numeric_limits<float>::quiet_NaN();

// The pixels of a matrix that is not part of a larger one.
template <typename Pixel>
std::span<Pixel> pixels_of(cv::Mat_<Pixel>& matrix) {
    return {matrix[0], matrix.total()};
}
template <typename Pixel>
std::span<const Pixel> pixels_of(const cv::Mat_<Pixel>& matrix) {
    return {matrix[0], matrix.total()};
}

// A matrix that shares the image's samples.
inline cv::Mat as_matrix(const scene::Image& image) {
    constexpr std::array depths{CV_8U, CV_16U, CV_32F}; // As scene::SampleType.
    return {
        static_cast<int>(image.height), static_cast<int>(image.width),
        CV_MAKETYPE(depths[static_cast<std::size_t>(image.type)], static_cast<int>(image.channels)),
        const_cast<std::byte*>(image.bytes.data())};
}

// A copy of the matrix, whose samples are of the same type and channels as those of `like`.
inline scene::Image as_image(const cv::Mat& matrix, const scene::Image& like) {
    scene::Image image = scene::make_image(matrix.cols, matrix.rows, like.channels, like.type);
    matrix.copyTo(as_matrix(image));
    return image;
}

} // namespace brume::apply

#include "apply/depth/outliers.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace brume::apply {
namespace {

// A left picture's leftmost pixels are not in the right one, so a matcher can give them only
// disparities that are too small.
void reject_unmatched_border(cv::Mat1f& depth, const DepthStorage& storage) {
    const auto disparity = [&](float metres) {
        return (1 / metres - storage.least_nearness) / storage.nearness_per_pixel;
    };
    const int band = depth.cols / 16;
    std::vector<float> beside;
    for (int y = 0; y < depth.rows; ++y) {
        float* row = depth[y];
        beside.clear();
        std::copy_if(row + band, row + 2 * band, std::back_inserter(beside),
                     [](float metres) { return metres > 0; });
        if (beside.empty()) {
            continue;
        }
        const auto middle = beside.begin() + std::ssize(beside) / 2;
        std::ranges::nth_element(beside, middle);
        // The right picture's own border is blank after rectification.
        const float unmatched = disparity(*middle) + static_cast<float>(depth.cols) / 50;
        for (int x = 0; static_cast<float>(x) < std::min(unmatched, static_cast<float>(band));
             ++x) {
            row[x] = row[x] > 1.3F * *middle ? missing_depth : row[x];
        }
    }
}

// Matchers give a disparity of zero where they fail, in specks and streaks. The sky is wider.
void reject_thin_sky(cv::Mat1f& depth) {
    const int side = depth.rows / 80 * 2 + 3;
    const cv::Mat sky = depth > std::numeric_limits<float>::max();
    cv::Mat1b wide;
    cv::morphologyEx(sky, wide, cv::MORPH_OPEN,
                     cv::getStructuringElement(cv::MORPH_RECT, {side, side}));
    depth.setTo(missing_depth, sky & ~wide);
}

// Keeps the pixels that join up, without a jump, into a surface of some size.
void reject_specks(cv::Mat1f& depth, const DepthStorage& storage) {
    constexpr float largest_step = 0.2F; // Of the nearness.
    const float noise = storage.nearness_per_pixel;
    const auto jumps = [&](float a, float b) {
        return std::abs(1 / a - 1 / b) > largest_step / std::min(a, b) + noise;
    };
    // Each pixel is followed by its links to the right and downward.
    cv::Mat1b joined(depth.size() * 2, 0);
    for (int y = 0; y < depth.rows; ++y) {
        const float* row = depth[y];
        const float* below = depth[std::min(y + 1, depth.rows - 1)];
        for (int x = 0; x < depth.cols; ++x) {
            if (row[x] > 0) {
                const float next = row[std::min(x + 1, depth.cols - 1)];
                joined(2 * y, 2 * x) = 1;
                joined(2 * y, 2 * x + 1) = jumps(row[x], next) ? 0 : 1;
                joined(2 * y + 1, 2 * x) = jumps(row[x], below[x]) ? 0 : 1;
            }
        }
    }
    cv::Mat1i labels;
    std::vector<std::size_t> areas(cv::connectedComponents(joined, labels, 4));
    cv::resize(labels, labels, depth.size(), 0, 0, cv::INTER_NEAREST);
    for (const int label : pixels_of(labels)) {
        ++areas[label];
    }
    const std::size_t least_area = depth.total() / 5000 + 3;
    std::ranges::transform(pixels_of(depth), pixels_of(labels), depth[0],
                           [&](float metres, int label) {
                               return areas[label] >= least_area ? metres : missing_depth;
                           });
}

// To the left of each near thing is a strip that the right camera cannot see, as wide as the step
// in disparity. It shows the background.
void fill_occlusions(cv::Mat1f& depth, const DepthStorage& storage) {
    for (int y = 0; y < depth.rows; ++y) {
        float* row = depth[y];
        for (int x = 0, last = -1; x < depth.cols; ++x) {
            if (std::isnan(row[x])) {
                continue;
            }
            if (last >= 0 && x > last + 1) {
                const float step = (1 / row[x] - 1 / row[last]) / storage.nearness_per_pixel;
                if (step > 1 && row[last] < sky_depth && static_cast<float>(x - last) < 3 * step) {
                    std::fill_n(row + last + 1, std::min(x - last - 1, cvRound(step)), row[last]);
                }
            }
            last = x;
        }
    }
}

std::size_t count_measured(const cv::Mat1f& depth) {
    return static_cast<std::size_t>(cv::countNonZero(depth > 0));
}

} // namespace

void reject_outliers(cv::Mat1f& depth, const DepthStorage& storage, float shrink) {
    DepthStorage shrunken = storage;
    shrunken.nearness_per_pixel *= shrink;
    cv::Mat1f kept = depth.clone();
    if (storage.kind == DepthKind::disparity) {
        reject_unmatched_border(kept, shrunken);
        reject_thin_sky(kept);
    }
    reject_specks(kept, storage);
    // If most of it is outliers, it is only very noisy.
    if (2 * count_measured(kept) > count_measured(depth)) {
        depth = kept;
    }
    if (storage.kind == DepthKind::disparity) {
        fill_occlusions(depth, shrunken);
    }
}

} // namespace brume::apply

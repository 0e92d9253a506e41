// Stereo matchers and networks fatten near things, by a margin that has the background's colour. A
// median that weighs neighbours by their likeness in colour gives that margin back: Ma et al.,
// "Constant time weighted median filtering for stereo matching and beyond", 2013.
//
// Every loop here runs along a row in 16-bit numbers, so that it is vectorised.
#include "apply/depth/votes.hpp"

#include <opencv2/imgproc.hpp>

namespace brume::apply {
namespace {

using Short = std::int16_t;

constexpr int vote_margin = 12;     // Of pixels with no say, round the others.
constexpr int greatest_key = 16000; // Nearness is scaled to this.
constexpr int steepest_slope = 600; // Over the margin both ways, it still fits 16 bits.
constexpr std::size_t run_length = 64;

template <typename Value>
using Run = std::array<Value, run_length>;

constexpr Short to_short(int value) {
    return static_cast<Short>(value);
}

Short distance_between(Short a, Short b) {
    return to_short(std::max(a, b) - std::min(a, b));
}

// With room for a whole run at the end of each row.
cv::Mat1s with_margin(const cv::Mat& plane) {
    cv::Mat1s padded;
    plane.convertTo(padded, CV_16S);
    cv::copyMakeBorder(padded, padded, vote_margin, vote_margin, vote_margin,
                       vote_margin + run_length, cv::BORDER_CONSTANT);
    return padded;
}

// The change of nearness to the next pixel that is typical round each one. Without it, a road's
// markings would vote for the depth of their far ends.
cv::Mat1s typical_slope(const cv::Mat1s& keys, int across, int down) {
    cv::Mat1s slope;
    cv::Sobel(keys, slope, CV_16S, across, down, 1, 0.5, 0, cv::BORDER_REPLICATE);
    slope.setTo(0, cv::abs(slope) > 0.25 * keys); // A silhouette.
    // The ground's slope begins at once below the horizon, and is the same along a row.
    const cv::Size strips =
        down > 0 ? cv::Size(keys.cols / 8 + 1, keys.rows) : keys.size() / 4 + cv::Size(1, 1);
    cv::resize(slope, slope, strips, 0, 0, cv::INTER_NEAREST_EXACT);
    cv::medianBlur(slope, slope, 5);
    cv::resize(slope, slope, keys.size());
    return with_margin(cv::max(cv::min(slope, steepest_slope), -steepest_slope));
}

// All have the margin.
struct Electorate {
    std::array<cv::Mat1s, 3> colors;
    cv::Mat1s say; // In quarters.
    cv::Mat1s slope_across;
    cv::Mat1s slope_down;
    Short noise = 0;
};

// The votes on a run of pixels.
class Ballot {
public:
    void collect(const cv::Mat1s& keys, const Electorate& voters, cv::Point first,
                 std::span<const cv::Point> offsets) {
        votes_.resize(offsets.size());
        const auto& [red, green, blue] = voters.colors;
        const auto run_at = [](const cv::Mat1s& plane, cv::Point at) {
            Run<Short> run;
            std::copy_n(&plane(at), run_length, run.begin());
            return run;
        };
        const Run<Short> own_red = run_at(red, first);
        const Run<Short> own_green = run_at(green, first);
        const Run<Short> own_blue = run_at(blue, first);
        const Run<Short> across = run_at(voters.slope_across, first);
        const Run<Short> down = run_at(voters.slope_down, first);
        for (std::size_t i = 0; i < offsets.size(); ++i) {
            const cv::Point at = first + offsets[i];
            const Short* r = &red(at);
            const Short* g = &green(at);
            const Short* b = &blue(at);
            const Short* say = &voters.say(at);
            const Short* key = &keys(at);
            const Short dx = to_short(offsets[i].x);
            const Short dy = to_short(offsets[i].y);
            Vote vote;
            for (std::size_t x = 0; x < run_length; ++x) {
                const Short levels = to_short(distance_between(own_red[x], r[x]) +
                                              distance_between(own_green[x], g[x]) +
                                              distance_between(own_blue[x], b[x]));
                vote.weights[x] = to_short(to_short(likeness(levels) * say[x]) >> 2);
                vote.keys[x] = to_short(key[x] - across[x] * dx - down[x] * dy);
            }
            votes_[i] = vote;
        }
    }

    // The mean of the votes that lie on the median's surface.
    [[nodiscard]] Run<float> winners(Short noise) const {
        const Run<Short> centres = medians();
        Run<Short> tolerances;
        for (std::size_t x = 0; x < run_length; ++x) {
            tolerances[x] = to_short(centres[x] / static_cast<int>(1 / same_surface) + noise);
        }
        Run<int> sums{};
        Run<Short> totals{};
        for (const Vote& vote : votes_) {
            for (std::size_t x = 0; x < run_length; ++x) {
                const Short counts =
                    distance_between(vote.keys[x], centres[x]) <= tolerances[x] ? -1 : 0;
                const Short weight = to_short(vote.weights[x] & counts);
                sums[x] += weight * vote.keys[x];
                totals[x] = to_short(totals[x] + weight);
            }
        }
        Run<float> means;
        for (std::size_t x = 0; x < run_length; ++x) {
            means[x] = totals[x] > 0 ? static_cast<float>(sums[x]) / totals[x] : centres[x];
        }
        return means;
    }

private:
    struct Vote {
        Run<Short> keys;
        Run<Short> weights;
    };

    [[nodiscard]] Run<Short> weights_below(const Run<Short>& limits) const {
        Run<Short> sums{};
        for (const Vote& vote : votes_) {
            for (std::size_t x = 0; x < run_length; ++x) {
                const Short counts = vote.keys[x] < limits[x] ? -1 : 0;
                sums[x] = to_short(sums[x] + (vote.weights[x] & counts));
            }
        }
        return sums;
    }

    // By bisection on the keys' square roots, which tells far things apart in few steps.
    [[nodiscard]] Run<Short> medians() const {
        const auto key_of = [](int root) { return to_short(root * root / 4); };
        Run<Short> limits;
        limits.fill(INT16_MAX);
        const Run<Short> totals = weights_below(limits);
        Run<Short> roots{};
        for (int bit = 128; bit > 0; bit /= 2) {
            std::ranges::transform(roots, limits.begin(),
                                   [&](Short root) { return key_of(root + bit); });
            const Run<Short> below = weights_below(limits);
            for (std::size_t x = 0; x < run_length; ++x) {
                roots[x] = to_short(roots[x] + (below[x] <= totals[x] / 2 ? bit : 0));
            }
        }
        std::ranges::transform(roots, limits.begin(), key_of);
        return limits;
    }

    std::vector<Vote> votes_;
};

// Among the neighbours within `radius` steps of `stride` pixels.
void hold_vote(cv::Mat1f& keys, const Electorate& voters, int radius, int stride) {
    std::vector<cv::Point> offsets;
    for (int y = -radius; y <= radius; ++y) {
        for (int x = -radius; x <= radius; ++x) {
            if (x * x + y * y <= radius * (radius + 1)) {
                offsets.emplace_back(x * stride, y * stride);
            }
        }
    }
    const cv::Mat1s before = with_margin(keys);
    Ballot ballot;
    for (int y = 0; y < keys.rows; ++y) {
        for (int x = 0; x < keys.cols; x += run_length) {
            ballot.collect(before, voters, {x + vote_margin, y + vote_margin}, offsets);
            std::copy_n(ballot.winners(voters.noise).begin(),
                        std::min<int>(run_length, keys.cols - x), &keys(y, x));
        }
    }
}

} // namespace

void vote_by_color(Sketch& sketch, const cv::Mat1b& measured, float noise) {
    cv::Mat1f keys = reciprocal(sketch.depth);
    cv::Mat1f steady;
    cv::medianBlur(keys, steady, 3);
    double nearest = 0;
    cv::minMaxLoc(steady, nullptr, &nearest);
    if (nearest == 0) {
        return;
    }
    const double scale = greatest_key / std::min(nearest, 1e6);
    keys = cv::min(keys * scale, greatest_key);
    cv::Mat1s steady_keys;
    steady.convertTo(steady_keys, CV_16S, scale);

    Electorate voters{
        .say = with_margin(((measured != 0) & 3) + 1),
        .slope_across = typical_slope(steady_keys, 1, 0),
        .slope_down = typical_slope(steady_keys, 0, 1),
        .noise = cv::saturate_cast<Short>(std::min(noise * scale + 8, 1.0 * greatest_key))};
    std::array<cv::Mat, 3> channels;
    cv::split(sketch.colors, channels.data());
    std::ranges::transform(channels, voters.colors.begin(), with_margin);

    // A wide vote with gaps, and a close one that evens out the pattern of those gaps.
    hold_vote(keys, voters, 4, vote_margin / 4);
    voters.say.setTo(4, voters.say > 0);
    hold_vote(keys, voters, 2, 1);
    std::ranges::transform(pixels_of(keys), sketch.depth[0], [&](float key) {
        return key >= 0.5F ? static_cast<float>(scale) / key : sky_depth;
    });
}

} // namespace brume::apply

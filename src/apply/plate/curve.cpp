#include "apply/plate/curve.hpp"

#include "scene/images/image.hpp"

#include <algorithm>
#include <limits>

namespace brume::apply {

const std::shared_ptr<const Curve>& Curve::srgb() {
    static const auto curve = std::make_shared<const Curve>(scene::linear_from_srgb);
    return curve;
}

const std::shared_ptr<const Curve>& Curve::linear() {
    static const auto curve = std::make_shared<const Curve>([](float encoded) { return encoded; });
    return curve;
}

Curve::Curve(const scene::TransferCurve& linear_from_encoded)
    : from_16_bits_(65536), to_8_bits_(linear_from_encoded, 255, 4096),
      to_16_bits_(linear_from_encoded, 65535, 65536) {
    for (std::size_t level = 0; level < from_16_bits_.size(); ++level) {
        from_16_bits_[level] = linear_from_encoded(static_cast<float>(level) / 65535);
    }
    for (std::size_t level = 0; level < from_8_bits_.size(); ++level) {
        from_8_bits_[level] = from_16_bits_[257 * level];
    }
}

Curve::Encoder::Encoder(const scene::TransferCurve& linear_from_encoded, int top_level,
                        int bin_count)
    : per_peak(1 / std::max(linear_from_encoded(1), 1.0F)) {
    for (int level = 0; level < top_level; ++level) {
        steps.push_back(per_peak *
                        linear_from_encoded(static_cast<float>((level + 0.5) / top_level)));
    }
    steps.push_back(std::numeric_limits<float>::infinity());
    std::uint16_t level = 0;
    for (int bin = 0; bin <= bin_count; ++bin) {
        const double root = std::max(bin - 0.1, 0.0) / bin_count; // With room for rounding.
        while (steps[level] < root * root) {
            ++level;
        }
        first_levels.push_back(level);
    }
}

// Every curve but PQ is near a square, so a bin seldom spans more than a level or two.
template <typename Level>
void Curve::Encoder::encode(std::span<const float> linear, Level* levels) const {
    const auto bin_count = static_cast<float>(first_levels.size() - 1);
    const float scale = per_peak;
    const float* const step = steps.data();
    const std::uint16_t* const first_level = first_levels.data();
    std::array<float, 256> values;
    std::array<std::int32_t, 256> bins;
    for (std::size_t first = 0; first < linear.size(); first += bins.size()) {
        const std::size_t count = std::min(bins.size(), linear.size() - first);
        for (std::size_t i = 0; i < count; ++i) {
            values[i] = std::min(1.0F, std::max(0.0F, scale * linear[first + i]));
            bins[i] = static_cast<std::int32_t>(std::sqrt(values[i]) * bin_count);
        }
        for (std::size_t i = 0; i < count; ++i) {
            std::size_t level = first_level[bins[i]];
            level += values[i] > step[level] ? 1 : 0;
            while (values[i] > step[level]) {
                ++level;
            }
            levels[first + i] = static_cast<Level>(level);
        }
    }
}

void Curve::encode(std::span<const float> linear, std::uint8_t* levels) const {
    to_8_bits_.encode(linear, levels);
}

void Curve::encode(std::span<const float> linear, std::uint16_t* levels) const {
    to_16_bits_.encode(linear, levels);
}

void Curve::encode(std::span<const float> linear, float* values) {
    std::ranges::copy(linear, values);
}

} // namespace brume::apply

// What a picture's integer samples mean. Floats are always linear.
#pragma once

#include "scene/images/tags.hpp"

#include <cmath>
#include <span>
#include <vector>

namespace brume::apply {

// What an infinite sample is read as. Half floats overflow here.
inline constexpr float brightest_sample = 65504;

// A transfer curve as tables, since pow() for every sample would take as long as decoding the file.
class Curve {
public:
    static const std::shared_ptr<const Curve>& srgb();
    static const std::shared_ptr<const Curve>& linear();

    explicit Curve(const scene::TransferCurve& linear_from_encoded);

    [[nodiscard]] float decode(std::uint8_t level) const { return from_8_bits_[level]; }
    [[nodiscard]] float decode(std::uint16_t level) const { return from_16_bits_[level]; }
    [[nodiscard]] static float decode(float value) {
        if (std::isfinite(value)) {
            return value;
        }
        return value > 0 ? brightest_sample : 0;
    }

    // To the nearest level. A row at a time, so that the arithmetic is vectorised.
    void encode(std::span<const float> linear, std::uint8_t* levels) const;
    void encode(std::span<const float> linear, std::uint16_t* levels) const;
    static void encode(std::span<const float> linear, float* values);

private:
    // For one width of sample.
    struct Encoder {
        Encoder(const scene::TransferCurve& linear_from_encoded, int top_level, int bin_count);
        template <typename Level>
        void encode(std::span<const float> linear, Level* levels) const;

        float per_peak; // 1, or less for a curve that passes white.
        std::vector<float>
            steps; // The share of the peak at which each level gives way to the next.
        std::vector<std::uint16_t> first_levels; // Of equal bins of the light's square root.
    };

    std::array<float, 256> from_8_bits_{};
    std::vector<float> from_16_bits_;
    Encoder to_8_bits_;
    Encoder to_16_bits_;
};

} // namespace brume::apply

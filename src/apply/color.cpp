#include "apply/color.hpp"

#include "apply/plate.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace brume::apply {
namespace {

using scene::Image;
using scene::SampleType;

// What an infinite sample is read as. Half floats overflow here.
constexpr float brightest_sample = 65504;

// On the bits, which order positive floats as integers: a comparison of floats is not vectorised.
float saturate(float value) {
    return std::bit_cast<float>(
        std::clamp(std::bit_cast<std::int32_t>(value), 0, std::bit_cast<std::int32_t>(1.0F)));
}

// A curve as tables, since pow() for every sample would take as long as decoding the file.
class CurveTables {
public:
    static const CurveTables& of(Curve curve) {
        static const std::array tables{CurveTables(Curve::srgb), CurveTables(Curve::linear)};
        return tables[static_cast<std::size_t>(curve)];
    }

    [[nodiscard]] float decode(std::uint8_t level) const { return from_8_bits_[level]; }
    [[nodiscard]] float decode(std::uint16_t level) const { return from_16_bits_[level]; }
    [[nodiscard]] static float decode(float value) {
        if (std::isfinite(value)) {
            return value;
        }
        return value > 0 ? brightest_sample : 0;
    }

    // To the nearest level. A row at a time, so that the arithmetic is vectorised.
    void encode(std::span<const float> linear, std::uint8_t* levels) const {
        std::array<std::int32_t, 256> fixed;
        for (std::size_t first = 0; first < linear.size(); first += fixed.size()) {
            const std::size_t count = std::min(fixed.size(), linear.size() - first);
            for (std::size_t i = 0; i < count; ++i) {
                fixed[i] = static_cast<std::int32_t>(saturate(linear[first + i]) * fixed_one);
            }
            for (std::size_t i = 0; i < count; ++i) {
                const std::int32_t sum = fixed[i] + bins_[fixed[i] >> bin_shift];
                levels[first + i] = static_cast<std::uint8_t>(sum >> bin_shift);
            }
        }
    }
    void encode(std::span<const float> linear, std::uint16_t* levels) const {
        std::ranges::transform(linear, levels, [&](float value) {
            value = saturate(value);
            value = curve_ == Curve::srgb ? scene::srgb_from_linear(value) : value;
            return static_cast<std::uint16_t>(std::lrint(value * 65535));
        });
    }
    static void encode(std::span<const float> linear, float* values) {
        std::ranges::copy(linear, values);
    }

private:
    // A bin is narrower than the narrowest sRGB level, so it holds at most one step. Added to a
    // fixed-point value, its entry carries into the level's bits exactly from that step on.
    static constexpr int bin_count = 4096;
    static constexpr int bin_shift = 16;
    static constexpr float fixed_one = bin_count << bin_shift;

    explicit CurveTables(Curve curve) : curve_(curve), from_16_bits_(65536) {
        const auto linear = [&](float level, float top) {
            return curve == Curve::srgb ? scene::linear_from_srgb(level / top) : level / top;
        };
        for (std::size_t level = 0; level < from_16_bits_.size(); ++level) {
            from_16_bits_[level] = linear(static_cast<float>(level), 65535);
        }
        for (std::size_t level = 0; level < from_8_bits_.size(); ++level) {
            from_8_bits_[level] = from_16_bits_[257 * level];
        }
        for (int bin = 0, level = 0; bin <= bin_count; ++bin) {
            const int start = bin << bin_shift;
            const int end = start + (1 << bin_shift);
            const auto step =
                static_cast<int>(linear(static_cast<float>(level) + 0.5F, 255) * fixed_one);
            bins_[bin] = ((level + 1) << bin_shift) - std::min(step, end);
            level += step <= end ? 1 : 0;
        }
    }

    Curve curve_;
    std::array<float, 256> from_8_bits_{};
    std::vector<float> from_16_bits_;
    std::array<std::int32_t, bin_count + 1> bins_{};
};

// Calls `work` with a zero of the samples' type.
template <typename Work>
void with_sample_type(SampleType type, const Work& work) {
    switch (type) {
    case SampleType::uint8:
        return work(std::uint8_t{});
    case SampleType::uint16:
        return work(std::uint16_t{});
    case SampleType::float32:
        return work(float{});
    }
}

// A row of linear samples, with as many channels as its user wants.
class Row {
public:
    Row(std::size_t width, std::size_t channels, Curve curve)
        : channels_(channels), curve_(curve), samples_(width * channels) {}

    float* operator[](std::size_t x) { return &samples_[x * channels_]; }

    // Grey fills all of RGB. Alpha needs an image that has it.
    void decode(const Image& image, std::size_t y) {
        const CurveTables& color = CurveTables::of(curve_);
        const CurveTables& alpha = CurveTables::of(Curve::linear);
        with_sample_type(image.type, [&]<typename Sample>(Sample) {
            const std::size_t from = image.channels;
            const std::size_t next = from >= 3 ? 1 : 0;
            const Sample* in = &image.samples<Sample>()[y * image.width * from];
            for (std::size_t i = 0; i < samples_.size(); i += channels_, in += from) {
                samples_[i] = color.decode(in[0]);
                if (channels_ >= 3) {
                    samples_[i + 1] = color.decode(in[next]);
                    samples_[i + 2] = color.decode(in[2 * next]);
                }
                if (channels_ % 2 == 0) {
                    samples_[i + channels_ - 1] = alpha.decode(in[from - 1]);
                }
            }
        });
    }

    // The image must have this row's channels.
    void encode(Curve curve, Image& image, std::size_t y) const {
        const CurveTables& alpha = CurveTables::of(Curve::linear);
        with_sample_type(image.type, [&]<typename Sample>(Sample) {
            Sample* out = &image.samples<Sample>()[y * samples_.size()];
            CurveTables::of(curve).encode(samples_, out);
            for (std::size_t i = channels_ - 1; channels_ % 2 == 0 && i < samples_.size();
                 i += channels_) {
                alpha.encode({&samples_[i], 1}, &out[i]);
            }
        });
    }

private:
    std::size_t channels_;
    Curve curve_;
    std::vector<float> samples_;
};

// A square of the picture, for estimate_airlight.
struct Patch {
    glm::vec3 sum{0};
    float count = 0;
    float darkest = std::numeric_limits<float>::max();
    bool is_sky = true;

    [[nodiscard]] float brightness() const { return (sum.r + sum.g + sum.b) / count; }
};

// The median, by brightness, of the patches with the lightest darkest channel.
Patch haziest(std::vector<Patch> patches) {
    const auto end = patches.begin() + static_cast<std::ptrdiff_t>(patches.size() / 100 + 1);
    std::ranges::partial_sort(patches, end, std::greater(), &Patch::darkest);
    const auto median = patches.begin() + (end - patches.begin()) / 2;
    std::ranges::nth_element(patches.begin(), median, end, {}, &Patch::brightness);
    return *median;
}

} // namespace

Image composite(const Image& color, std::span<const float> depth, FogImage fog,
                const Blend& blend) {
    const auto is_tinted = [](const glm::vec4& pixel) {
        return pixel.r != pixel.g || pixel.r != pixel.b;
    };
    const bool gains_color = color.channels < 3 && std::ranges::any_of(fog, is_tinted);
    Image result = scene::make_image(color.width, color.height,
                                     color.channels + (gains_color ? 2 : 0), blend.type);
    const float legacy = blend.legacy ? 1 : 0;
    const bool is_rgb = result.channels >= 3;
    Row row(color.width, result.channels, blend.curve);
    for (std::size_t y = 0, i = 0; y < color.height; ++y) {
        row.decode(color, y);
        for (std::size_t x = 0; x < color.width; ++x, ++i) {
            if (std::isnan(depth[i])) {
                continue;
            }
            const float through = fog[i].a;
            const glm::vec3 light = glm::vec3(fog[i]) * (1 - legacy * through);
            float* pixel = row[x];
            pixel[0] = pixel[0] * through + light.r;
            if (is_rgb) {
                pixel[1] = pixel[1] * through + light.g;
                pixel[2] = pixel[2] * through + light.b;
            }
        }
        row.encode(blend.curve, result, y);
    }
    return result;
}

Image transmittance_image(const Image& color, std::span<const float> depth, FogImage fog,
                          SampleType type) {
    Image result = scene::make_image(color.width, color.height, 1, type);
    Row row(color.width, 1, Curve::linear);
    for (std::size_t y = 0, i = 0; y < color.height; ++y) {
        for (std::size_t x = 0; x < color.width; ++x, ++i) {
            *row[x] = std::isnan(depth[i]) ? 1 : fog[i].a;
        }
        row.encode(Curve::linear, result, y);
    }
    return result;
}

Image to_display_levels(const Image& color, Curve curve) {
    Image result = scene::make_image(color.width, color.height, 3, SampleType::uint8);
    Row row(color.width, 3, curve);
    for (std::size_t y = 0; y < color.height; ++y) {
        row.decode(color, y);
        row.encode(color.type == SampleType::float32 ? Curve::srgb : curve, result, y);
    }
    return result;
}

// By the dark channel prior: He, Sun and Tang, "Single image haze removal using dark channel
// prior", 2009. Haze lifts even a patch's darkest channel, which a lamp or a highlight does not.
glm::vec3 estimate_airlight(const Image& color, std::span<const float> depth, Curve curve) {
    const std::size_t side = std::max(color.height / 48U, 2U);
    const std::size_t step = std::max<std::size_t>(side / 3, 1);
    const std::size_t across = (color.width + side - 1) / side;
    std::vector<Patch> patches(across * ((color.height + side - 1) / side));
    Row row(color.width, 3, curve);
    for (std::size_t y = 0; y < color.height; y += step) {
        row.decode(color, y);
        for (std::size_t x = 0; x < color.width; x += step) {
            const glm::vec3 pixel(row[x][0], row[x][1], row[x][2]);
            Patch& patch = patches[y / side * across + x / side];
            patch.sum += pixel;
            patch.count += 1;
            patch.darkest = std::min({patch.darkest, pixel.r, pixel.g, pixel.b});
            patch.is_sky = patch.is_sky && depth[y * color.width + x] == sky_depth;
        }
    }
    std::erase_if(patches, [](const Patch& patch) { return patch.count == 0; });
    Patch best = haziest(patches);

    // The sky is a better witness than a white wall, unless it is a render's empty background.
    std::erase_if(patches, [](const Patch& patch) { return !patch.is_sky; });
    if (!patches.empty()) {
        const Patch sky = haziest(std::move(patches));
        best = sky.brightness() > best.brightness() / 8 ? sky : best;
    }
    const auto mean = [&](float sum) {
        return std::clamp(sum / best.count, 0.0F, brightest_sample);
    };
    return {mean(best.sum.r), mean(best.sum.g), mean(best.sum.b)};
}

} // namespace brume::apply

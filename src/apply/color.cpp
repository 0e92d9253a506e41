#include "apply/color.hpp"

#include "apply/plate.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace brume::apply {
namespace {

using scene::Image;
using scene::SampleType;

// What an infinite sample is read as. Half floats overflow here.
constexpr float brightest_sample = 65504;

// In this order of arguments, NaN becomes 0.
float saturate(float value) {
    return std::min(std::max(0.0F, value), 1.0F);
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

    // To the nearest level.
    void encode(float linear, std::uint8_t& level) const {
        linear = saturate(linear);
        const Bin& bin = bins_[static_cast<int>(linear * bin_count)];
        level = static_cast<std::uint8_t>(bin.level + (linear >= bin.next_level_from ? 1 : 0));
    }
    void encode(float linear, std::uint16_t& level) const {
        linear = saturate(linear);
        const float encoded = curve_ == Curve::srgb ? scene::srgb_from_linear(linear) : linear;
        level = static_cast<std::uint16_t>(std::lrint(encoded * 65535));
    }
    static void encode(float linear, float& value) { value = linear; }

private:
    // Narrower than the narrowest sRGB level, so a bin holds at most one step.
    static constexpr int bin_count = 4096;
    struct Bin {
        float next_level_from;
        int level;
    };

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
        Bin bin{linear(0.5F, 255), 0};
        for (int i = 0; i <= bin_count; ++i) {
            if (bin.next_level_from * bin_count <= static_cast<float>(i)) {
                bin = {linear(static_cast<float>(bin.level) + 1.5F, 255), bin.level + 1};
            }
            bins_[i] = bin;
        }
    }

    Curve curve_;
    std::array<float, 256> from_8_bits_{};
    std::vector<float> from_16_bits_;
    std::array<Bin, bin_count + 1> bins_{};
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

void decode_row(const Image& image, std::size_t y, Curve curve, std::span<glm::vec4> row) {
    const CurveTables& color = CurveTables::of(curve);
    const CurveTables& alpha = CurveTables::of(Curve::linear);
    with_sample_type(image.type, [&]<typename Sample>(Sample) {
        const std::size_t channels = image.channels;
        const std::size_t next = channels >= 3 ? 1 : 0;
        const Sample* in = &image.samples<Sample>()[y * image.width * channels];
        for (glm::vec4& pixel : row) {
            pixel = {color.decode(in[0]), color.decode(in[next]), color.decode(in[2 * next]),
                     channels % 2 == 0 ? alpha.decode(in[channels - 1]) : 1};
            in += channels;
        }
    });
}

void encode_row(std::span<const glm::vec4> row, std::size_t y, Curve curve, Image& image) {
    const CurveTables& color = CurveTables::of(curve);
    const CurveTables& alpha = CurveTables::of(Curve::linear);
    with_sample_type(image.type, [&]<typename Sample>(Sample) {
        const std::size_t channels = image.channels;
        Sample* out = &image.samples<Sample>()[y * image.width * channels];
        for (const glm::vec4& pixel : row) {
            color.encode(pixel.r, out[0]);
            if (channels >= 3) {
                color.encode(pixel.g, out[1]);
                color.encode(pixel.b, out[2]);
            }
            if (channels % 2 == 0) {
                alpha.encode(pixel.a, out[channels - 1]);
            }
            out += channels;
        }
    });
}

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
    std::vector<glm::vec4> row(color.width);
    for (std::size_t y = 0, i = 0; y < color.height; ++y) {
        decode_row(color, y, blend.curve, row);
        for (std::size_t x = 0; x < row.size(); ++x, ++i) {
            if (!std::isnan(depth[i])) {
                const float through = fog[i].a;
                const glm::vec3 light = glm::vec3(fog[i]) * (1 - legacy * through);
                row[x] = {glm::vec3(row[x]) * through + light, row[x].a};
            }
        }
        encode_row(row, y, blend.curve, result);
    }
    return result;
}

Image transmittance_image(const Image& color, std::span<const float> depth, FogImage fog,
                          SampleType type) {
    Image result = scene::make_image(color.width, color.height, 1, type);
    std::vector<glm::vec4> row(color.width);
    for (std::size_t y = 0, i = 0; y < color.height; ++y) {
        for (std::size_t x = 0; x < row.size(); ++x, ++i) {
            row[x].r = std::isnan(depth[i]) ? 1 : fog[i].a;
        }
        encode_row(row, y, Curve::linear, result);
    }
    return result;
}

Image to_display_levels(const Image& color, Curve curve) {
    Image result = scene::make_image(color.width, color.height, 3, SampleType::uint8);
    std::vector<glm::vec4> row(color.width);
    for (std::size_t y = 0; y < color.height; ++y) {
        decode_row(color, y, curve, row);
        encode_row(row, y, color.type == SampleType::float32 ? Curve::srgb : curve, result);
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
    std::vector<glm::vec4> row(color.width);
    for (std::size_t y = 0; y < color.height; y += step) {
        decode_row(color, y, curve, row);
        for (std::size_t x = 0; x < row.size(); x += step) {
            Patch& patch = patches[y / side * across + x / side];
            patch.sum += glm::vec3(row[x]);
            patch.count += 1;
            patch.darkest = std::min({patch.darkest, row[x].r, row[x].g, row[x].b});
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

#include "apply/plate/color.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace brume::apply {
namespace {

using scene::Image;
using scene::SampleType;

template <typename Sample>
constexpr float opaque = std::is_integral_v<Sample> ? std::numeric_limits<Sample>::max() : 1;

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
    Row(std::size_t width, std::size_t channels)
        : channels_(channels), samples_(width * channels) {}

    float* operator[](std::size_t x) { return &samples_[x * channels_]; }

    // Grey fills all of RGB. Alpha needs an image that has it.
    void decode(const Picture& picture, std::size_t y) {
        const Image& image = picture.image;
        const Curve& color = *picture.curve;
        const Curve& alpha = *Curve::linear();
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
    void encode(const Curve& curve, Image& image, std::size_t y) const {
        with_sample_type(image.type, [&]<typename Sample>(Sample) {
            Sample* out = &image.samples<Sample>()[y * samples_.size()];
            curve.encode(samples_, out);
            for (std::size_t i = channels_ - 1; channels_ % 2 == 0 && i < samples_.size();
                 i += channels_) {
                out[i] = cv::saturate_cast<Sample>(samples_[i] * opaque<Sample>);
            }
        });
    }

private:
    std::size_t channels_;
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

template <typename Operation>
void weigh_by_alpha(Image& image, Operation operation) {
    const std::span<float> samples = image.samples<float>();
    for (std::size_t first = 0; first < samples.size(); first += image.channels) {
        const std::span<float> pixel = samples.subspan(first, image.channels);
        for (float& sample : pixel.first(image.channels - 1)) {
            sample = operation(sample, pixel.back());
        }
    }
}

} // namespace

glm::vec4 linear_pixel(const Picture& picture, std::size_t index) {
    const Image& image = picture.image;
    const Curve& curve = *picture.curve;
    glm::vec4 pixel(1);
    with_sample_type(image.type, [&]<typename Sample>(Sample) {
        const Sample* in = &image.samples<Sample>()[index * image.channels];
        const std::size_t next = image.channels >= 3 ? 1 : 0;
        pixel = {curve.decode(in[0]), curve.decode(in[next]), curve.decode(in[2 * next]),
                 picture.has_alpha()
                     ? Curve::decode(static_cast<float>(in[image.channels - 1])) / opaque<Sample>
                     : 1};
    });
    return pixel;
}

void multiply_by_alpha(Image& image) {
    weigh_by_alpha(image, std::multiplies());
}

void divide_by_alpha(Image& image) {
    weigh_by_alpha(image,
                   [](float sample, float alpha) { return alpha > 0 ? sample / alpha : sample; });
}

Image composite(const Picture& picture, FogImage fog, const glm::vec3& tint_exponents,
                SampleType type, const Curve& curve) {
    const Image& color = picture.image;
    const bool dims_evenly = tint_exponents == glm::vec3(1);
    const auto is_tinted = [](const glm::vec4& pixel) {
        return pixel.r != pixel.g || pixel.r != pixel.b;
    };
    const bool gains_color =
        color.channels < 3 && (!dims_evenly || std::ranges::any_of(fog, is_tinted));
    Image result =
        scene::make_image(color.width, color.height, color.channels + (gains_color ? 2 : 0), type);
    const bool is_rgb = result.channels >= 3;
    Row row(color.width, result.channels);
    for (std::size_t y = 0, i = 0; y < color.height; ++y) {
        row.decode(picture, y);
        for (std::size_t x = 0; x < color.width; ++x, ++i) {
            const glm::vec4 over = fog[i];
            float* pixel = row[x];
            const glm::vec3 through = tinted(over.a, tint_exponents);
            pixel[0] = pixel[0] * through.r + over.r;
            if (is_rgb) {
                pixel[1] = pixel[1] * through.g + over.g;
                pixel[2] = pixel[2] * through.b + over.b;
            }
        }
        row.encode(curve, result, y);
    }
    return result;
}

Image transmittance_image(cv::Size size, FogImage fog, const glm::vec3& tint_exponents,
                          SampleType type) {
    const std::uint32_t channels = tint_exponents == glm::vec3(1) ? 1 : 3;
    Image result = scene::make_image(size.width, size.height, channels, type);
    Row row(result.width, channels);
    for (std::size_t y = 0, i = 0; y < result.height; ++y) {
        for (std::size_t x = 0; x < result.width; ++x, ++i) {
            const glm::vec3 through = tinted(fog[i].a, tint_exponents);
            std::copy_n(glm::value_ptr(through), channels, row[x]);
        }
        row.encode(*Curve::linear(), result, y);
    }
    return result;
}

cv::Mat3b display_levels(const Picture& picture) {
    const Image& color = picture.image;
    if (color.type == SampleType::uint8 && color.channels == 3) {
        return as_matrix(color);
    }
    Image levels = scene::make_image(color.width, color.height, 3, SampleType::uint8);
    Row row(color.width, 3);
    for (std::size_t y = 0; y < color.height; ++y) {
        row.decode(picture, y);
        row.encode(color.type == SampleType::float32 ? *Curve::srgb() : *picture.curve, levels, y);
    }
    return as_matrix(levels).clone();
}

// By the dark channel prior: He, Sun and Tang, "Single image haze removal using dark channel
// prior", 2009. Haze lifts even a patch's darkest channel, which a lamp or a highlight does not.
glm::vec3 estimate_airlight(const Picture& picture, std::span<const float> depth) {
    const Image& color = picture.image;
    const std::size_t side = std::max(color.height / 48U, 2U);
    const std::size_t step = std::max<std::size_t>(side / 3, 1);
    const std::size_t across = (color.width + side - 1) / side;
    std::vector<Patch> patches(across * ((color.height + side - 1) / side));
    Row row(color.width, 3);
    for (std::size_t y = 0; y < color.height; y += step) {
        row.decode(picture, y);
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

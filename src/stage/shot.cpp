#include "stage/shot.hpp"

#include "scene/moment.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace brume::stage {
namespace {

constexpr std::uint32_t edge_samples = 8;
// After this many frames, TAA's history holds less than a millionth of what came before them.
constexpr double remembered_frames = 240;

void draw_shot(Renderer& renderer, const scene::Scene& scene, const Shot& shot, float pre_exposure,
               const Progress& progress) {
    const Show show = renderer.options().show;
    const bool is_fog = show == Show::picture || show == Show::light || show == Show::transmittance;
    const bool taa = is_fog && shot.taa;
    const bool dithers = is_fog && scene.render.method == scene::Method::march;
    const std::uint32_t settling = is_fog ? settling_frames(scene.render) : 0;

    FrameRequest request{.time = shot.time, .jitter = taa, .pre_exposure = pre_exposure};
    std::uint32_t lead_in = 0; // Frames that only let the fog settle.
    std::uint32_t count = 1;
    if (shot.play) {
        const double earlier = std::floor(shot.time * frames_per_second + 1e-6);
        count += static_cast<std::uint32_t>(
            std::clamp<double>(earlier, 0, taa ? remembered_frames : settling));
        request.blend = taa ? Blend::taa : Blend::none;
    } else {
        lead_in = settling;
        if (taa || dithers) {
            count = dithers ? dither_samples : edge_samples;
            request.blend = Blend::mean;
        }
    }
    const auto draw = [&](FrameRequest next, std::uint32_t step) {
        next.progress = step_of(progress, step, lead_in + count);
        next.progress(0);
        renderer.draw(scene, next);
    };
    for (std::uint32_t number = 0; number < lead_in; ++number) {
        draw({.time = shot.time, .number = number, .pre_exposure = pre_exposure}, number);
    }
    request.is_settled = lead_in > 0;
    for (; request.number < count; ++request.number) {
        if (shot.play) {
            request.time = shot.time - (count - 1 - request.number) / frames_per_second;
        }
        draw(request, lead_in + request.number);
    }
}

} // namespace

std::uint32_t settling_frames(const scene::RenderSettings& settings) {
    return settings.temporal && settings.method == scene::Method::froxel ? 64 : 0;
}

float pre_exposure_for(std::span<const float> samples, float tried) {
    float peak = 0;
    for (std::size_t i = 0; i < samples.size(); i += 4) {
        peak = std::max({peak, samples[i], samples[i + 1], samples[i + 2]});
    }
    if (peak * tried < 16384) {
        return tried;
    }
    std::vector<float> lit;
    for (std::size_t i = 0; i < samples.size(); i += 4) {
        if (const float value = std::max({samples[i], samples[i + 1], samples[i + 2]}); value > 0) {
            lit.push_back(value);
        }
    }
    const auto median = lit.begin() + static_cast<std::ptrdiff_t>(lit.size() / 2);
    std::ranges::nth_element(lit, median);
    const float factor = std::max({512 / peak, 1 / (4096 * *median), 1e-20F});
    return std::min(std::exp2(std::floor(std::log2(factor))), tried);
}

Progress step_of(const Progress& progress, std::size_t step, std::size_t count) {
    return [=](double share) {
        if (progress) {
            progress((static_cast<double>(step) + share) / static_cast<double>(count));
        }
    };
}

scene::Image shoot(Renderer& renderer, const scene::Scene& scene, const Shot& shot,
                   const Progress& progress) {
    float pre_exposure = choose_pre_exposure(scene::Moment(scene, shot.time).scene());
    for (;;) {
        draw_shot(renderer, scene, shot, pre_exposure, progress);
        scene::Image picture = renderer.read(scene.post, Encoding::model);
        const float tried =
            std::exchange(pre_exposure, pre_exposure_for(picture.samples<float>(), pre_exposure));
        if (pre_exposure == tried) {
            return picture;
        }
    }
}

scene::Image without_alpha(const scene::Image& picture) {
    scene::Image rgb = scene::make_image(picture.width, picture.height, 3, picture.type);
    const std::size_t pixel_count = std::size_t{picture.width} * picture.height;
    const std::size_t sample_bytes = rgb.bytes.size() / (3 * pixel_count);
    for (std::size_t pixel = 0; pixel < pixel_count; ++pixel) {
        std::memcpy(&rgb.bytes[3 * sample_bytes * pixel], &picture.bytes[4 * sample_bytes * pixel],
                    3 * sample_bytes);
    }
    return rgb;
}

float display_level(float radiance) {
    return 255 * std::pow(radiance / (1 + radiance), 1 / 2.2F);
}

void use_as_truth(scene::RenderSettings& settings) {
    settings.method = scene::Method::reference;
    settings.quality = std::max(settings.quality, scene::Quality::medium);
}

scene::Image difference_from_reference(const GpuDevice& device, scene::Scene scene,
                                       const ShaderPack& pack, VkExtent2D extent, const Shot& shot,
                                       const Progress& progress) {
    const auto picture = [&](const Progress& report) {
        Renderer renderer(device, scene, pack, {.extent = extent});
        return shoot(renderer, scene, shot, report);
    };
    scene::Image ours = picture({});
    use_as_truth(scene.render);
    const scene::Image truth = picture(progress);

    const std::span<float> samples = ours.samples<float>();
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const float levels = std::abs(display_level(samples[i]) - display_level(truth.sample(i)));
        samples[i] = i % 4 == 3 ? 1 : levels;
    }
    return ours;
}

scene::Image display_difference(const scene::Image& difference) {
    scene::Image image =
        scene::make_image(difference.width, difference.height, 4, scene::SampleType::uint8);
    const std::span<std::uint8_t> samples = image.samples<std::uint8_t>();
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const float value = i % 4 == 3 ? 255 : std::min(16 * difference.sample(i), 255.0F);
        samples[i] = static_cast<std::uint8_t>(std::lround(value));
    }
    return image;
}

} // namespace brume::stage

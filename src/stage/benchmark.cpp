#include "stage/benchmark.hpp"

#include "stage/shot.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace brume::stage {
namespace {

constexpr std::uint32_t first_timed_frame = 20;
constexpr std::uint32_t first_flicker_frame = 56;
constexpr std::uint32_t last_frame = 60;
// Long enough for a GPU's clocks to rise.
constexpr auto warm_up = std::chrono::milliseconds(750);

using Costs = std::vector<std::shared_ptr<const FogCost>>;

template <typename Figure>
double median(const Costs& costs, Figure figure) {
    std::vector<double> values;
    for (const auto& cost : costs) {
        values.push_back(std::invoke(figure, *cost));
    }
    std::ranges::sort(values);
    return values[values.size() / 2];
}

FogCost median_cost(const Costs& costs) {
    FogCost result = *costs.back();
    result.cpu_us = median(costs, &FogCost::cpu_us);
    result.gpu_us = median(costs, &FogCost::gpu_us);
    for (FogCost::Pass& pass : result.passes) {
        pass.gpu_us = median(costs, [&](const FogCost& cost) {
            const auto found = std::ranges::find(cost.passes, pass.name, &FogCost::Pass::name);
            return found != cost.passes.end() ? found->gpu_us : 0;
        });
    }
    return result;
}

FrameRequest request_for(const scene::Scene& scene, std::uint32_t number, Progress progress = {}) {
    return {.time = number / frames_per_second,
            .number = number,
            .pre_exposure = choose_pre_exposure(scene),
            .progress = std::move(progress)};
}

} // namespace

Benchmark run_benchmark(const GpuDevice& device, const scene::Scene& scene, const ShaderPack& pack,
                        VkExtent2D extent, std::uint32_t view_count, Encoding encoding,
                        const Progress& progress) {
    Renderer renderer(device, scene, pack,
                      {.extent = extent,
                       .half_floats = true,
                       .timings = true,
                       .whole_context = true,
                       .view_count = view_count});
    Costs costs;
    if (scene.render.method == scene::Method::reference) {
        costs.push_back(renderer.draw(scene, request_for(scene, last_frame, progress)));
    } else {
        // The first frame uploads the scene, and leaves the GPU idle while it does.
        renderer.draw(scene, request_for(scene, 0));
        const auto warm = std::chrono::steady_clock::now() + warm_up;
        while (!device.is_cpu() && std::chrono::steady_clock::now() < warm) {
            renderer.draw(scene, request_for(scene, 0));
        }
        for (std::uint32_t number = 0; number <= last_frame; ++number) {
            step_of(progress, number, last_frame + 1)(0);
            auto cost = renderer.draw(scene, request_for(scene, number));
            if (number >= first_timed_frame) {
                costs.push_back(std::move(cost));
            }
        }
    }
    renderer.finish();
    return {median_cost(costs), renderer.read(scene.post, encoding)};
}

double measure_flicker(const GpuDevice& device, const scene::Scene& scene, const ShaderPack& pack,
                       VkExtent2D extent, const Progress& progress) {
    const RenderOptions options{.extent = extent, .half_floats = true};
    scene::Scene exact = scene;
    use_as_truth(exact.render);
    Renderer renderer(device, scene, pack, options);
    Renderer reference(device, exact, pack, options);
    for (std::uint32_t number = 0; scene.render.temporal && number < first_flicker_frame;
         ++number) {
        renderer.draw(scene, request_for(scene, number));
    }

    std::vector<float> errors(std::size_t{4} * extent.width * extent.height);
    constexpr std::uint32_t changes = last_frame - first_flicker_frame;
    double sum = 0;
    for (std::uint32_t step = 0; step <= changes; ++step) {
        const FrameRequest request =
            request_for(scene, first_flicker_frame + step, step_of(progress, step, changes + 1));
        renderer.draw(scene, request);
        reference.draw(exact, request);
        const scene::Image ours = renderer.read(scene.post, Encoding::model);
        const scene::Image truth = reference.read(scene.post, Encoding::model);
        // Alpha is 1 in both, and adds nothing.
        for (std::size_t i = 0; i < errors.size(); ++i) {
            const float error = display_level(ours.sample(i)) - display_level(truth.sample(i));
            const double change = error - std::exchange(errors[i], error);
            sum += step > 0 ? change * change : 0;
        }
    }
    return std::sqrt(sum / (3.0 * changes * extent.width * extent.height));
}

} // namespace brume::stage

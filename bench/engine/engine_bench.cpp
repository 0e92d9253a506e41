// For docs/transparents.md and docs/integration.md, it prints the time and the error of both
// lookups under overdrawn particles, and the time of the drawn composite.
//
//     BRUME_VALIDATE=0 engine_bench          ENGINE_BENCH_ROWS=90 makes it quick.
#include "fog/host/courtyard.hpp"

#include <glm/common.hpp>
#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>

namespace brume::fog_test {
namespace {

constexpr std::uint32_t unfogged[] = {
#include "particle_NONE.spv.inc"
};
constexpr std::uint32_t through_texture[] = {
#include "particle_TEXTURE.spv.inc"
};
constexpr std::uint32_t through_set[] = {
#include "particle_SET.spv.inc"
};
constexpr std::uint32_t depth_writer[] = {
#include "bench_depth.spv.inc"
};

constexpr std::uint32_t layer_count = 16;
constexpr std::array distances_m = {2.0, 4.0, 6.0, 8.0, 12.0, 20.0};
constexpr float grey = 0.18F;

using Record = std::function<void(VkCommandBuffer)>;

glm::uvec2 picture_size() {
    const char* given = std::getenv("ENGINE_BENCH_ROWS");
    const unsigned rows = given != nullptr ? std::max(std::atoi(given), 9) : 1080;
    return {rows * 16 / 9, rows};
}

class Stopwatch {
public:
    void reset(VkCommandBuffer commands) const { vkCmdResetQueryPool(commands, pool_.get(), 0, 2); }
    void time(VkCommandBuffer commands, const Record& work) const {
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_.get(), 0);
        work(commands);
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_.get(), 1);
    }

    // `run` submits one `time`, and waits for it.
    [[nodiscard]] double median_us(const std::function<void()>& run, int count) const {
        std::vector<double> times;
        for (int i = 0; i < (device().is_cpu() ? 1 : count); ++i) {
            device().run([&](VkCommandBuffer commands) { reset(commands); });
            run();
            std::array<std::uint64_t, 2> ticks{};
            gpu::check(vkGetQueryPoolResults(device().handle(), pool_.get(), 0, 2, sizeof ticks,
                                             ticks.data(), sizeof ticks[0], VK_QUERY_RESULT_64_BIT),
                       "reading timestamps");
            times.push_back(static_cast<double>(ticks[1] - ticks[0]) *
                            device().gpu().properties.limits.timestampPeriod / 1000);
        }
        std::ranges::sort(times);
        return times[times.size() / 2];
    }

private:
    gpu::Owned<VkQueryPool> pool_ =
        stage::make(device().gpu(),
                    VkQueryPoolCreateInfo{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0,
                                          VK_QUERY_TYPE_TIMESTAMP, 2},
                    vkCreateQueryPool, vkDestroyQueryPool);
};

class Engine : public FogTest {
protected:
    void SetUp() override {
        brume_context_desc desc = device().with_handles(brume_default_context_desc());
        desc.features |= BRUME_FEATURE_REFERENCE;
        must(brume_create_context(&desc, &shot_.context, &last_error()));
        shot_.view.target_format = VK_FORMAT_R16G16B16A16_SFLOAT;
        Scene sunlit = shadowed_courtyard();
        scenes_["lamps"] = sunlit;
        sunlit.lights.resize(1);
        sunlit.volumes.clear();
        scenes_["a sun"] = sunlit;
        std::setbuf(stdout, nullptr);
        std::printf("%s, %ux%u\n", device().name().c_str(), shot_.image_size.x, shot_.image_size.y);
    }
    void TearDown() override {
        brume_destroy_context(shot_.context);
        FogTest::TearDown();
    }

    [[nodiscard]] double record_us(const Rig& rig, const Scene& scene) const {
        const brume_scene described = scene.describe();
        must(brume_set_scene(shot_.context, &described, &last_error()));
        return watch_.median_us(
            [&] {
                brume_begin_frame(shot_.context);
                device().run([&](VkCommandBuffer commands) {
                    watch_.time(commands, [&](VkCommandBuffer) { rig.record(commands); });
                });
            },
            201);
    }

    Shot shot_ = courtyard_shot(BRUME_METHOD_FROXEL, picture_size());
    std::map<std::string, Scene> scenes_;
    Stopwatch watch_;
};

// A sheet of particles at one distance from the camera.
struct Sheet {
    std::vector<glm::vec4> positions; // Their w is 0 where a surface hides them.
    Picture truth;
};

std::vector<Sheet> make_sheets(const Scene& scene, Shot shot) {
    shot.view.method = BRUME_METHOD_REFERENCE;
    shot.view.quality = device().is_cpu() ? BRUME_QUALITY_LOW : BRUME_QUALITY_MEDIUM;
    shot.view.output = BRUME_OUTPUT_COMPOSITE;
    shot.background = glm::vec4(grey);
    std::vector<Sheet> sheets(distances_m.size());
    for (unsigned i = 0; i < shot.image_size.x * shot.image_size.y; ++i) {
        const Ray ray = ray_through(shot, {i % shot.image_size.x, i / shot.image_size.x});
        const double surface_m = distance_to_boxes(ray);
        for (std::size_t k = 0; k < sheets.size(); ++k) {
            sheets[k].positions.emplace_back(ray.origin + ray.direction *
                                                              std::min(distances_m[k], surface_m),
                                             distances_m[k] < surface_m);
        }
    }
    for (std::size_t k = 0; k < sheets.size(); ++k) {
        Scene nearer = scene;
        nearer.fog.max_distance = static_cast<float>(distances_m[k]);
        sheets[k].truth = render(nearer, shot);
    }
    return sheets;
}

// In 8-bit sRGB levels: the RMS of all that is in view, and of its worst 32x32 tile.
glm::dvec2 error_of(Draw particles, const std::vector<Sheet>& sheets) {
    const auto levels = [](const glm::vec4& color) {
        return 255.0F * glm::convertLinearToSRGB(glm::vec3(color));
    };
    glm::dvec2 all(0);
    double worst = 0;
    for (const Sheet& sheet : sheets) {
        const glm::uvec2 size = sheet.truth.size;
        const Image target = make_target(VK_FORMAT_R32G32B32A32_SFLOAT, size, {});
        particles.inputs = sheet.positions;
        draw(*target, particles);
        const Picture picture = download(*target);
        std::vector tiles((size.x / 32 + 1) * (size.y / 32 + 1), 0.0);
        for (unsigned i = 0; i < picture.pixels.size(); ++i) {
            const glm::vec3 miss = levels(picture.pixels[i]) - levels(sheet.truth.pixels[i]);
            const double square = sheet.positions[i].w * glm::dot(miss, miss) / 3;
            all += glm::dvec2(square, sheet.positions[i].w);
            tiles[i / size.x / 32 * (size.x / 32 + 1) + i % size.x / 32] += square / (32 * 32);
        }
        worst = std::max(worst, std::ranges::max(tiles));
    }
    return glm::sqrt(glm::dvec2(all.x / all.y, worst));
}

TEST_F(Engine, Lookups) {
    struct Lookup {
        const char* name;
        gpu::Spirv shader;
        std::array<std::uint32_t, 3> size{};
    };
    std::puts("| scene | lookup | brume_record, µs | particles, µs | RMS | worst tile |");
    const Image target = make_target(shot_.view.target_format, shot_.image_size, {});
    for (const auto& [name, scene] : scenes_) {
        const std::vector<Sheet> sheets = make_sheets(scene, shot_);
        for (const Lookup& lookup : {Lookup{"none", unfogged}, Lookup{"texture", through_texture},
                                     Lookup{"texture, 320x180x64", through_texture, {320, 180, 64}},
                                     Lookup{"set", through_set}}) {
            const bool has_texture = lookup.shader.data() == through_texture;
            Shot shot = shot_;
            shot.view.output = BRUME_OUTPUT_COMPOSITE;
            shot.view.lookup_texture =
                has_texture ? BRUME_LOOKUP_TEXTURE_OWN : BRUME_LOOKUP_TEXTURE_NONE;
            std::ranges::copy(lookup.size, shot.view.lookup_size);
            const Rig rig(shot);
            const double fog_us = record_us(rig, scene);
            Draw particles{.fragment_shader = lookup.shader,
                           .lookup_set = brume_get_lookup_set(rig.view()),
                           .context = shot.context,
                           .color = glm::vec4(grey)};
            std::optional<LookupTextureSet> texture;
            if (has_texture) {
                particles.lookup_set = texture.emplace(shot.context, rig.view()).set;
                particles.lookup_layout = texture->layout.get();
            }
            const glm::dvec2 error = error_of(particles, sheets);

            particles.inputs = sheets[3].positions;
            particles.source_factor = VK_BLEND_FACTOR_SRC_ALPHA;
            particles.target_factor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
            particles.record = [&](VkCommandBuffer commands) {
                vkCmdDraw(commands, 3, 1, 0, 0); // It brings the inputs into the GPU's cache.
                watch_.time(commands,
                            [&](VkCommandBuffer) { vkCmdDraw(commands, 3, layer_count, 0, 0); });
            };
            std::printf("| %s | %s | %.0f | %.0f | %.2f | %.1f |\n", name.c_str(), lookup.name,
                        fog_us, watch_.median_us([&] { draw(*target, particles); }, 5), error.x,
                        error.y);
        }
    }
}

// Each sample sees the courtyard from its own place in the pixel.
Image sampled_depth(Shot shot, VkSampleCountFlagBits count) {
    constexpr std::array<glm::vec2, 4> places = {{{-1, -3}, {3, -1}, {-3, 1}, {1, 3}}};
    Image depth = make_attachment(VK_FORMAT_D32_SFLOAT, shot.image_size, count);
    for (unsigned i = 0; i < count; ++i) {
        shot.frame.camera.jitter_pixels[0] = -places[i].x / 8;
        shot.frame.camera.jitter_pixels[1] = -places[i].y / 8;
        draw(*depth, {.fragment_shader = depth_writer,
                      .inputs = depth_texels(shot),
                      .sample_mask = 1U << i});
    }
    return depth;
}

TEST_F(Engine, Composites) {
    std::puts("| scene | output | samples | brume_record, µs | brume_record_draw, µs | MB |");
    for (const VkSampleCountFlagBits samples : {VK_SAMPLE_COUNT_1_BIT, VK_SAMPLE_COUNT_4_BIT}) {
        Shot shot = shot_;
        shot.depth = sampled_depth(shot, samples);
        shot.frame.depth.view = shot.depth->view();
        shot.frame.depth.layout = VK_IMAGE_LAYOUT_GENERAL;
        shot.view.depth_samples = samples;
        const Image target =
            make_attachment(VK_FORMAT_R16G16B16A16_SFLOAT, shot.image_size, samples);
        const Pass pass(*target);
        for (const auto& [name, scene] : scenes_) {
            for (const brume_output output : {BRUME_OUTPUT_COMPOSITE, BRUME_OUTPUT_DRAW}) {
                shot.view.output = output;
                const Rig rig(shot);
                const double compute_us = record_us(rig, scene);
                double draw_us = 0;
                if (output == BRUME_OUTPUT_DRAW) {
                    pass.suit(rig.view());
                    draw_us = watch_.median_us(
                        [&] {
                            device().run([&](VkCommandBuffer commands) {
                                const gpu::Access blends{
                                    VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                    VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
                                gpu::memory_barrier(device().gpu(), commands, blends, blends);
                                pass.begin(commands);
                                watch_.time(commands, [&](VkCommandBuffer) {
                                    must(brume_record_draw(rig.view(), commands, &last_error()));
                                });
                                vkCmdEndRenderPass(commands);
                            });
                        },
                        51);
                }
                brume_view_stats stats = brume_default_view_stats();
                brume_get_view_stats(rig.view(), &stats);
                std::printf("| %s | %s | %d | %.0f | %.0f | %.0f |\n", name.c_str(),
                            output == BRUME_OUTPUT_DRAW ? "DRAW" : "COMPOSITE", samples, compute_us,
                            draw_us, static_cast<double>(stats.memory_bytes) / 1e6);
            }
        }
    }
}

} // namespace
} // namespace brume::fog_test

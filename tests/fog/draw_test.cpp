// The composite that draws. Its right answer is the fog image of each sample's own depth.
#include "fog/host/courtyard.hpp"

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include <cmath>

namespace brume::fog_test {
namespace {

using Drawn = FogTest;
using Texels = std::vector<glm::vec4>;

constexpr std::uint32_t color_shader[] = {
#include "color.frag.spv.inc"
};
constexpr std::uint32_t sample_depth_shader[] = {
#include "depth.frag.spv.inc"
};

struct Sample {
    Texels depth;
    Texels color;
};

// One for each sample of the target, which is then resolved.
Picture draw_fog(const Scene& scene, Shot shot, const std::vector<Sample>& samples,
                 VkFormat format = VK_FORMAT_R16G16B16A16_SFLOAT) {
    const auto count = static_cast<VkSampleCountFlagBits>(samples.size());
    const Image color = make_attachment(format, shot.image_size, count);
    shot.depth = make_attachment(VK_FORMAT_D32_SFLOAT, shot.image_size, count);
    for (std::size_t i = 0; i < samples.size(); ++i) {
        draw(*color,
             {.fragment_shader = color_shader, .inputs = samples[i].color, .sample_mask = 1U << i});
        draw(*shot.depth, {.fragment_shader = sample_depth_shader,
                           .inputs = samples[i].depth,
                           .sample_mask = 1U << i});
    }
    shot.view.output = BRUME_OUTPUT_DRAW;
    shot.view.depth_samples = count;
    shot.frame.depth.view = shot.depth->view();
    shot.frame.depth.layout = VK_IMAGE_LAYOUT_GENERAL;
    shot.frame.reader_stages =
        VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
    const Rig rig(shot);
    const Pass pass(*color);
    pass.suit(rig.view());
    must(brume_update_view(rig.view(), &shot.view, &last_error()));
    const brume_scene whole = scene.describe();
    brume_begin_frame(rig.shot.context);
    must(brume_set_scene(rig.shot.context, &whole, &last_error()));
    device().run([&](VkCommandBuffer commands) {
        must(brume_record(rig.view(), commands, &shot.frame, &last_error()));
        pass.begin(commands);
        must(brume_record_draw(rig.view(), commands, &last_error()));
        vkCmdEndRenderPass(commands);
    });
    return download(count == VK_SAMPLE_COUNT_1_BIT ? *color : *resolve(*color));
}

Picture mean_of_samples(const Scene& scene, Shot shot, const std::vector<Sample>& samples) {
    Picture mean{shot.image_size, Texels(samples[0].color.size())};
    shot.background = {0, 0, 0, 1};
    for (const Sample& sample : samples) {
        shot.depth = upload({VK_FORMAT_D32_SFLOAT, {mean.size.x, mean.size.y, 1}}, sample.depth);
        shot.frame.depth.view = shot.depth->view();
        const Picture fog = render(scene, shot);
        for (std::size_t i = 0; i < mean.pixels.size(); ++i) {
            const glm::vec3 color =
                glm::vec3(sample.color[i]) * fog.pixels[i].a + glm::vec3(fog.pixels[i]);
            mean.pixels[i] +=
                glm::vec4(color, sample.color[i].a) / static_cast<float>(samples.size());
        }
    }
    return mean;
}

// In 8-bit levels, after a display's curve.
float worst_difference(const Picture& picture, const Picture& expected) {
    float worst = 0;
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
        const glm::vec4 miss =
            255.0F * glm::abs(glm::sqrt(picture.pixels[i]) - glm::sqrt(expected.pixels[i]));
        worst = glm::any(glm::isnan(miss)) ? INFINITY
                                           : std::max({worst, miss.r, miss.g, miss.b, miss.a});
    }
    return worst;
}

// The courtyard, in colours that change with depth, behind a lattice of dark and bright wires that
// each cover one sample.
std::vector<Sample> courtyard_samples(Shot shot, unsigned count) {
    constexpr std::array<glm::vec2, 4> places = {{{-1, -3}, {3, -1}, {-3, 1}, {1, 3}}};
    const dmat4 lens = matrix_of(shot.frame.camera.clip_from_view);
    std::vector<Sample> samples;
    for (unsigned s = 0; s < count; ++s) {
        shot.frame.camera.jitter_pixels[0] = count > 1 ? -places[s].x / 8 : 0;
        shot.frame.camera.jitter_pixels[1] = count > 1 ? -places[s].y / 8 : 0;
        Sample& sample = samples.emplace_back(Sample{depth_texels(shot)});
        for (unsigned i = 0; i < sample.depth.size(); ++i) {
            glm::vec4& depth = sample.depth[i];
            glm::vec4& color =
                sample.color.emplace_back(depth.x < 1 ? 0.1F : 0.8F, 0.3F, 0.2F, 0.5F);
            const auto add_wire = [&](bool covers, double distance_m, float shade) {
                const auto wire = static_cast<float>(project(lens, {0, 0, -distance_m}).z);
                if (covers && wire < depth.x) {
                    depth.x = wire;
                    color = {shade, shade, shade, 1};
                }
            };
            add_wire(s == 1 && i % shot.image_size.x % 7 == 3, 8, 1);
            add_wire(s == 2 && i / shot.image_size.x % 5 == 2, 1.5, 0);
        }
    }
    return samples;
}

Shot inset_shot(brume_method method, glm::uvec2 size) {
    Shot shot = courtyard_shot(method, size);
    shot.frame.viewport = {{13, 7}, shot.view.max_extent};
    shot.image_size += glm::uvec2(20, 12);
    return shot;
}

TEST_F(Drawn, EachMethodBlendsItsFogImageIntoTheViewportAndKeepsAlpha) {
    const Scene scene = courtyard();
    for (const brume_method method : all_methods) {
        Shot shot = inset_shot(method, {36, 24});
        shot.view.quality = BRUME_QUALITY_LOW;
        if (method == BRUME_METHOD_REFERENCE) {
            shot.frame.first_row = 10;
            shot.frame.row_count = 2;
        }
        const std::vector<Sample> samples = courtyard_samples(shot, 1);
        EXPECT_LT(
            worst_difference(draw_fog(scene, shot, samples), mean_of_samples(scene, shot, samples)),
            0.5)
            << method;
    }
}

TEST_F(Drawn, EachSampleGetsTheFogOfItsOwnSurface) {
    const Scene scene = courtyard();
    const Shot shot = inset_shot(BRUME_METHOD_FROXEL, {108, 72});
    const std::vector<Sample> samples = courtyard_samples(shot, 4);
    const Picture picture = draw_fog(scene, shot, samples);
    const Picture expected = mean_of_samples(scene, shot, samples);
    EXPECT_LT(difference(picture, expected), same);
    EXPECT_LT(worst_difference(picture, expected), 4);
}

// Glowing fog makes the right answer a closed form.
TEST_F(Drawn, AWireThatCoversAQuarterOfAPixelDarkensAQuarterOfItInSrgb) {
    Scene scene;
    scene.fog.density = 0.05F;
    scene.fog.max_distance = 40;
    set(scene.fog.emission, dvec3(0.7));
    const auto glow = [](float distance_m) { return -0.7F * std::expm1(-0.05F * distance_m); };
    for (const brume_method method : {BRUME_METHOD_FROXEL, BRUME_METHOD_MARCH}) {
        const Shot shot = open_shot(method, {9, 9});
        std::vector samples(4, Sample{Texels(81, glm::vec4(1)), Texels(81, {0, 0, 0, 1})});
        samples[2].depth[40].x =
            static_cast<float>(project(matrix_of(shot.frame.camera.clip_from_view), {0, 0, -2}).z);
        const Picture picture = draw_fog(scene, shot, samples, VK_FORMAT_B8G8R8A8_SRGB);
        EXPECT_NEAR(picture.center().g, 0.75 * glow(40) + 0.25 * glow(2), 0.01) << method;
        EXPECT_NEAR(picture.at(3, 4).g, glow(40), 0.01) << method;
    }
}

TEST_F(Drawn, EachSampleGetsTheTintAndItsOwnShareOfDistantFog) {
    Shot shot = open_shot(BRUME_METHOD_FROXEL, {9, 9});
    shot.context = outdoor_context();
    const dmat4 lens = perspective(2, 1, 1, 5000);
    set(shot.frame.camera.clip_from_view, lens);
    std::vector<Sample> samples;
    glm::vec3 expected(0);
    for (const float distance_m : {100.0F, 800.0F, 100.0F, 800.0F}) {
        const glm::vec4 color(distance_m < 500 ? 2 : 0.1F);
        samples.push_back(
            {Texels(81, glm::vec4(static_cast<float>(project(lens, {0, 0, -distance_m}).z))),
             Texels(81, color)});
        expected += 0.25F * through_tinted_distant_glow(color, distance_m);
    }
    EXPECT_LT(
        glm::distance(glm::vec3(draw_fog(tinted_distant_glow(), shot, samples).center()), expected),
        0.01);
}

TEST_F(Drawn, EachEyeOfAMultiviewPassGetsItsOwnFog) {
    const Scene scene = courtyard();
    std::array shots = {courtyard_shot(), open_shot()};
    const glm::uvec2 size = shots[0].image_size;
    const Image eyes =
        upload({.format = VK_FORMAT_R16G16B16A16_SFLOAT,
                .extent = {size.x, size.y, 1},
                .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                .view_type = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                .layers = 2},
               Texels(std::size_t{2} * size.x * size.y, {0, 0, 0, 1}), VK_IMAGE_LAYOUT_GENERAL);
    const std::array expected = {render(scene, shots[0]), render(scene, shots[1])};
    for (unsigned eye = 0; eye < 2; ++eye) {
        shots[eye].view.output = BRUME_OUTPUT_DRAW;
        shots[eye].view.view_mask = 1U << eye;
    }
    const std::array rigs = {Rig(shots[0]), Rig(shots[1])};
    const std::array views = {rigs[0].view(), rigs[1].view()};
    const std::array frames = {shots[0].frame, shots[1].frame};
    const Pass pass(*eyes);
    brume_begin_frame(context());
    device().run([&](VkCommandBuffer commands) {
        must(brume_record_views(views.data(), frames.data(), 2, commands, &last_error()));
        pass.begin(commands);
        for (brume_view* view : views) {
            EXPECT_EQ(brume_record_draw(view, commands, &last_error()),
                      BRUME_ERROR_INVALID_ARGUMENT);
            EXPECT_STREQ(last_error().message, "view needs a brume_set_draw_pass first");
            pass.suit(view);
            must(brume_record_draw(view, commands, &last_error()));
        }
        vkCmdEndRenderPass(commands);
    });
    for (unsigned eye = 0; eye < 2; ++eye) {
        const Picture light = expected[eye].scaled({1, 1, 1, 0}, {0, 0, 0, 1});
        EXPECT_LT(difference(download(*eyes).part({0, eye * size.y}, size), light), 0.002) << eye;
    }
}

// On a device with one family of queues, only the semaphore stands between the two.
TEST_F(Drawn, FogThatAComputeQueueBuildsIsDrawnOnAnother) {
    const gpu::Device& gpu = device().gpu();
    Scene scene = courtyard();
    scene.lights.resize(1);
    scene.volumes.clear();
    const brume_scene described = scene.describe();
    Shot shot = open_shot();
    const Picture expected = render(scene, shot).scaled({1, 1, 1, 0}, {0, 0, 0, 1});
    const std::array families = {device().queue_family(), device().compute_family()};
    RecordProperty("compute_family", static_cast<int>(families[1]));
    brume_context_desc desc = context_desc();
    desc.features = BRUME_FEATURE_FROXEL;
    desc.image_slots = {};
    desc.queue_family_count = families.size();
    desc.queue_families = families.data();
    must(brume_create_context(&desc, &shot.context, &last_error()));
    const std::unique_ptr<brume_context, void (*)(brume_context*)> owner(shot.context,
                                                                         brume_destroy_context);
    shot.view.output = BRUME_OUTPUT_DRAW;
    shot.frame.depth.view = VK_NULL_HANDLE;
    shot.frame.reader_stages = 0;
    const Rig rig(shot);
    const Image target = make_target(VK_FORMAT_R16G16B16A16_SFLOAT, shot.image_size, {0, 0, 0, 1});
    const Pass pass(*target);
    pass.suit(rig.view());

    const auto pool =
        stage::make(gpu,
                    VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0,
                                            families[1]},
                    vkCreateCommandPool, vkDestroyCommandPool);
    const auto built =
        stage::make(gpu, VkSemaphoreCreateInfo{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO},
                    vkCreateSemaphore, vkDestroySemaphore);
    const VkCommandBufferAllocateInfo one{
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool.get(), {}, 1};
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkCommandBuffer compute{};
    vkAllocateCommandBuffers(gpu.handle, &one, &compute);
    vkBeginCommandBuffer(compute, &begin);
    brume_begin_frame(shot.context);
    must(brume_set_scene(shot.context, &described, &last_error()));
    must(brume_record(rig.view(), compute, &shot.frame, &last_error()));
    vkEndCommandBuffer(compute);
    VkQueue queue{};
    vkGetDeviceQueue(gpu.handle, families[1], 0, &queue);
    VkSemaphore signal = built.get();
    const VkSubmitInfo submit{
        VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 0, nullptr, nullptr, 1, &compute, 1, &signal};
    gpu::check(vkQueueSubmit(queue, 1, &submit, {}), "vkQueueSubmit");

    stage::Commands graphics(device());
    graphics.begin();
    pass.begin(graphics.handle());
    must(brume_record_draw(rig.view(), graphics.handle(), &last_error()));
    vkCmdEndRenderPass(graphics.handle());
    graphics.submit(signal);
    device().wait_idle();
    EXPECT_LT(difference(download(*target), expected), 0.002);
}

TEST_F(Drawn, WithNoFogInViewTheTargetIsLeftAlone) {
    const Shot shot = open_shot(BRUME_METHOD_FROXEL, {9, 9});
    const Texels colors(81, {0.25, 0.5, 2, 1});
    EXPECT_EQ(draw_fog({}, shot, {{Texels(81, glm::vec4(1)), colors}}).pixels, colors);
}

} // namespace
} // namespace brume::fog_test

// One scene, stated in every way that an engine might state it, gives one picture.
#include "fog/host/courtyard.hpp"
#include "fog/host/spy.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <cmath>
#include <functional>

namespace brume::fog_test {
namespace {

using Conventions = FogTest;

constexpr std::uint32_t depth_shader[] = {
#include "depth.frag.spv.inc"
};

constexpr DepthForm reversed_depth{.is_reversed = true, .empty = 0};

DepthForm linear_depth(float per_metre, float sky) {
    return {VK_FORMAT_R32_SFLOAT, false, BRUME_DEPTH_LINEAR, per_metre, 0, sky};
}

dmat4 lens_of(const Shot& shot) {
    return matrix_of(shot.frame.camera.clip_from_view);
}

void use_lens(Shot& shot, const dmat4& clip_from_view, const DepthForm& form = {}) {
    set(shot.frame.camera.clip_from_view, clip_from_view);
    draw_depth(shot, form);
}

dmat4 with_depth_row(const dmat4& clip, const glm::dvec4& row) {
    dmat4 rows = glm::transpose(clip);
    rows[2] = row;
    return glm::transpose(rows);
}

// One sample of each pixel holds the surface, and the rest see past it to the sky.
void use_multisampled_depth(Shot& shot, const DepthForm& form) {
    shot.view.depth_samples = VK_SAMPLE_COUNT_4_BIT;
    shot.depth = make_attachment(form.format, shot.image_size, VK_SAMPLE_COUNT_4_BIT);
    shot.frame.depth.view = shot.depth->view();
    shot.frame.depth.layout = VK_IMAGE_LAYOUT_GENERAL;
    const std::vector<glm::vec4> surfaces = depth_texels(shot, form);
    draw(*shot.depth, {depth_shader, std::vector(surfaces.size(), glm::vec4(form.empty))});
    draw(*shot.depth, {.fragment_shader = depth_shader, .inputs = surfaces, .sample_mask = 4});
}

void inset(Shot& shot) {
    shot.frame.viewport = {{13, 7}, shot.view.max_extent};
    shot.image_size += glm::uvec2(20, 12);
}

void make_left_handed(Scene& scene, Shot& shot) {
    const dmat4 mirror = glm::scale(dmat4(1), {1, 1, -1});
    move_world(scene, shot, mirror);
    set(shot.frame.camera.view_from_world, mirror * matrix_of(shot.frame.camera.view_from_world));
    set(shot.frame.camera.clip_from_view, lens_of(shot) * mirror);
}

struct Convention {
    const char* name;
    std::function<void(Scene&, Shot&)> adopt;
};

// Those that suit any projection.
std::vector<Convention> common_conventions() {
    const auto depth_as = [](const DepthForm& form) {
        return [form](Scene&, Shot& shot) { draw_depth(shot, form); };
    };
    const auto world_as = [](const dmat4& new_from_old) {
        return [new_from_old](Scene& scene, Shot& shot) { move_world(scene, shot, new_from_old); };
    };
    return {
        {"reversed depth",
         [](Scene&, Shot& shot) { use_lens(shot, reversed(lens_of(shot)), reversed_depth); }},
        {"depth copied to a colour image",
         depth_as({.format = VK_FORMAT_R32_SFLOAT, .layout = VK_IMAGE_LAYOUT_GENERAL})},
        {"linear depth, sky 0", depth_as(linear_depth(1, 0))},
        {"linear depth, sky NaN", depth_as(linear_depth(1, NAN))},
        {"linear centimetres, sky infinite", depth_as(linear_depth(100, INFINITY))},
        {"negative viewport height",
         [](Scene&, Shot& shot) {
             shot.frame.camera.flip_y = VK_TRUE;
             use_lens(shot, upside_down(lens_of(shot)));
         }},
        {"jitter",
         [](Scene&, Shot& shot) {
             const glm::dvec2 size = shot.viewport_size();
             shot.frame.camera.jitter_pixels[0] = 0.4F;
             shot.frame.camera.jitter_pixels[1] = -0.5F;
             use_lens(shot, translation({-0.8 / size.x, 1 / size.y, 0}) * lens_of(shot));
         }},
        {"left-handed", make_left_handed},
        {"mirrored world", world_as(glm::scale(dmat4(1), {-1, 1, 1}))},
        {"Z up", world_as(rotation(90, {1, 0, 0}))},
        {"any up, away from the origin",
         world_as(translation({300, -200, 100}) * rotation(130, {1, 2, 3}))},
        {"shifted origin",
         [](Scene& scene, Shot&) {
             scene.rest.origin[0] = 6e6;
             scene.rest.origin[1] = 4096;
             scene.fog.height_base += 4096;
         }},
        {"viewport",
         [](Scene&, Shot& shot) {
             inset(shot);
             draw_depth(shot);
         }},
        {"MSAA", [](Scene&, Shot& shot) { use_multisampled_depth(shot, {}); }},
        {"sunlight in lux, pre-exposed",
         [](Scene& scene, Shot& shot) {
             constexpr float lux = 3e4F;
             for (brume_light& light : scene.lights) {
                 light.intensity *= lux;
             }
             set(scene.fog.ambient, vector_of(scene.fog.ambient) * double{lux});
             shot.frame.pre_exposure = 1 / lux;
         }},
        {"reversed, flipped, inset, multisampled and left-handed",
         [](Scene& scene, Shot& shot) {
             shot.frame.camera.flip_y = VK_TRUE;
             set(shot.frame.camera.clip_from_view, upside_down(reversed(lens_of(shot))));
             inset(shot);
             use_multisampled_depth(shot, reversed_depth);
             make_left_handed(scene, shot);
         }},
    };
}

void expect_one_picture(const Scene& scene, Shot shot, const std::vector<Convention>& conventions) {
    shot.view.grid_rows = 12;
    const Picture expected = render(scene, shot);
    for (const Convention& convention : conventions) {
        Scene restated = scene;
        Shot retaken = shot;
        convention.adopt(restated, retaken);
        const VkOffset2D corner = retaken.frame.viewport.offset;
        const Picture picture = render(restated, retaken).part({corner.x, corner.y}, expected.size);
        EXPECT_LT(difference(picture, expected), same)
            << convention.name << ", method " << shot.view.method;
    }
}

TEST_F(Conventions, EachMethodDrawsTheModelsPicture) {
    Scene scene = shadowed_courtyard();
    scene.fog.sky_affect = 0.7F;
    for (const auto& [method, tolerance] : {std::pair(BRUME_METHOD_REFERENCE, 0.02),
                                            {BRUME_METHOD_FROXEL, 0.05},
                                            {BRUME_METHOD_MARCH, 0.1}}) {
        const Shot shot = courtyard_shot(
            method, method == BRUME_METHOD_REFERENCE ? glm::uvec2(21, 14) : glm::uvec2(144, 96));
        EXPECT_LT(difference_from_model(render(scene, shot), scene, shot), tolerance) << method;
    }
}

TEST_F(Conventions, AllGiveTheSamePerspectivePicture) {
    std::vector<Convention> conventions = common_conventions();
    const auto add = [&](const char* name, const glm::dvec4& depth_row, const DepthForm& form) {
        conventions.push_back({name, [=](Scene&, Shot& shot) {
                                   use_lens(shot, with_depth_row(lens_of(shot), depth_row), form);
                               }});
    };
    add("infinite", {0, 0, -1, -0.1}, {});
    add("infinite and reversed", {0, 0, 0, 0.1}, reversed_depth);
    add("oblique near plane", {0.08, 0.04, -0.8, -0.24}, {});

    Scene scene = shadowed_courtyard();
    scene.fog.sky_affect = 0.7F; // So that taking the sky for a far surface shows.
    expect_one_picture(scene, courtyard_shot(BRUME_METHOD_MARCH), conventions);
    expect_one_picture(scene, courtyard_shot(BRUME_METHOD_REFERENCE, {9, 6}), conventions);
    add("16-bit depth", {0, 0, -1.02, -1.02}, {.format = VK_FORMAT_D16_UNORM});
    expect_one_picture(scene, courtyard_shot(BRUME_METHOD_FROXEL), conventions);
}

TEST_F(Conventions, AllGiveTheSameOrthographicPicture) {
    std::vector<Convention> conventions = common_conventions();
    const auto add = [&](const char* name, double near_m, double far_m, bool is_reversed) {
        conventions.push_back({name, [=](Scene&, Shot& shot) {
                                   const dmat4 lens = orthographic(9, 6, near_m, far_m);
                                   shot.frame.camera.depth_order = is_reversed
                                                                       ? BRUME_DEPTH_ORDER_REVERSED
                                                                       : BRUME_DEPTH_ORDER_STANDARD;
                                   use_lens(shot, is_reversed ? reversed(lens) : lens,
                                            is_reversed ? reversed_depth : DepthForm{});
                               }});
    };
    add("camera amid the depth range", -25, 25, false);
    add("camera amid the reversed depth range", -25, 25, true);
    add("most of the depth range behind the camera", -900, 30, false);

    Scene scene = shadowed_courtyard();
    scene.fog.sky_affect = 0.7F;
    for (const brume_method method : {BRUME_METHOD_FROXEL, BRUME_METHOD_MARCH}) {
        Shot shot = open_shot(method);
        // High enough that the camera's plane is clear of the ground.
        set(shot.frame.camera.view_from_world, look_at({1, 5, 4}, {0, 2, -5}));
        use_lens(shot, orthographic(9, 6, 0.1, 100));
        shot.view.march_scale = 1;
        EXPECT_LT(difference_from_model(render(scene, shot), scene, shot), 0.1) << method;
        expect_one_picture(scene, shot, conventions);
    }
}

TEST_F(Conventions, ASmallDeviceAndOtherTuningDrawTheSamePicture) {
    const Scene scene = shadowed_courtyard();
    Shot shot = courtyard_shot();
    shot.view.grid_rows = 12;
    const Picture expected = render(scene, shot);
    spy().is_small_device = true;
    brume_context_desc desc = context_desc();
    desc.tuning = BRUME_TUNING_PREFETCH_CODE;
    must(brume_create_context(&desc, &shot.context, &last_error()));
    EXPECT_LT(difference(render(scene, shot), expected), same);
    brume_destroy_context(shot.context);
}

TEST_F(Conventions, AnOffAxisViewEqualsACrop) {
    const Scene scene = shadowed_courtyard();
    for (const auto& [method, unit] :
         {std::pair(BRUME_METHOD_FROXEL, 12U), {BRUME_METHOD_REFERENCE, 3U}}) {
        // The lower right quarter of the whole is its own camera's picture.
        const glm::uvec2 size = glm::uvec2(3, 2) * unit;
        const Shot whole = courtyard_shot(method, 2U * size);
        Shot quarter = open_shot(method, size);
        const double top = 0.1 * std::tan(glm::radians(30.0));
        use_lens(quarter, upside_down(glm::frustumRH_ZO(0.0, 1.5 * top, -top, 0.0, 0.1, 100.0)));
        EXPECT_LT(difference(render(scene, quarter), render(scene, whole).part(size, size)), same)
            << method;
    }
}

TEST_F(Conventions, AViewportChangesEachFrameAndTouchesNothingOutsideIt) {
    const Scene scene = courtyard();
    for (const brume_method method : {BRUME_METHOD_FROXEL, BRUME_METHOD_MARCH}) {
        Shot shot = open_shot(method, {80, 60});
        shot.background = {7, 7, 7, 7};
        Rig rig(shot);
        for (const VkRect2D rect : {VkRect2D{{41, 3}, {39, 26}}, VkRect2D{{0, 55}, {5, 5}},
                                    VkRect2D{{2, 30}, {78, 29}}, VkRect2D{{3, 1}, {9, 28}}}) {
            const glm::uvec2 corner(rect.offset.x, rect.offset.y);
            const glm::uvec2 size(rect.extent.width, rect.extent.height);
            const Shot alone = courtyard_shot(method, size);
            Picture expected = rig.picture();
            const Picture inside = render(scene, alone);
            for (unsigned i = 0; i < inside.pixels.size(); ++i) {
                expected.pixels[(corner.y + i / size.x) * 80 + corner.x + i % size.x] =
                    inside.pixels[i];
            }
            rig.shot.frame.viewport = rect;
            use_lens(rig.shot, lens_of(alone));
            rig.run(scene);
            EXPECT_LT(difference(rig.picture(), expected), 1e-4) << method << ' ' << size.x;
        }
    }
}

TEST_F(Conventions, EveryTargetFormatHoldsTheFogImageBlendedAndKeepsAlpha) {
    const Scene scene = courtyard();
    const glm::vec4 background(0.5, 0.25, 2, 0.375);
    for (const brume_method method : all_methods) {
        Shot shot = courtyard_shot(method, {9, 6});
        const Picture fog = render(scene, shot);
        shot.view.target_format = VK_FORMAT_R16G16B16A16_SFLOAT;
        EXPECT_LT(difference(render(scene, shot), fog), 0.001) << method;

        shot.view.output = BRUME_OUTPUT_COMPOSITE;
        shot.background = background;
        // The last has five bits of blue, and Vulkan lets a store round either way.
        for (const auto& [format, tolerance] : {std::pair(VK_FORMAT_R32G32B32A32_SFLOAT, 1e-5),
                                                {VK_FORMAT_R16G16B16A16_SFLOAT, 0.001},
                                                {VK_FORMAT_B10G11R11_UFLOAT_PACK32, 0.02}}) {
            Picture expected = fog;
            for (glm::vec4& pixel : expected.pixels) {
                pixel += background * pixel.a;
                pixel.a = format == VK_FORMAT_B10G11R11_UFLOAT_PACK32 ? 1 : background.a;
            }
            shot.view.target_format = format;
            EXPECT_LT(difference(render(scene, shot), expected), tolerance)
                << "method " << method << ", format " << format;
        }
    }
}

TEST_F(Conventions, SeveralViewsOfAFrameEqualEachAlone) {
    const Scene scene = shadowed_courtyard();
    Scene unshadowed = courtyard();
    Shot other_eye = open_shot();
    set(other_eye.frame.camera.view_from_world, look_at({-3, 3, 1}, {2, 1, -6}));
    draw_depth(other_eye);
    const Rig rigs[] = {Rig(courtyard_shot()), Rig(other_eye),
                        Rig(courtyard_shot(BRUME_METHOD_MARCH, {40, 30}))};
    const Scene* scenes[] = {&scene, &scene, &unshadowed};
    brume_begin_frame(context());
    device().run([&](VkCommandBuffer commands) {
        for (int i = 0; i < 3; ++i) {
            const brume_scene described = scenes[i]->describe();
            must(brume_set_scene(context(), &described, &last_error()));
            rigs[i].record(commands);
        }
    });
    for (int i = 0; i < 3; ++i) {
        EXPECT_EQ(difference(rigs[i].picture(), render(*scenes[i], rigs[i].shot)), 0) << i;
    }
}

TEST_F(Conventions, ViewsThatShareTheirBarriersEqualEachAlone) {
    const Scene scene = shadowed_courtyard();
    const brume_scene described = scene.describe();
    const Rig rigs[] = {Rig(courtyard_shot()), Rig(courtyard_shot(BRUME_METHOD_MARCH, {40, 30}))};
    brume_view* views[] = {rigs[0].view(), rigs[1].view(), rigs[0].view()};
    const brume_frame frames[] = {rigs[0].shot.frame, rigs[1].shot.frame, rigs[0].shot.frame};
    brume_begin_frame(context());
    must(brume_set_scene(context(), &described, &last_error()));
    device().run([&](VkCommandBuffer commands) {
        EXPECT_EQ(brume_record_views(views, frames, 3, commands, nullptr),
                  BRUME_ERROR_INVALID_ARGUMENT);
        must(brume_record_views(views, frames, 2, commands, &last_error()));
    });
    for (const Rig& rig : rigs) {
        EXPECT_EQ(difference(rig.picture(), render(scene, rig.shot)), 0);
    }
}

} // namespace
} // namespace brume::fog_test

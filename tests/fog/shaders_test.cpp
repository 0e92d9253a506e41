// Where a host's shader code meets brume: the lookup include, and packs.
#include "fog/host/courtyard.hpp"
#include "fog/host/packs.hpp"

#include <cmath>

namespace brume::fog_test {
namespace {

using Lookup = FogTest;
using Packs = FogTest;

constexpr std::uint32_t glsl_surface[] = {
#include "surface.frag.spv.inc"
};
constexpr std::uint32_t hlsl_surface[] = {
#include "surface.hlsl.spv.inc"
};
constexpr std::array<gpu::Spirv, 2> languages = {glsl_surface, hlsl_surface};

// The modes of those shaders.
enum Helper : std::uint8_t { no_helper, alpha, premultiplied, additive, on_sky };

// A surface `distance_m` along every pixel's ray.
Draw surface_at(const Rig& rig, double distance_m, gpu::Spirv shader) {
    Draw surface{.fragment_shader = shader, .lookup_set = brume_get_lookup_set(rig.view())};
    const glm::uvec2 size = rig.shot.image_size;
    for (unsigned i = 0; i < size.x * size.y; ++i) {
        const Ray ray = ray_through(rig.shot, {i % size.x, i / size.x});
        surface.inputs.emplace_back(ray.origin + ray.direction * distance_m, 1);
    }
    return surface;
}

Picture look_up(const Rig& rig, double distance_m, gpu::Spirv shader = glsl_surface) {
    const Image image = make_target(VK_FORMAT_R32G32B32A32_SFLOAT, rig.shot.image_size, {});
    draw(*image, surface_at(rig, distance_m, shader));
    return download(*image);
}

Scene cut_off(Scene scene, double distance_m) {
    scene.fog.max_distance = static_cast<float>(distance_m);
    return scene;
}

TEST_F(Lookup, WithNoDepthAndNoTargetItEqualsTheModelCutOffThere) {
    const Scene scene = courtyard();
    Rig rig(open_shot(BRUME_METHOD_FROXEL, {108, 72}));
    rig.shot.frame.depth.view = VK_NULL_HANDLE;
    rig.shot.frame.target = VK_NULL_HANDLE;
    rig.run(scene);
    for (const double distance_m : {2.0, 5.0, 10.0}) {
        const Picture glsl = look_up(rig, distance_m);
        EXPECT_LT(difference_from_model(glsl, cut_off(scene, distance_m), rig.shot), 0.015)
            << distance_m;
        EXPECT_LT(difference(look_up(rig, distance_m, hlsl_surface), glsl), 1e-4) << distance_m;
    }
    EXPECT_LT(difference_from_model(look_up(rig, 500), scene, rig.shot), 0.015);
}

TEST_F(Lookup, ItHoldsInFrontOfSurfacesWhateverTheMethod) {
    const Scene scene = courtyard();
    for (const brume_method method : all_methods) {
        Shot shot = courtyard_shot(method, {36, 24});
        shot.view.lookup = VK_TRUE;
        shot.frame.row_count = 1; // Of reference's own picture, which is not needed.
        const Rig rig(shot);
        rig.run(scene);
        EXPECT_LT(difference_from_model(look_up(rig, 2.5), cut_off(scene, 2.5), shot), 0.015)
            << method;
    }
}

TEST_F(Lookup, ItIncludesLampCoresWithTheirShadows) {
    Scene scene = courtyard();
    scene.lights = {scene.lights[the_point]};
    scene.lights[0].radius = 0.03F;
    set(scene.lights[0].position, {-1.4, 2.3, -2.6}); // By the screen's top edge.
    Shot shot = open_shot(BRUME_METHOD_FROXEL, {45, 30});
    set(shot.frame.camera.view_from_world, look_at({-1.4, 2.3, 3}, {-1.4, 2.3, -2.6}));
    set(shot.frame.camera.clip_from_view, perspective(12, 1.5, 0.1, 100));
    shot.view.grid_rows = 4; // The grid alone would lose the lamp between its columns.
    shot.context = lean_context();
    scene.volumes.clear();
    const Picture unshadowed = model_picture(cut_off(scene, 8), shot, 3);
    draw_shadows(scene, 0);
    const Picture expected = model_picture(cut_off(scene, 8), shot, 3);
    const Rig rig(shot);
    rig.run(scene);
    for (const gpu::Spirv shader : languages) {
        Draw surface = surface_at(rig, 8, shader);
        surface.context = lean_context();
        draw(*rig.target, surface);
        const Picture picture = rig.picture().part({0, 0}, expected.size, 3);
        // At the lamp, and just beside it in the screen's shadow.
        EXPECT_NEAR(picture.at(7, 5).r, expected.at(7, 5).r, 0.05 * expected.at(7, 5).r);
        EXPECT_LT(expected.at(9, 5).r, 0.4 * unshadowed.at(9, 5).r);
        EXPECT_LT(picture.at(9, 5).r, 0.6 * unshadowed.at(9, 5).r);
    }
}

TEST_F(Lookup, ItIsClearWhenNothingHoldsFog) {
    const Rig rig(open_shot(BRUME_METHOD_FROXEL, {9, 6}));
    rig.run({});
    EXPECT_EQ(look_up(rig, 5).center(), glm::vec4(0, 0, 0, 1));
    brume_begin_frame(context());
    EXPECT_EQ(brume_get_lookup_set(rig.view()), VK_NULL_HANDLE);
}

TEST_F(Lookup, TheSkyTakesOnlyItsShare) {
    Scene scene = courtyard();
    for (const float share : {0.0F, 0.25F}) {
        scene.fog.sky_affect = share;
        const Rig rig(open_shot());
        rig.run(scene);
        const Picture expected = rig.picture();
        Draw sky = surface_at(rig, 1, glsl_surface);
        sky.mode = on_sky;
        draw(*rig.target, sky);
        EXPECT_LT(difference(rig.picture(), expected), same) << share;
    }
}

// Against a glowing fog, which makes the right answer a closed form.
TEST_F(Lookup, TheHelpersBlendASurfaceIntoTheFog) {
    Scene scene;
    scene.fog.density = 0.1F;
    scene.fog.max_distance = 12;
    set(scene.fog.emission, dvec3(0.5));
    Shot shot = open_shot(BRUME_METHOD_FROXEL, {9, 6});
    shot.view.output = BRUME_OUTPUT_COMPOSITE;
    shot.background = {2, 2, 2, 1};
    const auto fogged = [](float color, float distance_m) {
        return std::lerp(0.5F, color, std::exp(-0.1F * distance_m));
    };
    const float behind = fogged(2, 8);
    const float covered = fogged(std::lerp(behind, 3.0F, 0.25F), 4);

    for (const gpu::Spirv shader : languages) {
        const auto blend = [&](Helper helper, glm::vec4 color, VkBlendFactor source_factor,
                               VkBlendFactor target_factor) {
            const Rig rig(shot);
            rig.run(scene);
            Draw surface = surface_at(rig, 4, shader);
            surface.mode = helper;
            surface.color = color;
            surface.source_factor = source_factor;
            surface.target_factor = target_factor;
            draw(*rig.target, surface);
            return rig.picture();
        };
        constexpr VkBlendFactor one = VK_BLEND_FACTOR_ONE;
        constexpr VkBlendFactor rest = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
        EXPECT_NEAR(blend(alpha, {3, 3, 3, 0.25}, VK_BLEND_FACTOR_SRC_ALPHA, rest).center().r,
                    covered, 0.005);
        EXPECT_NEAR(blend(premultiplied, {0.75, 0.75, 0.75, 0.25}, one, rest).center().r, covered,
                    0.005);
        EXPECT_NEAR(blend(additive, {3, 3, 3, 0}, one, one).center().r, fogged(behind + 3, 4),
                    0.005);
        EXPECT_EQ(difference(blend(additive, {0, 0, 0, 0}, one, one), render(scene, shot)), 0)
            << "a black additive quad changes nothing";
    }
}

// Only what lies on the positive side of the plane for `light` is lit.
constexpr const char* half_space_visibility = R"(
layout(set = 2, binding = 0) readonly buffer Planes { vec4 planes[]; };
float visibility(uint light, vec3 position) {
    return dot(planes[light], vec4(position, 1.0)) > 0.0 ? 1.0 : 0.0;
})";

TEST_F(Packs, TheHostsVisibilityShadowsSunsAndLampsAndUniformsReachTheShader) {
    const std::uint32_t offset = 256;
    std::vector rows(2 * offset / sizeof(glm::vec4), glm::vec4(0));
    rows[rows.size() / 2] = {0, 0, 1, 3};
    rows[rows.size() / 2 + 1] = {0, 0, -1, -3};
    const BufferSet planes(rows, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC);
    const Compiled compiled = compile(glow_shader, half_space_visibility);
    brume_pack* pack = load(context(), compiled, planes.layout.get());

    // The model has no visibility(), so there the fog ends at the plane, or starts at it.
    Scene scene;
    scene.fog.density = 0.1F;
    scene.fog.extinction_scale = 0;
    scene.fog.max_distance = 8;
    Shot shot = open_shot(BRUME_METHOD_FROXEL, {9, 5});
    set(shot.frame.camera.view_from_world, look_at({0, 0, 1}, {0, 0, -1}));
    set(shot.frame.camera.clip_from_view, perspective(5, 1.8, 0.1, 100));
    scene.lights = {sun({1, -1, 0}, 2)};
    const float from_sun = model_picture(cut_off(scene, 4), shot).center().r;
    scene.lights = {point_lamp({1.5, 0, -4}, 10)};
    scene.fog.start_distance = 4;
    const float from_lamp = model_picture(scene, shot).center().r;

    scene.fog.start_distance = 0;
    scene.lights.insert(scene.lights.begin(), sun({1, -1, 0}, 2));
    for (std::uint32_t i = 0; i < 2; ++i) {
        scene.lights[i].host_visibility = VK_TRUE;
        scene.lights[i].visibility_id = i;
    }
    scene.rest.pack = pack;
    const brume_scene without_set = scene.describe();
    EXPECT_EQ(brume_set_scene(context(), &without_set, &last_error()),
              BRUME_ERROR_INVALID_ARGUMENT);
    EXPECT_STREQ(last_error().field, "visibility_set");
    scene.rest.visibility_set = planes.set;
    scene.rest.visibility_offsets = &offset;
    scene.rest.visibility_offset_count = 1;

    const double thickness = 0.25;
    const std::array<double, 3> glow = {0, 0.5, 0};
    const brume_uniform_value uniform{"thickness", &thickness, 1};
    const brume_uniform_value global{"glow", glow.data(), 3};
    for (const brume_method method : all_methods) {
        shot.view.method = method;
        shot.view.march_steps = 128;
        scene.volumes.clear();
        const glm::vec4 lit = render(scene, shot).center();
        // One of march's rays has few samples for a lamp, and this one crosses a shadow's edge.
        const double tolerance = method == BRUME_METHOD_MARCH ? 0.1 : 0.02;
        EXPECT_NEAR(lit.r, from_sun + from_lamp, tolerance * lit.r) << method;

        scene.volumes = {hard_box({0, 0, -2}, dvec3(4), 0)};
        scene.volumes[0].shader = 0;
        scene.volumes[0].uniforms = &uniform;
        scene.volumes[0].uniform_count = 1;
        scene.rest.globals = &global;
        scene.rest.global_count = 1;
        EXPECT_NEAR(render(scene, shot).center().g - lit.g, 4 * thickness * glow[1], tolerance / 2)
            << method;
    }
    const brume_scene none = brume_default_scene();
    must(brume_set_scene(context(), &none, &last_error()));
    brume_destroy_pack(pack);
}

} // namespace
} // namespace brume::fog_test

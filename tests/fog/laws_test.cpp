// Closed forms, and properties that hold for any scene.
#include "fog/host/courtyard.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <random>

namespace brume::fog_test {
namespace {

using Laws = FogTest;
using Properties = FogTest;

constexpr double pi = std::numbers::pi;
constexpr glm::uvec2 tiny(9, 5);

// Its middle pixel looks from the origin along -Z.
Shot axis_shot(brume_method method) {
    Shot shot = open_shot(method, tiny);
    set(shot.frame.camera.view_from_world, dmat4(1));
    shot.view.march_scale = 1;
    return shot;
}

// With a long lens, so that the grid's columns lie close to that pixel's ray.
void expect_on_axis(const Scene& scene, double light, double transmittance, double tolerance) {
    for (const brume_method method : all_methods) {
        Shot shot = axis_shot(method);
        set(shot.frame.camera.clip_from_view, perspective(1, 1.8, 0.1, 100));
        const glm::vec4 fog = render(scene, shot).center();
        EXPECT_NEAR(fog.r, light, tolerance * light + 1e-7) << "method " << method;
        EXPECT_NEAR(fog.a, transmittance, tolerance * transmittance + 2e-4) << "method " << method;
    }
}

Scene glowing_fog(float density, float max_distance) {
    Scene scene;
    scene.fog.density = density;
    scene.fog.max_distance = max_distance;
    set(scene.fog.emission, dvec3(1));
    return scene;
}

TEST_F(Laws, UniformGlowMatchesClosedFormFromHazeToSmoke) {
    for (const float density : {0.0002F, 0.1F, 50.0F}) {
        for (const float distance : {0.5F, 10.0F, 2000.0F}) {
            SCOPED_TRACE(testing::Message() << density << "/m over " << distance << " m");
            expect_on_axis(glowing_fog(density, distance), -std::expm1(-density * distance),
                           std::exp(-density * distance), 0.005);
        }
    }
}

TEST_F(Laws, StartDistanceExtinctionScaleAndSkyAffectMatchClosedForm) {
    Scene scene = glowing_fog(0.2F, 10);
    scene.fog.start_distance = 4;
    scene.fog.extinction_scale = 0.25F;
    scene.fog.sky_affect = 0.5F;
    const double transmittance = std::exp(-0.2 * 0.25 * 6);
    expect_on_axis(scene, 0.5 * (1 - transmittance) / 0.25, 0.5 + 0.5 * transmittance, 0.005);
    scene.fog.start_distance = 11;
    expect_on_axis(scene, 0, 1, 0);
}

TEST_F(Laws, HeightFogMatchesClosedFormUpwardsAndDownwards) {
    Scene scene = glowing_fog(0.1F, 30);
    scene.fog.height_falloff = 0.25F;
    set(scene.fog.up, {0, 0, -1});
    scene.fog.height_base = 5;
    double transmittance = std::exp(-0.1 * (5 - std::expm1(-0.25 * 25) / 0.25));
    expect_on_axis(scene, 1 - transmittance, transmittance, 0.005);

    set(scene.fog.up, {0, 0, 1});
    scene.fog.height_base = -20;
    transmittance = std::exp(-0.1 * (10 - std::expm1(-0.25 * 20) / 0.25));
    expect_on_axis(scene, 1 - transmittance, transmittance, 0.005);
}

TEST_F(Laws, SunlightFollowsThePhaseFunction) {
    for (const double g : {-0.9, 0.0, 0.6, 0.9}) {
        for (const double cosine : {-0.99, 0.0, 0.8, 1.0}) {
            SCOPED_TRACE(testing::Message() << "g " << g << ", cosine " << cosine);
            Scene scene;
            scene.fog.density = 0.02F;
            scene.fog.anisotropy = static_cast<float>(g);
            set(scene.fog.albedo, dvec3(0.5));
            scene.lights = {sun({0, std::sqrt(1 - cosine * cosine), cosine}, 3)};
            const double phase = (1 - g * g) / (4 * pi * std::pow(1 + g * g - 2 * g * cosine, 1.5));
            const double transmittance = std::exp(-0.02 * 64);
            expect_on_axis(scene, 3 * 0.5 * phase * (1 - transmittance), transmittance, 0.01);
        }
    }
}

TEST_F(Laws, ALampInClearAirMatchesTheAirlightIntegral) {
    for (const double miss_m : {0.3, 2.0, 15.0}) {
        SCOPED_TRACE(miss_m);
        Scene scene;
        scene.fog.density = 0.01F;
        scene.fog.extinction_scale = 0;
        scene.fog.anisotropy = 0;
        scene.fog.max_distance = 20;
        scene.lights = {point_lamp({miss_m, 0, -6}, 50)};
        scene.lights[0].range = 1000;
        const double angle = std::atan(14 / miss_m) + std::atan(6 / miss_m);
        expect_on_axis(scene, 50 * 0.01 * angle / (4 * pi * miss_m), 1, 0.02);
    }
}

TEST_F(Laws, EachShapeDimsByItsChord) {
    // The ray passes 1 m beside the middle of a volume that is 4 m each way, and 1 m below it.
    for (const auto& [shape, chord_m] : {std::pair(BRUME_SHAPE_BOX, 4.0),
                                         {BRUME_SHAPE_ELLIPSOID, 2 * std::sqrt(2.0)},
                                         {BRUME_SHAPE_CYLINDER, 2 * std::sqrt(3.0)},
                                         {BRUME_SHAPE_CONE, 2 * std::sqrt(1.25)},
                                         {BRUME_SHAPE_WORLD, 12.0}}) {
        SCOPED_TRACE(shape);
        Scene scene = glowing_fog(0, 12);
        scene.volumes = {hard_box({1, 1, -5}, dvec3(4), 0.1F)};
        scene.volumes[0].shape = shape;
        set(scene.volumes[0].emission, dvec3(1));
        expect_on_axis(scene, -std::expm1(-0.1 * chord_m), std::exp(-0.1 * chord_m), 0.02);
    }
}

TEST_F(Laws, ASheetThinnerThanASliceIsNotMissed) {
    Scene scene = glowing_fog(0, 64);
    scene.volumes = {hard_box({0, 0, -37.3}, {50, 50, 0.02}, 50)};
    set(scene.volumes[0].emission, dvec3(1));
    expect_on_axis(scene, 1 - std::exp(-1), std::exp(-1), 0.01);
}

TEST_F(Laws, ANegativeVolumeClearsNoMoreThanIsThere) {
    Scene scene;
    scene.fog.density = 0.1F;
    scene.fog.max_distance = 10;
    set(scene.fog.ambient, dvec3(1));
    scene.volumes = {hard_box({0, 0, -4.2}, dvec3(3), -5)};
    expect_on_axis(scene, 1 - std::exp(-0.7), std::exp(-0.7), 0.01);
}

TEST_F(Laws, GodotsRulesCapTheLightOfVolumesAndRemoveAllOfItOrNone) {
    Scene scene;
    scene.fog.godot_rules = VK_TRUE;
    scene.fog.max_distance = 12;
    set(scene.fog.ambient, dvec3(1));
    const auto box = [](float density) { return hard_box({0, 0, -6}, dvec3(4), density); };
    scene.volumes = {box(8)};
    expect_on_axis(scene, 1.0 / 8, 0, 0.01);
    scene.volumes = {box(1), box(1)};
    expect_on_axis(scene, -std::expm1(-8) / 2, std::exp(-8), 0.02);
    scene.volumes = {box(1)};
    set(scene.volumes[0].albedo, dvec3(0));
    set(scene.volumes[0].emission, dvec3(10));
    expect_on_axis(scene, -4 * std::expm1(-4), std::exp(-4), 0.01);

    scene.fog.density = 0.1F;
    scene.volumes = {hard_box({}, dvec3(100), -0.05F)};
    expect_on_axis(scene, -2 * std::expm1(-0.6), std::exp(-0.6), 0.01);
    scene.volumes[0].density = -0.2F;
    set(scene.fog.emission, dvec3(1));
    expect_on_axis(scene, 0, 1, 0.001);
}

TEST_F(Laws, ADensityTextureScalesTheDensity) {
    Scene scene = glowing_fog(0, 10);
    const Image texture = upload(
        {.format = VK_FORMAT_R16_SFLOAT, .extent = {1, 1, 2}, .view_type = VK_IMAGE_VIEW_TYPE_3D},
        {glm::vec4(0.25), glm::vec4(1)});
    scene.volumes = {hard_box({0, 0, -5}, {90, 90, 4}, 0.4F)};
    scene.volumes[0].density_texture = {.view = texture->view(),
                                        .view_type = VK_IMAGE_VIEW_TYPE_3D};
    EXPECT_NEAR(render(scene, axis_shot(BRUME_METHOD_MARCH)).center().a, std::exp(-1), 0.01);
}

TEST_F(Laws, InspectionShowsTheExtinctionAtADistance) {
    Scene scene = glowing_fog(0.1F, 10);
    scene.volumes = {hard_box({0, 0, -5}, dvec3(2), 0.4F)};
    Shot shot = axis_shot(BRUME_METHOD_FROXEL);
    shot.frame.inspect = BRUME_INSPECT_DENSITY;
    for (const auto& [distance, density] : {std::pair(2.0F, 0.1F), {5.0F, 0.5F}, {11.0F, 0.0F}}) {
        shot.frame.inspect_distance = distance;
        EXPECT_NEAR(render(scene, shot).center().r, density, 0.002) << distance;
    }
}

// The standard fixes the engine's numbers but not its distributions'.
class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}

    std::size_t below(std::size_t count) { return engine_() % count; }
    float between(double low, double high) {
        return static_cast<float>(std::lerp(low, high, static_cast<double>(engine_()) / 0x1p32));
    }
    dvec3 between(const dvec3& low, const dvec3& high) {
        return {between(low.x, high.x), between(low.y, high.y), between(low.z, high.z)};
    }
    dvec3 color() { return between(dvec3(0.2), dvec3(1)); }
    dvec3 direction() { return between(dvec3(-1), dvec3(1)); }
    dvec3 place() { return between({-5, 0.5, -12}, {5, 5, -1}); }

private:
    std::mt19937 engine_;
};

Scene random_scene(Dice& dice) {
    Scene scene;
    scene.fog.density = dice.between(0.005, 0.1);
    scene.fog.anisotropy = dice.between(-0.5, 0.7);
    scene.fog.height_base = dice.between(-1, 3);
    scene.fog.height_falloff = dice.between(0, 0.3);
    scene.fog.start_distance = dice.between(0, 1);
    scene.fog.max_distance = dice.between(12, 40);
    set(scene.fog.albedo, dice.color());
    set(scene.fog.ambient, 0.2 * dice.color());
    for (std::size_t count = 2 + dice.below(3); count > 0; --count) {
        brume_light& light = scene.lights.emplace_back(brume_default_light());
        light.type = static_cast<brume_light_type>(dice.below(3));
        light.intensity = dice.between(1, light.type == BRUME_LIGHT_DIRECTIONAL ? 3 : 20);
        light.range = dice.between(3, 12);
        light.radius = dice.between(0.1, 0.5);
        light.outer_angle = dice.between(0.4, 1.4);
        set(light.position, dice.place());
        set(light.direction, dice.direction());
        set(light.color, dice.color());
    }
    for (std::size_t count = 2 + dice.below(3); count > 0; --count) {
        brume_volume& volume = scene.volumes.emplace_back(brume_default_volume());
        volume.shape = static_cast<brume_shape>(dice.below(BRUME_SHAPE_WORLD));
        volume.density = dice.between(-0.1, 0.4);
        volume.edge_fade = dice.between(0, 1);
        volume.height_falloff = dice.between(0, 0.5);
        const dmat4 placed = translation(dice.place());
        const double degrees = dice.between(0, 360);
        set(volume.world_from_local, placed * rotation(degrees, dice.direction()));
        set(volume.size, dice.between(dvec3(3), dvec3(8)));
        set(volume.albedo, dice.color());
    }
    return scene;
}

// Each seed takes the next method, at a size that suits it.
void for_random_scenes(const std::function<void(Scene&, Shot&, Dice&)>& check) {
    for (unsigned seed = 0; seed < 9; ++seed) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        Dice dice(seed);
        Scene scene = random_scene(dice);
        const brume_method method = all_methods[seed % all_methods.size()];
        Shot shot =
            courtyard_shot(method, method == BRUME_METHOD_REFERENCE ? tiny : glm::uvec2(30, 20));
        check(scene, shot, dice);
    }
}

TEST_F(Properties, TheOrderOfLightsAndVolumesDoesNotMatter) {
    for_random_scenes([](Scene& scene, Shot& shot, Dice&) {
        const Picture before = render(scene, shot);
        std::ranges::reverse(scene.lights);
        std::ranges::rotate(scene.volumes, scene.volumes.begin() + 1);
        EXPECT_LT(difference(render(scene, shot), before), 0.001);
    });
}

TEST_F(Properties, TransmittanceStaysWithinZeroAndOneAndNeverRisesWithDepth) {
    for_random_scenes([](Scene& scene, Shot& shot, Dice&) {
        const glm::uvec2 size = shot.image_size;
        std::vector before(std::size_t{size.x} * size.y, glm::vec4(1));
        for (const double wall_m : {0.5, 2.0, 4.0, 7.0, 11.0, 50.0}) {
            const glm::dvec4 clip =
                matrix_of(shot.frame.camera.clip_from_view) * glm::dvec4(0, 0, -wall_m, 1);
            shot.depth =
                upload({VK_FORMAT_D32_SFLOAT, {size.x, size.y, 1}},
                       std::vector(before.size(), glm::vec4(static_cast<float>(clip.z / clip.w))));
            shot.frame.depth.view = shot.depth->view();
            const Picture picture = render(scene, shot);
            // March's steps move with the wall, and with them its noise.
            const float slack = shot.view.method == BRUME_METHOD_MARCH ? 0.01F : 0.001F;
            for (std::size_t i = 0; i < before.size(); ++i) {
                ASSERT_GE(picture.pixels[i].a, 0);
                ASSERT_LE(picture.pixels[i].a, std::min(before[i].a + slack, 1.000001F)) << wall_m;
            }
            before = picture.pixels;
        }
    });
}

TEST_F(Properties, LightIsLinearInIntensity) {
    for_random_scenes([](Scene& scene, Shot& shot, Dice& dice) {
        shot.view.refine = VK_FALSE; // It adds rays by how the picture looks, and so by its light.
        const Picture before = render(scene, shot);
        const float gain = std::exp2(dice.between(-4, 8));
        set(scene.fog.ambient, vector_of(scene.fog.ambient) * double{gain});
        for (brume_light& light : scene.lights) {
            light.intensity *= gain;
        }
        EXPECT_LT(difference(render(scene, shot), before.scaled({gain, gain, gain, 1})), 0.003);
    });
}

TEST_F(Properties, MovingTheWholeSceneChangesNothing) {
    for_random_scenes([](Scene& scene, Shot& shot, Dice& dice) {
        const Picture before = render(scene, shot);
        const dmat4 shift = translation(2000.0 * dice.direction());
        const double degrees = dice.between(0, 360);
        move_world(scene, shot, shift * rotation(degrees, dice.direction()));
        EXPECT_LT(difference(render(scene, shot), before), 0.003);
    });
}

TEST_F(Properties, WhiteFogInWhiteLightIsInvisible) {
    for_random_scenes([](Scene& scene, Shot& shot, Dice&) {
        scene.lights.clear();
        set(scene.fog.ambient, dvec3(1));
        set(scene.fog.albedo, dvec3(1));
        for (brume_volume& volume : scene.volumes) {
            set(volume.albedo, dvec3(1));
            volume.density *= 10;
        }
        shot.view.output = BRUME_OUTPUT_COMPOSITE;
        shot.background = glm::vec4(1);
        for (const brume_bool refine : {VK_FALSE, VK_TRUE}) {
            shot.view.refine = refine;
            // The added rays keep the square root of their light in nine bits.
            const bool is_rounded = refine == VK_TRUE && shot.view.method == BRUME_METHOD_FROXEL;
            for (const glm::vec4& pixel : render(scene, shot).pixels) {
                ASSERT_NEAR(pixel.g, 1, is_rounded ? 0.002 + 1.0 / 256 : 0.002);
            }
        }
    });
}

double share_within(const Picture& picture, const Picture& expected, float tolerance) {
    double count = 0;
    for (std::size_t i = 0; i < expected.pixels.size(); ++i) {
        const glm::vec4 error = glm::abs(picture.pixels[i] - expected.pixels[i]);
        count += glm::all(glm::lessThanEqual(error, tolerance * expected.pixels[i])) ? 1 : 0;
    }
    return count / static_cast<double>(expected.pixels.size());
}

TEST_F(Properties, TheQuickMethodsAgreeWithReference) {
    // Reference draws every seventh pixel each way: the same rays, in a seventh of the size.
    const glm::uvec2 size(15, 10);
    const Shot sparse = courtyard_shot(BRUME_METHOD_REFERENCE, size);
    const Shot froxel = courtyard_shot(BRUME_METHOD_FROXEL, 7U * size);
    const Shot march = courtyard_shot(BRUME_METHOD_MARCH, 7U * size);
    for (unsigned seed = 100; seed < 108; ++seed) {
        Dice dice(seed);
        const Scene scene = random_scene(dice);
        const Picture expected = render(scene, sparse);
        for (const auto& [shot, tolerance] : {std::pair(froxel, 0.03F), {march, 0.08F}}) {
            const Picture picture = render(scene, shot).part({3, 3}, size, 7);
            // The rest lie on volumes' outlines, which are blurred over a cell or a ray.
            EXPECT_GT(share_within(picture, expected, tolerance), 0.9) << seed;
            EXPECT_LT(difference(picture, expected), 0.15) << seed;
        }
    }
}

std::vector<float*> numbers_of(Scene& scene, Shot& shot) {
    brume_fog& fog = scene.fog;
    std::vector<float*> numbers = {
        &fog.density,     &fog.albedo[0],      &fog.emission[1],      &fog.anisotropy,
        &fog.height_base, &fog.height_falloff, &fog.ambient[2],       &fog.start_distance,
        &fog.up[1],       &fog.max_distance,   &fog.extinction_scale, &shot.frame.pre_exposure};
    for (brume_light& light : scene.lights) {
        numbers.insert(numbers.end(), {&light.position[0], &light.direction[1], &light.color[0],
                                       &light.intensity, &light.range, &light.radius, &light.decay,
                                       &light.outer_angle, &light.cone_falloff});
    }
    for (brume_volume& volume : scene.volumes) {
        numbers.insert(numbers.end(),
                       {&volume.world_from_local[0], &volume.world_from_local[13], &volume.size[2],
                        &volume.density, &volume.albedo[1], &volume.emission[0],
                        &volume.height_falloff, &volume.edge_fade});
    }
    return numbers;
}

TEST_F(Properties, ExtremeValuesThatAreAcceptedGiveFinitePixels) {
    constexpr std::array extremes = {0.0F,  1e-44F, 1e-30F, 1e-7F, 0.99F,   -0.99F,
                                     99.0F, -99.0F, 1e6F,   1e12F, -1e-30F, -1e12F};
    for (unsigned seed = 0; seed < 90; ++seed) {
        Dice dice(seed);
        Scene scene = random_scene(dice);
        set(scene.lights[0].position, courtyard_eye);
        Shot shot = courtyard_shot(all_methods[seed % 9 == 8 ? 2 : seed % 2], {9, 6});
        if (seed % 4 < 2) {
            shot.view.target_format = VK_FORMAT_R16G16B16A16_SFLOAT;
        }
        const std::vector<float*> numbers = numbers_of(scene, shot);
        for (int change = 0; change < 30; ++change) {
            float& number = *numbers[dice.below(numbers.size())];
            const float before = std::exchange(number, extremes[dice.below(extremes.size())]);
            const brume_scene described = scene.describe();
            if (brume_set_scene(context(), &described, nullptr) != BRUME_SUCCESS ||
                shot.frame.pre_exposure <= 0) {
                number = before;
            }
        }
        for (const glm::vec4& pixel : render(scene, shot).pixels) {
            const bool is_sound = std::isfinite(pixel.r) && std::isfinite(pixel.g) &&
                                  std::isfinite(pixel.b) && pixel.a <= 1.001F &&
                                  glm::all(glm::greaterThanEqual(pixel, glm::vec4(0)));
            if (!is_sound) {
                ADD_FAILURE() << "seed " << seed << " gives " << pixel.r << ' ' << pixel.g << ' '
                              << pixel.b << ' ' << pixel.a;
                break;
            }
        }
    }
}

} // namespace
} // namespace brume::fog_test

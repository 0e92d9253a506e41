// The fog as a 3D texture, the view's own or the host's.
#include "fog/host/courtyard.hpp"

#include <glm/exponential.hpp>
#include <glm/trigonometric.hpp>

#include <cmath>

namespace brume::fog_test {
namespace {

using LookupTexture = FogTest;

constexpr std::uint32_t glsl_particle[] = {
#include "particle.frag.spv.inc"
};
constexpr std::uint32_t hlsl_particle[] = {
#include "particle.hlsl.spv.inc"
};

struct Particles {
    double distance_m = 0; // Along each pixel's ray, but no farther than just before its surface.
    gpu::Spirv shader = glsl_particle;
    bool is_sky = false;
    glm::vec4 color{}; // If it is not clear, the result is that colour through the fog.
};

Picture sample_fog(const Rig& rig, const Particles& particles) {
    const LookupTextureSet texture(rig.shot.context, rig.view());
    Draw drawn{.fragment_shader = particles.shader,
               .lookup_set = texture.set,
               .color = particles.color,
               .mode = particles.is_sky,
               .lookup_layout = texture.layout.get()};
    const glm::uvec2 size = rig.shot.viewport_size();
    for (unsigned i = 0; i < size.x * size.y; ++i) {
        const Ray ray = ray_through(rig.shot, {i % size.x, i / size.x});
        const double surface_m = rig.shot.has_surfaces ? distance_to_boxes(ray) - 0.01 : INFINITY;
        drawn.inputs.emplace_back(
            ray.origin + ray.direction * std::min(particles.distance_m, surface_m), 1);
    }
    const Image target = make_target(VK_FORMAT_R32G32B32A32_SFLOAT, size, {});
    draw(*target, drawn);
    return download(*target);
}

double error_at(const Rig& rig, Scene scene, const Particles& particles) {
    scene.fog.max_distance =
        std::min(scene.fog.max_distance, static_cast<float>(particles.distance_m));
    return difference_from_model(sample_fog(rig, particles), scene, rig.shot);
}

// Without the volume and the spot, whose outlines are finer than the grid.
Scene soft_courtyard() {
    Scene scene = courtyard();
    scene.volumes.clear();
    scene.lights.erase(scene.lights.begin() + the_spot);
    return scene;
}

Shot with_own_texture(Shot shot) {
    shot.view.lookup_texture = BRUME_LOOKUP_TEXTURE_OWN;
    return shot;
}

TEST_F(LookupTexture, ItHoldsAllTheWayToEachSurfaceInGlslAndHlsl) {
    const Scene scene = soft_courtyard();
    const Rig rig(with_own_texture(courtyard_shot(BRUME_METHOD_FROXEL, {108, 72})));
    rig.run(scene);
    for (const double distance_m : {2.0, 5.0, 10.0, 500.0}) {
        EXPECT_LT(error_at(rig, scene, {distance_m}), 0.02) << distance_m;
    }
    EXPECT_LT(difference(sample_fog(rig, {7, hlsl_particle}), sample_fog(rig, {7})), 1e-4);
}

TEST_F(LookupTexture, ItFollowsASmallerViewportAnOrthographicCameraAndALateStart) {
    Scene scene = soft_courtyard();
    scene.lights.resize(1);
    scene.fog.start_distance = 4;
    Rig rig(with_own_texture(open_shot()));
    rig.shot.frame.viewport = {{}, {45, 30}};
    rig.run(scene);
    EXPECT_LT(error_at(rig, scene, {9}), 0.02);
    EXPECT_NEAR(sample_fog(rig, {3}).center().a, 1, 1e-4);
    set(rig.shot.frame.camera.clip_from_view, orthographic(9, 6, 0.1, 100));
    rig.run(scene);
    EXPECT_LT(error_at(rig, scene, {9}), 0.02);
}

TEST_F(LookupTexture, TheSkyTakesItsShareAndClearAirNone) {
    Scene scene = courtyard();
    scene.fog.sky_affect = 0.25F;
    const Rig rig(with_own_texture(open_shot()));
    rig.run(scene);
    for (const gpu::Spirv shader : {gpu::Spirv(glsl_particle), gpu::Spirv(hlsl_particle)}) {
        EXPECT_LT(difference(sample_fog(rig, {1, shader, true}), rig.picture()), 0.03);
    }
    rig.run({});
    EXPECT_EQ(sample_fog(rig, {5}).center(), glm::vec4(0, 0, 0, 1));
}

TEST_F(LookupTexture, ItCarriesTheTintAndReachesKilometresPastTheGrid) {
    Shot shot = with_own_texture(open_shot(BRUME_METHOD_FROXEL, {9, 9}));
    shot.context = outdoor_context();
    const Rig rig(shot);
    Scene scene = tinted_distant_glow();
    scene.fog.haze_density = 2e-4F;
    set(scene.fog.haze_color, dvec3(0));
    rig.run(scene);
    const glm::vec4 color(2, 2, 2, 1);
    for (const float distance_m : {5.0F, 30.0F, 100.0F, 700.0F, 5000.0F}) {
        const glm::vec3 hazed =
            2.0F * glm::exp(-2e-4F * distance_m * glm::vec3(vector_of(scene.fog.extinction_tint)));
        const glm::vec3 expected = through_tinted_distant_glow(hazed, distance_m);
        const glm::vec4 found =
            sample_fog(rig, {.distance_m = distance_m, .color = color}).center();
        EXPECT_LT(glm::distance(glm::vec3(found), expected), 0.04) << distance_m;
    }
    const glm::vec4 sky =
        sample_fog(rig, {.distance_m = 1, .is_sky = true, .color = color}).center();
    EXPECT_LT(glm::distance(glm::vec3(sky), through_tinted_distant_glow(color, INFINITY)),
              0.005); // It takes no haze.
}

// Read as an engine reads its own fog map, and not through brume's constants.
TEST_F(LookupTexture, TheHostsImageIsSpacedByAPowerLawAndHoldsBehindSurfaces) {
    Scene scene;
    scene.fog.density = 0.05F;
    scene.fog.max_distance = 100;
    Shot shot = courtyard_shot(BRUME_METHOD_MARCH);
    shot.view.lookup_texture = BRUME_LOOKUP_TEXTURE_HOSTS;
    Rig rig(shot);
    rig.run(scene); // With no image, it fills none.
    for (const unsigned slices : {1, 10}) {
        const Image image =
            upload({.format = VK_FORMAT_R16G16B16A16_SFLOAT,
                    .extent = {5, 3, slices},
                    .usage = VK_IMAGE_USAGE_STORAGE_BIT,
                    .view_type = VK_IMAGE_VIEW_TYPE_3D},
                   std::vector(std::size_t{15} * slices, glm::vec4(0)), VK_IMAGE_LAYOUT_GENERAL);
        rig.shot.frame.lookup_target = {image->view(), {5, 3, slices}, 60, 2};
        rig.run(scene);
        const Picture texels = download(*image);
        for (unsigned i = 0; i < 15 * slices; ++i) {
            const unsigned row = i / 5;
            const unsigned slice = row / 3;
            const glm::dvec2 clip =
                (glm::dvec2(i % 5, row % 3) + 0.5) / glm::dvec2(5, 3) * 2.0 - 1.0;
            const double stretch =
                glm::length(dvec3(clip * glm::dvec2(1.5, 1) * std::tan(glm::radians(30.0)), 1));
            const double depth_m = 60 * std::pow((slice + 0.5) / slices, 2);
            EXPECT_NEAR(texels.pixels[i].a, std::exp(-0.05 * depth_m * stretch), 0.004) << i;
        }
    }
}

} // namespace
} // namespace brume::fog_test

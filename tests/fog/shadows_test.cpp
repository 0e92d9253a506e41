// A host's shadow maps are read as they are.
#include "fog/host/courtyard.hpp"

#include <glm/geometric.hpp>

#include <cmath>

namespace brume::fog_test {
namespace {

using Shadows = FogTest;

DepthForm metres(VkFormat format, brume_depth_encoding encoding, float scale, float empty) {
    return {.format = format, .encoding = encoding, .scale = scale, .empty = empty};
}

Shot lean_shot(brume_method method = BRUME_METHOD_FROXEL) {
    Shot shot = courtyard_shot(method);
    shot.context = lean_context();
    shot.view.march_scale = 1;
    return shot;
}

Scene lit_by(CourtyardLight light) {
    Scene scene = courtyard();
    scene.lights = {scene.lights[light]};
    scene.volumes.clear();
    set(scene.fog.ambient, dvec3(0.01));
    return scene;
}

TEST_F(Shadows, EveryFormOfMapGivesTheSamePicture) {
    constexpr VkFormat d32 = VK_FORMAT_D32_SFLOAT;
    constexpr VkFormat d16 = VK_FORMAT_D16_UNORM;
    constexpr VkFormat r32 = VK_FORMAT_R32_SFLOAT;
    const auto falling = [](VkFormat format, brume_depth_encoding encoding) {
        return DepthForm{format, false, encoding, -1.0F / 64, 1, 0};
    };
    const std::pair<const char*, ShadowForm> forms[] = {
        {"separate images", {.packing = Packing::separate}},
        {"atlas", {.packing = Packing::atlas}},
        {"cube", {.packing = Packing::cube}},
        {"flipped atlas", {.packing = Packing::atlas, .flip_y = true}},
        {"reversed", {{.is_reversed = true, .empty = 0}}},
        {"16 bits", {{d16}}},
        {"16 bits, reversed", {{.format = d16, .is_reversed = true, .empty = 0}}},
        {"24 bits, reversed",
         {{.format = VK_FORMAT_X8_D24_UNORM_PACK32, .is_reversed = true, .empty = 0}}},
        {"general layout", {{.layout = VK_IMAGE_LAYOUT_GENERAL}}},
        {"projected, in colour", {{r32}, Packing::atlas}},
        {"reversed, in colour", {{.format = r32, .is_reversed = true, .empty = 0}}},
        {"linear", {metres(d32, BRUME_DEPTH_LINEAR, 1.0F / 64, 1)}},
        {"linear, falling", {falling(d16, BRUME_DEPTH_LINEAR)}},
        {"linear metres, empty infinite", {metres(r32, BRUME_DEPTH_LINEAR, 1, INFINITY)}},
        {"variance moments",
         {metres(VK_FORMAT_R32G32_SFLOAT, BRUME_DEPTH_LINEAR, 1.0F / 64, 1), Packing::atlas, true}},
        {"radial", {metres(d32, BRUME_DEPTH_RADIAL, 0.05F, 1)}},
        {"radial, falling", {falling(r32, BRUME_DEPTH_RADIAL)}},
        {"radial halves", {metres(VK_FORMAT_R16_SFLOAT, BRUME_DEPTH_RADIAL, 1, 1000)}},
    };
    const Shot shot = lean_shot(BRUME_METHOD_MARCH); // All methods share the lookup.
    for (const CourtyardLight light : {the_sun, the_spot, the_point}) {
        Scene scene = lit_by(light);
        const Picture unshadowed = render(scene, shot);
        draw_shadows(scene, 0);
        const Picture expected = render(scene, shot);
        EXPECT_GT(difference(unshadowed, expected), 0.2) << light;
        for (const auto& [name, form] : forms) {
            if ((form.depth.encoding == BRUME_DEPTH_RADIAL && light == the_sun) ||
                (form.packing == Packing::cube && light != the_point)) {
                continue;
            }
            draw_shadows(scene, 0, form);
            EXPECT_LT(difference(render(scene, shot), expected), same)
                << name << ", light " << int{light};
        }
    }
}

// Two halves side by side in one image, each about an axis that is none of the world's.
std::vector<brume_shadow_map> draw_paraboloids(Scene& scene) {
    constexpr unsigned side = 250;
    const brume_light& lamp = scene.lights[0];
    std::vector<brume_shadow_map> maps(2, brume_default_shadow_map());
    std::vector<glm::vec4> texels(2 * side * side);
    for (unsigned half = 0; half < 2; ++half) {
        const dmat4 turn = rotation(50 + 180.0 * half, {1, 0.3, 0});
        for (unsigned i = 0; i < side * side; ++i) {
            const glm::uvec2 texel(i % side, i / side);
            const glm::dvec2 clip = (glm::dvec2(texel) + 0.5) * (2.0 / side) - 1.0;
            const glm::dvec4 direction(2.0 * clip, 1 - glm::dot(clip, clip), 0);
            const double distance_m = distance_to_boxes(
                {vector_of(lamp.position), glm::normalize(dvec3(direction * turn))});
            texels[(2 * texel.y + half) * side + texel.x].r =
                static_cast<float>(std::min(distance_m / lamp.range, 1.0));
        }
        set(maps[half].clip_from_world, turn * translation(-vector_of(lamp.position)));
        maps[half].extent = {2 * side, side};
        maps[half].rect = {{static_cast<int>(half * side), 0}, {side, side}};
        maps[half].encoding = BRUME_DEPTH_PARABOLOID;
        maps[half].depth_scale = 1 / lamp.range;
    }
    scene.images.push_back(
        upload({.format = VK_FORMAT_D32_SFLOAT, .extent = {2 * side, side, 1}}, texels));
    maps[0].view = maps[1].view = scene.images.back()->view();
    return maps;
}

TEST_F(Shadows, ADualParaboloidGivesThePictureOfACube) {
    const Shot shot = lean_shot();
    Scene scene = lit_by(the_point);
    const Picture unshadowed = render(scene, shot);
    draw_shadows(scene, 0);
    const Picture by_cube = render(scene, shot);
    const std::vector<brume_shadow_map> halves = draw_paraboloids(scene);
    scene.lights[0].shadow_maps = halves.data();
    scene.lights[0].shadow_map_count = 2;
    EXPECT_LT(difference(render(scene, shot), by_cube), 0.1 * difference(unshadowed, by_cube));
}

TEST_F(Shadows, AnyNumberOfCascadesMatchesExactShadows) {
    Scene scene = lit_by(the_sun);
    const Shot shot = lean_shot();
    const dvec3 forward = glm::normalize(courtyard_target - courtyard_eye);
    for (int count = 1; count <= BRUME_MAX_SHADOW_MAPS_PER_LIGHT; ++count) {
        std::vector<dmat4> cascades;
        for (int i = 1; i < count; ++i) {
            const double reach_m = 9.0 * i / count;
            cascades.push_back(
                sun_map(scene.lights[0], courtyard_eye + forward * reach_m, 2.2 * reach_m));
        }
        cascades.push_back(sun_map(scene.lights[0], {0, 2, -6}, 22));
        const Packing packing = count % 2 == 0 ? Packing::atlas : Packing::layers;
        const auto maps = draw_shadows(scene, 0, cascades, {.packing = packing});
        EXPECT_LT(difference_from_model(render(scene, shot), scene, shot), 0.06) << count;
        for (int i = 1; i < count; ++i) {
            maps[i - 1].max_view_depth = static_cast<float>(9.0 * i / count);
        }
        EXPECT_LT(difference_from_model(render(scene, shot), scene, shot), 0.06) << count;
    }
}

TEST_F(Shadows, APointTakesTheFirstMapThatHoldsItAndIsLitOutsideThemAll) {
    const Shot shot = lean_shot();
    Scene scene = lit_by(the_sun);
    const Picture unshadowed = render(scene, shot);
    // All of this map is under the ground, and far to one side.
    draw_shadows(scene, 0, {sun_map(scene.lights[0], {11, -0.5, 4}, 0.5)});
    EXPECT_LT(difference(render(scene, shot), unshadowed), 0.002);

    const dmat4 everything = sun_map(scene.lights[0], {0, 2, -6}, 22);
    const auto maps = draw_shadows(scene, 0, {everything, everything});
    const Picture shadowed = render(scene, shot);
    maps[1].layer = 0; // Where all is in shadow.
    maps[0].max_view_depth = 100;
    scene.fog.max_distance = 8;
    const Picture first_of_two = render(scene, shot);
    scene.lights[0].shadow_map_count = 1;
    EXPECT_LT(difference(first_of_two, render(scene, shot)), same);

    scene.fog.max_distance = 20;
    maps[0].max_view_depth = 0.01F;
    EXPECT_LT(difference(render(scene, shot), unshadowed), same);
    EXPECT_GT(difference(shadowed, unshadowed), 0.1);
}

TEST_F(Shadows, StrengthBlendsAndBiasMovesPointsTowardsTheLight) {
    const Shot shot = lean_shot();
    for (const CourtyardLight light : {the_sun, the_spot, the_point}) {
        Scene scene = lit_by(light);
        const Picture unshadowed = render(scene, shot);
        const auto maps = draw_shadows(scene, 0);
        Picture expected = render(scene, shot);
        for (std::size_t i = 0; i < expected.pixels.size(); ++i) {
            expected.pixels[i] = 0.25F * expected.pixels[i] + 0.75F * unshadowed.pixels[i];
        }
        scene.lights[0].shadow_strength = 0.25F;
        EXPECT_LT(difference(render(scene, shot), expected), same) << int{light};

        scene.lights[0].shadow_strength = 1;
        for (brume_shadow_map& map : maps) {
            map.bias = 30; // Past every caster.
        }
        EXPECT_LT(difference(render(scene, shot), unshadowed), same) << int{light};
    }
}

} // namespace
} // namespace brume::fog_test

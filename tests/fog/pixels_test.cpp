// How the composite shares out the picture: strips, the viewport's edges and lamp cores.
#include "fog/host/courtyard.hpp"

#include <cmath>

namespace brume::fog_test {
namespace {

using Pixels = FogTest;

constexpr float density = 0.05F;
constexpr float far_m = 20;

Scene glowing_fog() {
    Scene scene;
    scene.fog.density = density;
    scene.fog.max_distance = far_m;
    set(scene.fog.emission, dvec3(1));
    return scene;
}

// From the origin along -Z, with a lens so long that distance is depth.
Shot narrow_shot(glm::uvec2 size) {
    Shot shot = open_shot(BRUME_METHOD_FROXEL, size);
    set(shot.frame.camera.view_from_world, dmat4(1));
    set(shot.frame.camera.clip_from_view, perspective(2, 1.0 * size.x / size.y, 0.1, 100));
    shot.context = lean_context();
    return shot;
}

TEST_F(Pixels, EachIsFoggedOnceWhateverTheHeightOfACell) {
    for (const std::uint32_t rows : {4U, 5U, 7U, 9U, 12U, 16U, 25U, 60U}) {
        Shot shot = narrow_shot({75, 101});
        shot.view.output = BRUME_OUTPUT_COMPOSITE;
        shot.view.grid_rows = rows;
        // Which moves the grid off the picture's corner.
        shot.view.temporal = rows % 2;
        shot.frame.sample_index = 1;
        for (const glm::vec4& pixel : render(glowing_fog(), shot).pixels) {
            ASSERT_NEAR(pixel.r, -std::expm1(-density * far_m), 0.005) << rows << " rows";
        }
    }
}

TEST_F(Pixels, ASilhouetteAlongTheViewportsEdgeIsNotTakenForASlope) {
    constexpr glm::uvec2 size(45, 30);
    constexpr double wall_m = 2;
    Shot shot = narrow_shot(size);
    shot.view.grid_rows = 4;
    const auto wall =
        static_cast<float>(project(matrix_of(shot.frame.camera.clip_from_view), {0, 0, -wall_m}).z);
    const auto is_on_edge = [&](std::size_t i) {
        return i % size.x % (size.x - 1) == 0 || i / size.x % (size.y - 1) == 0;
    };
    std::vector<glm::vec4> depth(std::size_t{size.x} * size.y);
    for (std::size_t i = 0; i < depth.size(); ++i) {
        depth[i].r = is_on_edge(i) ? 1 : wall;
    }
    shot.depth = upload({VK_FORMAT_D32_SFLOAT, {size.x, size.y, 1}}, depth);
    shot.frame.depth.view = shot.depth->view();

    const Picture picture = render(glowing_fog(), shot);
    for (std::size_t i = 0; i < depth.size(); ++i) {
        ASSERT_NEAR(picture.pixels[i].a, std::exp(-density * (is_on_edge(i) ? far_m : wall_m)),
                    0.01)
            << "pixel " << i;
    }
}

TEST_F(Pixels, CoresAllOverThePictureGetRoomForTheirLight) {
    Scene scene;
    scene.fog.density = density;
    scene.fog.max_distance = far_m;
    Shot shot = narrow_shot({101, 69});
    shot.view.grid_rows = 9; // The grid alone would lose the lamps between its columns.
    Rig rig(shot);
    const auto memory_bytes = [&] {
        brume_view_stats stats = brume_default_view_stats();
        brume_get_view_stats(rig.view(), &stats);
        return stats.memory_bytes;
    };
    rig.run(scene);
    for (const double x : {-0.2, 0.0, 0.2}) {
        for (const double y : {-0.1, 0.1}) {
            scene.lights.push_back(point_lamp({x, y, -10}, 1));
            scene.lights.back().radius = 0.015F;
        }
    }
    Shot without_cores = shot;
    without_cores.view.method = BRUME_METHOD_MARCH;
    without_cores.view.march_scale = 1;
    without_cores.view.quality = BRUME_QUALITY_HIGH;

    const std::uint64_t before = memory_bytes();
    rig.run(scene);
    EXPECT_LT(difference(rig.picture(), render(scene, without_cores)), 0.03);
    EXPECT_GT(memory_bytes(), before);
}

} // namespace
} // namespace brume::fog_test

// What the froxel method adds to its grid: rays where that is too coarse, and every pixel of a
// picture that stands still.
#include "fog/host/courtyard.hpp"

#include <algorithm>
#include <utility>

namespace brume::fog_test {
namespace {

using Refinement = FogTest;
using Settling = FogTest;

constexpr int settling_frames = 64;

// Cells of six pixels each way, so that both lattices are in use.
Shot coarse_shot(glm::uvec2 size = {72, 48}) {
    Shot shot = courtyard_shot(BRUME_METHOD_FROXEL, size);
    shot.view.grid_rows = size.y / 6;
    return shot;
}

Shot unrefined(Shot shot) {
    shot.view.refine = VK_FALSE;
    return shot;
}

Shot settling(Shot shot) {
    shot.view.temporal = VK_TRUE;
    return shot;
}

Picture reference_for(const Scene& scene, Shot shot) {
    shot.view.method = BRUME_METHOD_REFERENCE;
    shot.view.quality = BRUME_QUALITY_LOW;
    return render(scene, shot);
}

// The sun shines towards the camera, between the pillars.
Scene shafts() {
    Scene scene = courtyard();
    scene.lights.resize(1);
    scene.volumes.clear();
    draw_shadows(scene, the_sun);
    return scene;
}

TEST_F(Refinement, SharpensTheEdgesOfShafts) {
    const Scene scene = shafts();
    Shot shot = open_shot(); // With no surfaces, the only edges are the shafts'.
    shot.view.grid_rows = 8;
    const Picture truth = reference_for(scene, shot);
    const double error_without = difference(render(scene, unrefined(shot)), truth);
    EXPECT_LT(difference(render(scene, shot), truth), 0.6 * error_without);
}

// Glowing beads, two cells apart, fill the picture and ask for far more blocks than it may have.
TEST_F(Refinement, LeavesAPictureThatIsAllDetailNoWorse) {
    Scene scene;
    scene.fog.max_distance = 12;
    for (int row = -4; row <= 4; ++row) {
        for (int column = -6; column <= 6; ++column) {
            brume_volume& bead = scene.volumes.emplace_back(
                hard_box({1.13 * column, 1.13 * row, -8}, dvec3(0.8), 1));
            bead.shape = BRUME_SHAPE_ELLIPSOID;
            set(bead.emission, dvec3(1));
        }
    }
    scene.fog.density = 0.02F;
    set(scene.fog.ambient, dvec3(0.5));
    Shot shot = open_shot(BRUME_METHOD_FROXEL, {144, 96});
    shot.view.grid_rows = 16;
    set(shot.frame.camera.view_from_world, dmat4(1));
    const Picture truth = reference_for(scene, shot);
    const Picture refined = render(scene, shot);
    EXPECT_LE(difference(refined, truth), difference(render(scene, unrefined(shot)), truth));
    // Which blocks are dropped must not depend on the order in which threads ask for them.
    EXPECT_EQ(render(scene, shot).pixels, refined.pixels);
}

TEST_F(Refinement, OfOneViewLeavesAnotherAlone) {
    const Scene scene = shadowed_courtyard();
    Shot turned = coarse_shot();
    set(turned.frame.camera.view_from_world, look_at(courtyard_eye, {3, 2, -8}));
    draw_depth(turned);
    const Rig first(coarse_shot());
    const Rig second(turned);
    const brume_scene described = scene.describe();
    brume_begin_frame(context());
    must(brume_set_scene(context(), &described, &last_error()));
    device().run([&](VkCommandBuffer commands) {
        first.record(commands);
        second.record(commands);
    });
    EXPECT_EQ(first.picture().pixels, render(scene, first.shot).pixels);
    EXPECT_EQ(second.picture().pixels, render(scene, second.shot).pixels);
}

TEST_F(Refinement, KeepsNothingOfAViewportOfAnotherSize) {
    const Scene scene = shadowed_courtyard();
    Rig rig(settling(coarse_shot()));
    for (const glm::uvec2 size : {glm::uvec2(72, 48), {41, 47}, {71, 23}, {1, 1}, {72, 48}}) {
        rig.shot.frame.viewport.extent = {size.x, size.y};
        draw_depth(rig.shot);
        rig.run(scene);
        EXPECT_EQ(rig.picture().part({0, 0}, size).pixels,
                  render(scene, rig.shot).part({0, 0}, size).pixels)
            << size.x << "x" << size.y;
        rig.run(scene); // It begins to settle.
    }
}

TEST_F(Settling, ChangesEachPixelOnceAndEndsNearerTheReference) {
    const Scene scene = shadowed_courtyard();
    const Shot shot = coarse_shot();
    const Rig rig(settling(shot));
    rig.run(scene);
    const Picture first = rig.picture();
    EXPECT_EQ(first.pixels, render(scene, shot).pixels);

    Picture last = first;
    std::vector<int> changes(first.pixels.size());
    for (int frame = 1; frame <= settling_frames + 8; ++frame) {
        rig.run(scene);
        const Picture before = std::exchange(last, rig.picture());
        for (std::size_t i = 0; i < changes.size(); ++i) {
            changes[i] += last.pixels[i] != before.pixels[i] ? 1 : 0;
        }
        EXPECT_TRUE(frame <= settling_frames || last.pixels == before.pixels) << frame;
    }
    EXPECT_EQ(std::ranges::max(changes), 1);
    const Picture truth = reference_for(scene, shot);
    EXPECT_LT(difference(last, truth), 0.6 * difference(first, truth));
}

TEST_F(Settling, SurvivesAResizeOfTwoPixelsEitherWay) {
    const Scene scene = shafts();
    Rig rig(settling(coarse_shot()));
    // The lens follows, so that each pixel keeps its ray.
    const dmat4 lens = matrix_of(rig.shot.frame.camera.clip_from_view);
    const auto resize = [&](unsigned width) {
        dmat4 crop(1);
        crop[0][0] = 72.0 / width;
        crop[3][0] = crop[0][0] - 1;
        set(rig.shot.frame.camera.clip_from_view, crop * lens);
        rig.shot.frame.viewport.extent = {width, 48};
        rig.run(scene);
        return rig.picture().part({0, 0}, {60, 48});
    };
    const Picture first = resize(70);
    for (int frame = 0; frame < settling_frames; ++frame) {
        rig.run(scene);
    }
    const Picture settled = resize(70);
    EXPECT_LT(difference(resize(72), settled), 0.2 * difference(first, settled));
    EXPECT_LT(difference(resize(68), settled), 0.2 * difference(first, settled));
}

TEST_F(Settling, StartsAfreshAtAnyChange) {
    Scene scene = shadowed_courtyard();
    Rig rig(settling(coarse_shot()));
    const auto is_as_without = [&] {
        rig.run(scene);
        Shot without = rig.shot;
        without.view.temporal = VK_FALSE;
        return rig.picture().pixels == render(scene, without).pixels;
    };
    const auto expect_afresh_after = [&](const char* what, const auto& change) {
        rig.run(scene);
        EXPECT_FALSE(is_as_without()) << "before " << what;
        change();
        EXPECT_TRUE(is_as_without()) << what;
    };
    expect_afresh_after("a lamp dims", [&] { scene.lights[the_point].intensity /= 2; });
    expect_afresh_after("a lamp goes", [&] { scene.lights.pop_back(); });
    expect_afresh_after("a volume moves", [&] { scene.volumes[0].world_from_local[12] -= 0.1F; });
    expect_afresh_after("the fog thins", [&] { scene.fog.density /= 2; });
    expect_afresh_after("a cut", [&] { rig.shot.frame.cut = VK_TRUE; });
    rig.shot.frame.cut = VK_FALSE;
    for (int step = 1; step <= 3; ++step) {
        set(rig.shot.frame.camera.view_from_world,
            look_at(courtyard_eye + dvec3(0.001 * step, 0, 0), courtyard_target));
        EXPECT_TRUE(is_as_without()) << "step " << step;
    }
}

} // namespace
} // namespace brume::fog_test

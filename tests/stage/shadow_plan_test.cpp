#include "stage/shadow_plan.hpp"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace brume::stage {
namespace {

bool holds(const ShadowMap& map, const glm::dvec3& point) {
    const glm::dvec4 clip = map.clip_from_world * glm::dvec4(point, 1);
    return std::abs(clip.x) < clip.w && std::abs(clip.y) < clip.w && clip.z > 0 && clip.z < clip.w;
}

class Shadows : public testing::Test {
protected:
    double between(double low, double high) {
        return std::uniform_real_distribution(low, high)(random_);
    }
    glm::dvec3 direction() {
        return glm::normalize(glm::dvec3(between(-1, 1), between(-1, 1), between(-1, 1)));
    }

    ShadowPlan plan() {
        const scene::Pose pose = scene::pose_at(scene_, 0);
        view_ = View(scene_.camera, pose.world_from_camera, 16.0 / 9);
        const Box everywhere(glm::dmat4(1), glm::dvec3(-1e5), glm::dvec3(1e5));
        return plan_shadows(scene_, pose, view_, {&everywhere, 1}, 0);
    }

    scene::Scene scene_;
    View view_;

private:
    std::mt19937 random_{7};
};

TEST_F(Shadows, CascadesHoldEveryPointOfTheFog) {
    for (int trial = 0; trial < 60; ++trial) {
        scene_.camera.position = direction() * 1e5;
        scene_.camera.look_at = scene_.camera.position + direction();
        scene_.camera.fov_degrees = static_cast<float>(between(2, 150));
        scene_.camera.ortho_height = trial % 4 == 0 ? std::optional(30.0F) : std::nullopt;
        scene_.fog.max_distance = static_cast<float>(std::pow(10, between(-1, 4)));
        scene_.lights = {
            {.direction = trial == 1 ? glm::dvec3(0, -1, 0) : direction(), .shadows = true}};
        const ShadowPlan shadows = plan();
        ASSERT_EQ(shadows.maps.size(), 4);
        for (int sample = 0; sample < 200; ++sample) {
            // Half of the samples lie on the view's very boundary.
            const auto edged = [&](double low) {
                return std::clamp(between(low * 2, 2), low, 1.0);
            };
            const glm::dvec2 across = view_.lens.half_extent * glm::dvec2(edged(-1), edged(-1));
            const double distance = scene_.fog.max_distance * std::pow(edged(0), 3);
            const glm::dvec3 in_view = view_.lens.orthographic
                                           ? glm::dvec3(across, -distance)
                                           : glm::normalize(glm::dvec3(across, -1)) * distance;
            const auto cascade = std::ranges::find_if(shadows.maps, [&](const ShadowMap& map) {
                return -in_view.z <= map.max_view_depth;
            });
            ASSERT_NE(cascade, shadows.maps.end());
            ASSERT_TRUE(holds(*cascade, in_view * glm::dmat3(view_.view_from_world)))
                << "trial " << trial;
        }
    }
}

TEST_F(Shadows, TexelsStandStillWhileTheCameraMoves) {
    scene_.lights = {{.direction = {0.3, -0.6, 0.5}, .shadows = true}};
    const auto texel_of_origin = [&] {
        const ShadowMap map = plan().maps[1];
        return glm::dvec2(map.clip_from_world * glm::dvec4(-view_.origin, 1)) * (map.texels / 2.0);
    };
    const glm::dvec2 before = texel_of_origin();
    scene_.camera.position = {0.1234, 0.0567, -0.891};
    const glm::dvec2 shift = texel_of_origin() - before;
    EXPECT_GT(glm::length(shift), 1);
    EXPECT_NEAR(glm::distance(shift, glm::round(shift)), 0, 1e-6);
}

TEST_F(Shadows, ALampsMapsHoldAllThatItLights) {
    for (const float angle : {1.0F, 45.0F, 60.0F, 89.0F, 170.0F}) {
        const glm::dvec3 axis = direction();
        scene_.lights = {{.type = scene::LightType::spot,
                          .position = {0, 0, -3},
                          .direction = axis,
                          .outer_angle_degrees = angle,
                          .shadows = true}};
        const ShadowPlan shadows = plan();
        EXPECT_EQ(shadows.maps.front().texels, 1024);
        for (int sample = 0; sample < 200; ++sample) {
            const double turn = glm::radians(std::min<double>(between(0, 2 * angle), angle));
            const glm::dvec3 side = glm::normalize(glm::cross(axis, direction()));
            const glm::dvec3 point =
                scene_.lights[0].position +
                (axis * std::cos(turn) + side * std::sin(turn)) * between(0.01, 10);
            ASSERT_TRUE(std::ranges::any_of(
                shadows.maps, [&](const ShadowMap& map) { return holds(map, point); }))
                << angle << " degrees";
        }
    }
}

TEST_F(Shadows, ManyLampsShareTheLayersWithoutOverlap) {
    for (int i = 0; i < 1000; ++i) {
        scene_.lights.push_back(
            {.type = scene::LightType::point, .position = {0, 0, -0.05 * i}, .shadows = true});
    }
    const ShadowPlan shadows = plan();
    ASSERT_EQ(shadows.maps.size(), 6000);
    ASSERT_LE(shadows.layer_count, max_lamp_layers);
    EXPECT_GT(shadows.maps_of(0).front().texels, shadows.maps_of(999).front().texels);

    const std::uint32_t unit = shadows.maps.back().texels;
    const std::uint32_t side = shadows.layer_texels / unit;
    std::vector<int> uses(shadows.layer_count * side * side);
    for (const ShadowMap& map : shadows.maps) {
        for (std::uint32_t y = map.y; y < map.y + map.texels; y += unit) {
            for (std::uint32_t x = map.x; x < map.x + map.texels; x += unit) {
                ASSERT_EQ(++uses.at((map.layer * side + y / unit) * side + x / unit), 1);
            }
        }
    }
}

} // namespace
} // namespace brume::stage

#include "scene/data/framing.hpp"

#include "scene/data/pose.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace brume::scene {
namespace {

struct Bounds {
    glm::dvec3 min{HUGE_VAL};
    glm::dvec3 max{-HUGE_VAL};

    void add_box(const glm::dmat4& matrix, const glm::dvec3& low, const glm::dvec3& high) {
        for (unsigned corner = 0; corner < 8; ++corner) {
            const glm::dvec3 side(corner & 1U, (corner >> 1U) & 1U, corner >> 2U);
            const glm::dvec3 point(matrix * glm::dvec4(glm::mix(low, high, side), 1));
            min = glm::min(min, point);
            max = glm::max(max, point);
        }
    }

    // 0 if there is nothing to see.
    [[nodiscard]] double radius() const {
        const double half = glm::distance(min, max) / 2;
        return std::isfinite(half) ? half : 0;
    }
};

} // namespace

Sphere subject_of(const Scene& scene, bool prefer_fog) {
    Bounds fog;
    for (const Volume& volume : scene.volumes) {
        if (volume.visible && volume.shape != Shape::world) {
            fog.add_box(volume.transform.matrix(), -volume.size / 2.0F, volume.size / 2.0F);
        }
    }
    Bounds all = fog;
    for (const Mesh& mesh : scene.meshes) {
        const glm::dmat4 matrix = mesh.transform.matrix();
        for (const Part& part : mesh.parts) {
            all.add_box(matrix * part.mesh_from_part, part.geometry->min, part.geometry->max);
        }
    }
    const bool only_lamps = all.radius() == 0;
    const bool no_volumes = fog.radius() == 0;
    for (const Light& light : scene.lights) {
        if (light.type != LightType::directional) {
            const double reach = only_lamps || (prefer_fog && no_volumes) ? light.range / 2 : 0;
            all.add_box(glm::dmat4(1), light.position - reach, light.position + reach);
            if (no_volumes) {
                fog.add_box(glm::dmat4(1), light.position - reach, light.position + reach);
            }
        }
    }
    const Bounds& chosen =
        prefer_fog && fog.radius() > 0 && all.radius() > 3 * fog.radius() ? fog : all;
    if (chosen.radius() == 0) {
        return {.radius = 5};
    }
    return {(chosen.min + chosen.max) / 2.0, std::clamp(chosen.radius(), 1e-4, 1e7)};
}

void frame_camera(Scene& scene, const Sphere& subject) {
    Camera& camera = scene.camera;
    camera.fov_degrees = 50;
    camera.fit_shorter = true;
    const double distance = subject.radius / std::sin(glm::radians(camera.fov_degrees / 2.0));
    camera.position = subject.centre + distance * glm::normalize(glm::dvec3(0.5, 0.12, 0.85));
    camera.look_at = subject.centre;
    camera.near = static_cast<float>(subject.radius / 100);
    camera.far = static_cast<float>(subject.radius * 200);
}

void add_sun(Scene& scene) {
    const glm::dmat4 camera = world_from_camera(scene.camera, 0);
    glm::dvec3 toward_camera(camera[2] + 0.6 * camera[0]);
    toward_camera.y = 0;
    toward_camera = glm::length(toward_camera) > 0 ? glm::normalize(toward_camera) : toward_camera;
    Light sun{.name = "sun",
              .direction = toward_camera - glm::dvec3(0, 0.4, 0),
              .color = {1.0F, 0.85F, 0.65F},
              .intensity = 6,
              .shadows = true};
    sun.source.set(std::make_shared<const std::string>(scene.path), 0);
    scene.lights.push_back(std::move(sun));
}

void add_haze(Scene& scene, const Sphere& subject) {
    const double distance = glm::distance(scene.camera.position, subject.centre);
    // Haze far behind the subject would only veil the shafts.
    const double end = distance + (0.6 * subject.radius);
    const bool has_sun =
        std::any_of(scene.lights.begin(), scene.lights.end(),
                    [](const Light& light) { return light.type == LightType::directional; });
    const double optical_depth =
        has_sun ? 0.24 : 1.0; // A lamp lights only a short stretch of a ray.
    scene.fog.max_distance = static_cast<float>(end);
    scene.fog.density = static_cast<float>(optical_depth / end);
    scene.fog.anisotropy = has_sun ? 0.55F : 0.2F;
    scene.fog.ambient = scene.background.color = {0.012F, 0.018F, 0.032F};
    scene.background.surface_ambient = glm::vec3(0.16F, 0.19F, 0.25F) * (has_sun ? 1.0F : 0.3F);
    scene.post.tone_mapper = ToneMapper::aces;
}

} // namespace brume::scene

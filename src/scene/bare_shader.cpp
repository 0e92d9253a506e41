#include "scene/bare_shader.hpp"

#include "scene/shapes/geometry.hpp"

namespace brume::scene {

void stage_bare_shader(Loading& loading) {
    Scene& scene = loading.scene();
    const Source whole_file = scene.fog.source;
    loading.read_text(scene.path, {}); // A missing file is named as any scene's is.

    // At the origin, where a shader that reads WORLD_POSITION is most likely to have its fog.
    constexpr float side = 4;
    scene.volumes.push_back(
        {.size = glm::vec3(side),
         .shader = loading.add_shader({.path = scene.path, .named_at = {scene.path}}),
         .source = whole_file});
    scene.wants_stand_in_noise = true;

    scene.camera.position = {5.5, 3.5, 8.5};
    scene.camera.look_at = glm::dvec3(0, -0.3, 0);
    scene.camera.fov_degrees = 45;
    // The sky is dark enough to show pale fog, and light enough to show black smoke.
    scene.background.sky = Sky::gradient;
    scene.background.zenith = {0.02F, 0.03F, 0.06F};
    scene.background.horizon = scene.background.ground = {0.07F, 0.08F, 0.1F};
    scene.fog.ambient = {0.12F, 0.13F, 0.16F};
    scene.fog.max_distance = 16;
    scene.render.quality = Quality::high;
    scene.lights.push_back({.name = "sun",
                            .direction = {0.7, -0.7, 0.3},
                            .color = {1, 0.95F, 0.88F},
                            .intensity = 6,
                            .source = whole_file});

    Mesh floor{.name = "floor", .transform = {.position = {0, -side / 2, 0}}, .source = whole_file};
    set_shape(floor, MeshShape::plane, {1000, 1, 1000}, {.color = {0.04F, 0.04F, 0.04F, 1}});
    scene.meshes.push_back(std::move(floor));
}

} // namespace brume::scene

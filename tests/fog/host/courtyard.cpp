#include "fog/host/courtyard.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <array>
#include <cmath>

namespace brume::fog_test {
namespace {

struct Box {
    dvec3 low;
    dvec3 high;
};

constexpr std::array<Box, 7> boxes = {{
    {{-12, -1, -17}, {12, 0, 5}},           // The ground.
    {{-3.4, 0, -7.5}, {-2.3, 5, -6.6}},     // Two pillars
    {{0.4, 0, -7.5}, {1.5, 5, -6.6}},       //
    {{-5.5, 5, -8.5}, {3.5, 5.8, -5.5}},    // and their roof.
    {{-9, 0, -15}, {-1, 3.6, -14}},         // A wall.
    {{1.9, 2.6, -4.1}, {2.7, 2.8, -2.5}},   // A shelf under the spot.
    {{-1.25, 0, -3.2}, {-0.85, 2.4, -1.9}}, // A screen beside the point lamp.
}};

} // namespace

void set(std::span<float, 3> to, const dvec3& value) {
    for (int i = 0; i < 3; ++i) {
        to[i] = static_cast<float>(value[i]);
    }
}

void set(std::span<float, 16> to, const dmat4& value) {
    for (int i = 0; i < 16; ++i) {
        to[i] = static_cast<float>(value[i / 4][i % 4]);
    }
}

dvec3 vector_of(std::span<const float, 3> value) {
    return {value[0], value[1], value[2]};
}

dmat4 matrix_of(std::span<const float, 16> value) {
    dmat4 result;
    for (int i = 0; i < 16; ++i) {
        result[i / 4][i % 4] = value[i];
    }
    return result;
}

dvec3 project(const dmat4& matrix, const dvec3& point) {
    const glm::dvec4 result = matrix * glm::dvec4(point, 1);
    return dvec3(result) / result.w;
}

dmat4 look_at(const dvec3& eye, const dvec3& target, const dvec3& up) {
    return glm::lookAtRH(eye, target, up);
}

dmat4 perspective(double fov_degrees, double aspect, double near_m, double far_m) {
    return upside_down(glm::perspectiveRH_ZO(glm::radians(fov_degrees), aspect, near_m, far_m));
}

dmat4 orthographic(double width_m, double height_m, double near_m, double far_m) {
    return glm::orthoRH_ZO(-width_m / 2, width_m / 2, height_m / 2, -height_m / 2, near_m, far_m);
}

dmat4 reversed(const dmat4& clip) {
    return dmat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 1, 1) * clip;
}

dmat4 upside_down(const dmat4& clip) {
    return glm::scale(dmat4(1), {1, -1, 1}) * clip;
}

dmat4 translation(const dvec3& offset) {
    return glm::translate(dmat4(1), offset);
}

dmat4 rotation(double degrees, const dvec3& axis) {
    return glm::rotate(dmat4(1), glm::radians(degrees), axis);
}

brume_light sun(const dvec3& direction, float intensity) {
    brume_light light = brume_default_light();
    set(light.direction, glm::normalize(direction));
    light.intensity = intensity;
    return light;
}

brume_light point_lamp(const dvec3& position, float intensity) {
    brume_light light = brume_default_light();
    light.type = BRUME_LIGHT_POINT;
    set(light.position, position);
    light.intensity = intensity;
    return light;
}

brume_light spot_lamp(const dvec3& position, const dvec3& direction, float intensity) {
    brume_light light = sun(direction, intensity);
    light.type = BRUME_LIGHT_SPOT;
    set(light.position, position);
    return light;
}

brume_volume hard_box(const dvec3& center, const dvec3& size, float density) {
    brume_volume volume = brume_default_volume();
    set(volume.world_from_local, translation(center));
    set(volume.size, size);
    volume.density = density;
    volume.edge_fade = 0;
    return volume;
}

Scene courtyard() {
    Scene scene;
    scene.fog.density = 0.06F;
    scene.fog.height_base = 0.5F;
    scene.fog.height_falloff = 0.15F;
    scene.fog.anisotropy = 0.4F;
    scene.fog.max_distance = 20;
    set(scene.fog.ambient, {0.05, 0.06, 0.08});
    scene.lights = {sun({0.35, -0.5, 0.8}, 4), spot_lamp({2.4, 4, -3.4}, {-0.1, -1, 0.05}, 40),
                    point_lamp({-1.9, 1.4, -2.6}, 15)};
    set(scene.lights[the_sun].position, {-7, 10, -22});
    set(scene.lights[the_spot].color, {0.4, 0.7, 1});
    set(scene.lights[the_point].color, {1, 0.6, 0.3});
    scene.volumes = {hard_box({3, 0.8, -6}, {4, 2, 5}, 0.2F)};
    scene.volumes[0].shape = BRUME_SHAPE_ELLIPSOID;
    set(scene.volumes[0].albedo, {0.6, 0.9, 0.7});
    return scene;
}

Scene shadowed_courtyard() {
    Scene scene = courtyard();
    draw_shadows(scene, the_sun);
    draw_shadows(scene, the_spot, {.packing = Packing::separate});
    draw_shadows(scene, the_point);
    return scene;
}

Scene tinted_distant_glow() {
    Scene scene;
    scene.fog.density = 0.001F;
    scene.fog.max_distance = 40;
    scene.fog.far_distance = 1000;
    set(scene.fog.emission, dvec3(0.5));
    set(scene.fog.extinction_tint, {0.5, 1, 2});
    return scene;
}

glm::vec3 through_tinted_distant_glow(const glm::vec3& color, float distance_m) {
    const glm::vec3 extinction = 0.001F * glm::vec3(0.5F, 1, 2);
    return glm::mix(glm::vec3(0.5F), color, glm::exp(-extinction * std::min(distance_m, 1000.0F)));
}

Shot open_shot(brume_method method, glm::uvec2 size) {
    Shot shot{.image_size = size};
    shot.view.max_extent = {size.x, size.y};
    shot.view.method = method;
    shot.view.output = BRUME_OUTPUT_FOG_IMAGE;
    shot.view.target_format = VK_FORMAT_R32G32B32A32_SFLOAT;
    set(shot.frame.camera.view_from_world, look_at(courtyard_eye, courtyard_target));
    set(shot.frame.camera.clip_from_view, perspective(60, 1.0 * size.x / size.y, 0.1, 100));
    const Image sky = upload({VK_FORMAT_D32_SFLOAT, {size.x, size.y, 1}},
                             std::vector(std::size_t{size.x} * size.y, glm::vec4(1)));
    shot.depth = sky;
    shot.frame.depth.view = sky->view();
    return shot;
}

Shot courtyard_shot(brume_method method, glm::uvec2 size) {
    Shot shot = open_shot(method, size);
    draw_depth(shot);
    return shot;
}

void move_world(Scene& scene, Shot& shot, const dmat4& new_from_old) {
    const dmat4 old_from_new = glm::inverse(new_from_old);
    const glm::dmat3 turn(new_from_old);
    set(scene.fog.up, turn * vector_of(scene.fog.up));
    scene.fog.height_base +=
        static_cast<float>(glm::dot(vector_of(scene.fog.up), dvec3(new_from_old[3])));
    for (brume_light& light : scene.lights) {
        set(light.position, project(new_from_old, vector_of(light.position)));
        set(light.direction, turn * vector_of(light.direction));
        auto& maps =
            *scene.shadow_maps.emplace_back(std::make_shared<std::vector<brume_shadow_map>>(
                light.shadow_maps, light.shadow_maps + light.shadow_map_count));
        for (brume_shadow_map& map : maps) {
            set(map.clip_from_world, matrix_of(map.clip_from_world) * old_from_new);
        }
        light.shadow_maps = maps.data();
    }
    for (brume_volume& volume : scene.volumes) {
        set(volume.world_from_local, new_from_old * matrix_of(volume.world_from_local));
    }
    brume_camera& camera = shot.frame.camera;
    set(camera.view_from_world, matrix_of(camera.view_from_world) * old_from_new);
}

double distance_to_boxes(const Ray& ray) {
    double nearest = INFINITY;
    for (const Box& box : boxes) {
        double enter = 0;
        double leave = INFINITY;
        for (int axis = 0; axis < 3; ++axis) {
            const double low = (box.low[axis] - ray.origin[axis]) / ray.direction[axis];
            const double high = (box.high[axis] - ray.origin[axis]) / ray.direction[axis];
            enter = std::max(enter, std::min(low, high));
            leave = std::min(leave, std::max(low, high));
        }
        nearest = enter < leave ? std::min(nearest, enter) : nearest;
    }
    return nearest;
}

Ray ray_of(const dmat4& world_from_clip, glm::dvec2 pixel, glm::dvec2 size, bool is_reversed) {
    const glm::dvec2 clip = (pixel + 0.5) / size * 2.0 - 1.0;
    const dvec3 start = project(world_from_clip, {clip, is_reversed ? 1 : 0});
    return {start, glm::normalize(project(world_from_clip, {clip, 0.5}) - start)};
}

Ray ray_through(const Shot& shot, glm::uvec2 pixel) {
    const brume_camera& camera = shot.frame.camera;
    const Ray ray =
        ray_of(glm::inverse(matrix_of(camera.clip_from_view)), pixel, shot.viewport_size(), false);
    const dmat4 world_from_view = glm::inverse(matrix_of(camera.view_from_world));
    return {project(world_from_view, ray.origin - ray.direction * (ray.origin.z / ray.direction.z)),
            glm::dmat3(world_from_view) * ray.direction};
}

} // namespace brume::fog_test

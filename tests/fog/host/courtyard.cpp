#include "fog/host/courtyard.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <array>
#include <cmath>
#include <numbers>

namespace brume::fog_test {
namespace {

using glm::dvec4;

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

dvec3 project(const dmat4& matrix, const dvec3& point) {
    const dvec4 result = matrix * dvec4(point, 1);
    return dvec3(result) / result.w;
}

// From the near plane.
Ray ray_of(const dmat4& world_from_clip, glm::dvec2 pixel, glm::dvec2 size, bool is_reversed) {
    const glm::dvec2 clip = (pixel + 0.5) / size * 2.0 - 1.0;
    const dvec3 start = project(world_from_clip, {clip, is_reversed ? 1 : 0});
    return {start, glm::normalize(project(world_from_clip, {clip, 0.5}) - start)};
}

// What a rasteriser would leave in `rect` of an image that is `width` texels across. `viewer` is
// where linear and radial depth are measured from, and along.
void rasterise(dmat4 clip_from_world, bool flip_y, const Ray& viewer, const DepthForm& form,
               const VkRect2D& rect, unsigned width, std::span<glm::vec4> texels) {
    clip_from_world = flip_y ? upside_down(clip_from_world) : clip_from_world;
    const dmat4 world_from_clip = glm::inverse(clip_from_world);
    for (unsigned y = 0; y < rect.extent.height; ++y) {
        for (unsigned x = 0; x < rect.extent.width; ++x) {
            const Ray ray = ray_of(world_from_clip, {x, y}, {rect.extent.width, rect.extent.height},
                                   form.is_reversed);
            const dvec3 hit = ray.origin + ray.direction * distance_to_boxes(ray);
            const double projected = project(clip_from_world, hit).z;
            const std::array by_encoding = {projected,
                                            glm::dot(hit - viewer.origin, viewer.direction),
                                            glm::distance(hit, viewer.origin)};
            const double texel = projected >= 0 && projected <= 1
                                     ? by_encoding[form.encoding] * form.scale + form.offset
                                     : form.empty;
            texels[(rect.offset.y + y) * width + rect.offset.x + x] = {texel, texel * texel, 0, 1};
        }
    }
}

std::vector<dmat4> covering_maps(const brume_light& light) {
    const dvec3 position = vector_of(light.position);
    const auto facing = [&](const dvec3& direction, double fov_degrees) {
        const dvec3 up = std::abs(direction.y) > 0.5 ? dvec3(0, 0, 1) : dvec3(0, -1, 0);
        return perspective(fov_degrees, 1, 0.1, light.range) *
               look_at(position, position + direction, up);
    };
    if (light.type == BRUME_LIGHT_DIRECTIONAL) {
        return {sun_map(light, {0, 2, -6}, 22)};
    }
    if (light.type == BRUME_LIGHT_SPOT) {
        return {facing(vector_of(light.direction), 2 * glm::degrees(light.outer_angle))};
    }
    return {facing({1, 0, 0}, 90),  facing({-1, 0, 0}, 90), facing({0, 1, 0}, 90),
            facing({0, -1, 0}, 90), facing({0, 0, 1}, 90),  facing({0, 0, -1}, 90)};
}

double falloff(const brume_light& lamp, const dvec3& from_lamp) {
    const double r = glm::length(from_lamp);
    const double window = std::max(1 - std::pow(r / lamp.range, 4), 0.0);
    double result = window * window / std::pow(std::max<double>(r, lamp.radius), lamp.decay);
    if (lamp.type == BRUME_LIGHT_SPOT) {
        const double cosine = glm::dot(from_lamp / r, glm::normalize(vector_of(lamp.direction)));
        const double outer = std::cos(lamp.outer_angle);
        const double t = (cosine - outer) / (std::cos(lamp.inner_angle) - outer);
        result *= 1 - std::pow(1 - std::clamp(t, 0.0, 1.0), lamp.cone_falloff);
    }
    return result;
}

dvec3 light_at(const Scene& scene, const dvec3& point, const dvec3& view_direction) {
    const double g = scene.fog.anisotropy;
    dvec3 sum = vector_of(scene.fog.ambient);
    for (const brume_light& light : scene.lights) {
        const bool is_sun = light.type == BRUME_LIGHT_DIRECTIONAL;
        const dvec3 travel =
            is_sun ? 1e6 * vector_of(light.direction) : point - vector_of(light.position);
        const dvec3 to_light = -glm::normalize(travel);
        double amount = light.intensity * (is_sun ? 1 : falloff(light, travel));
        if (amount != 0 && light.shadow_map_count > 0 &&
            distance_to_boxes({point, to_light}) < glm::length(travel)) {
            amount *= 1 - light.shadow_strength;
        }
        const double base = 1 + g * g - 2 * g * glm::dot(to_light, view_direction);
        sum += vector_of(light.color) * amount * (1 - g * g) /
               (4 * std::numbers::pi * base * std::sqrt(base));
    }
    return sum;
}

glm::vec4 model_fog(const Scene& scene, const Ray& ray, double end_m) {
    constexpr int steps = 1000;
    const brume_fog& fog = scene.fog;
    std::vector<dmat4> local_from_world;
    local_from_world.reserve(scene.volumes.size());
    for (const brume_volume& volume : scene.volumes) {
        local_from_world.push_back(glm::inverse(matrix_of(volume.world_from_local)));
    }
    const double step_m = std::max(end_m - fog.start_distance, 0.0) / steps;
    dvec3 light(0);
    double transmittance = 1;
    for (int step = 0; step < steps; ++step) {
        const dvec3 point =
            ray.origin + ray.direction * (fog.start_distance + (step + 0.5) * step_m);
        double total = 0;
        double positive = 0;
        dvec3 scattering(0);
        dvec3 emission(0);
        const auto add = [&](double density, const auto& material) {
            total += density;
            positive += std::max(density, 0.0);
            scattering += std::max(density, 0.0) * vector_of(material.albedo);
            emission += std::max(density, 0.0) * vector_of(material.emission);
        };
        const double height = glm::dot(point, vector_of(fog.up)) - fog.height_base;
        add(fog.density * std::exp(-fog.height_falloff * std::max(height, 0.0)), fog);
        for (std::size_t i = 0; i < scene.volumes.size(); ++i) {
            const brume_volume& volume = scene.volumes[i];
            const dvec3 p = glm::abs(project(local_from_world[i], point) / vector_of(volume.size));
            if ((volume.shape == BRUME_SHAPE_BOX ? std::max({p.x, p.y, p.z}) : glm::length(p)) <
                0.5) {
                add(volume.density, volume);
            }
        }
        total = std::max(total, 0.0);
        const double dimming = total * fog.extinction_scale;
        const double weight = dimming > 0 ? -std::expm1(-dimming * step_m) / dimming : step_m;
        scattering *= positive > 0 ? total / positive : 0;
        light += transmittance * weight *
                 (scattering * light_at(scene, point, ray.direction) + emission);
        transmittance *= std::exp(-dimming * step_m);
    }
    return {light, transmittance};
}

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

std::vector<glm::vec4> depth_texels(const Shot& shot, const DepthForm& form) {
    const brume_camera& camera = shot.frame.camera;
    const glm::uvec2 size = shot.viewport_size();
    const dmat4 view_from_world = matrix_of(camera.view_from_world);
    const dmat4 world_from_view = glm::inverse(view_from_world);
    const dmat4 jitter =
        translation({2.0 * camera.jitter_pixels[0] / size.x,
                     (camera.flip_y ? -2.0 : 2.0) * camera.jitter_pixels[1] / size.y, 0});
    std::vector texels(std::size_t{shot.image_size.x} * shot.image_size.y,
                       glm::vec4(form.is_reversed ? 0.999F : 0.001F));
    rasterise(jitter * matrix_of(camera.clip_from_view) * view_from_world, camera.flip_y,
              {world_from_view[3], -world_from_view[2]}, form,
              {shot.frame.viewport.offset, {size.x, size.y}}, shot.image_size.x, texels);
    return texels;
}

void draw_depth(Shot& shot, const DepthForm& form) {
    shot.depth = upload({form.format, {shot.image_size.x, shot.image_size.y, 1}},
                        depth_texels(shot, form), form.layout);
    shot.has_surfaces = true;
    shot.frame.depth = {shot.depth->view(), form.layout, form.encoding, 1 / form.scale};
}

dmat4 sun_map(const brume_light& light, const dvec3& center, double width_m) {
    return orthographic(width_m, width_m, -24, 24) *
           look_at(center, center + vector_of(light.direction));
}

std::span<brume_shadow_map> draw_shadows(Scene& scene, std::size_t index, const ShadowForm& form) {
    return draw_shadows(scene, index, covering_maps(scene.lights[index]), form);
}

std::span<brume_shadow_map> draw_shadows(Scene& scene, std::size_t index,
                                         const std::vector<dmat4>& clips_from_world,
                                         const ShadowForm& form) {
    brume_light& light = scene.lights[index];
    const auto count = static_cast<unsigned>(clips_from_world.size());
    const unsigned map_side = light.type == BRUME_LIGHT_DIRECTIONAL ? 250 : 120;
    const bool is_atlas = form.packing == Packing::atlas;
    const bool is_array = form.packing == Packing::layers || form.packing == Packing::cube;
    const unsigned first_layer = form.packing == Packing::layers ? 1 : 0;
    const gpu::ImageDesc desc{
        .format = form.depth.format,
        .extent = {is_atlas ? count * map_side + 9 : map_side, map_side + (is_atlas ? 30 : 0), 1},
        .view_type = is_array ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
        .layers = is_array ? first_layer + count : 1,
        .flags = form.packing == Packing::cube
                     ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT}
                     : 0};
    const std::size_t layer_texels = std::size_t{desc.extent.width} * desc.extent.height;
    // What is no part of a map shadows everything.
    std::vector texels(layer_texels * desc.layers, glm::vec4(form.depth.empty > 0 ? 0 : 1));

    auto& maps = *scene.shadow_maps.emplace_back(
        std::make_shared<std::vector<brume_shadow_map>>(count, brume_default_shadow_map()));
    for (unsigned i = 0; i < count; ++i) {
        dmat4 clip = form.depth.is_reversed ? reversed(clips_from_world[i]) : clips_from_world[i];
        clip = form.flip_y ? upside_down(clip) : clip;
        brume_shadow_map& map = maps[i];
        set(map.clip_from_world, clip);
        map.view_type = desc.view_type;
        map.layout = form.depth.layout;
        map.format = desc.format;
        map.extent = {desc.extent.width, desc.extent.height};
        map.layer = is_array ? first_layer + i : 0;
        map.flip_y = form.flip_y;
        map.encoding = form.depth.encoding;
        map.depth_scale = form.depth.scale;
        map.depth_offset = form.depth.offset;
        map.empty_value = form.depth.empty;
        if (is_atlas) {
            map.rect = {{static_cast<int>(5 + i * map_side), 19}, {map_side, map_side}};
        }
        const dvec3 axis = light.type == BRUME_LIGHT_DIRECTIONAL ? vector_of(light.direction)
                                                                 : dvec3(glm::transpose(clip)[3]);
        rasterise(clip, form.flip_y, {vector_of(light.position), axis}, form.depth,
                  {map.rect.offset, {map_side, map_side}}, desc.extent.width,
                  std::span(texels).subspan(map.layer * layer_texels));
        if (form.packing == Packing::separate || i + 1 == count) {
            scene.images.push_back(upload(desc, texels, form.depth.layout));
            for (brume_shadow_map& drawn : std::span(maps).first(i + 1)) {
                drawn.view = drawn.view != nullptr ? drawn.view : scene.images.back()->view();
            }
        }
    }
    light.shadow_maps = maps.data();
    light.shadow_map_count = count;
    return maps;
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

Ray ray_through(const Shot& shot, glm::uvec2 pixel) {
    const brume_camera& camera = shot.frame.camera;
    const Ray ray =
        ray_of(glm::inverse(matrix_of(camera.clip_from_view)), pixel, shot.viewport_size(), false);
    const dmat4 world_from_view = glm::inverse(matrix_of(camera.view_from_world));
    return {project(world_from_view, ray.origin - ray.direction * (ray.origin.z / ray.direction.z)),
            glm::dmat3(world_from_view) * ray.direction};
}

Picture model_picture(const Scene& scene, const Shot& shot, unsigned stride) {
    Picture picture{(shot.viewport_size() + stride - 1U) / stride};
    for (unsigned y = 0; y < picture.size.y; ++y) {
        for (unsigned x = 0; x < picture.size.x; ++x) {
            const Ray ray = ray_through(shot, glm::uvec2(x, y) * stride);
            const double surface_m = shot.has_surfaces ? distance_to_boxes(ray) : INFINITY;
            const glm::vec4 fog =
                model_fog(scene, ray, std::min<double>(surface_m, scene.fog.max_distance));
            const float share = std::isinf(surface_m) ? scene.fog.sky_affect : 1;
            picture.pixels.push_back(glm::mix(glm::vec4(0, 0, 0, 1), fog, share));
        }
    }
    return picture;
}

double difference_from_model(const Picture& picture, const Scene& scene, const Shot& shot) {
    // About 200 pixels. An odd stride meets every place within a cell of the grid.
    const auto stride = static_cast<unsigned>(std::sqrt(picture.pixels.size() / 200)) | 1U;
    const Picture model = model_picture(scene, shot, stride);
    return difference(picture.part({0, 0}, model.size, stride), model);
}

} // namespace brume::fog_test

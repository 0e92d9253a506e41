// Draws the courtyard's depth and shadow maps on the CPU, under any convention.
#include "fog/host/courtyard.hpp"

#include <glm/trigonometric.hpp>

#include <array>
#include <cmath>

namespace brume::fog_test {
namespace {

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

} // namespace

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

} // namespace brume::fog_test

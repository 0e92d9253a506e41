#include "godot/drawing/picture.hpp"

#include "godot/reading/values.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace brume::godot {
namespace {

// Godot's matrices hold TAA's jitter, which libbrume takes for an off-axis projection.
brume_camera camera_of(const glm::mat4& world_from_view, const glm::mat4& clip_from_view) {
    brume_camera camera{.depth_order = BRUME_DEPTH_ORDER_REVERSED};
    store(camera.view_from_world, glm::mat4(glm::inverse(glm::dmat4(world_from_view))));
    store(camera.clip_from_view, clip_from_view);
    return camera;
}

} // namespace

Picture::Picture(Device& device, const Variant& render_data) {
    const Variant buffers = render_data.call("get_render_scene_buffers"_name);
    const Variant scene = render_data.call("get_render_scene_data"_name);
    size = buffers.call("get_internal_size"_name).as<glm::ivec2>();
    samples = 1U << buffers.call("get_texture_samples"_name).as<int>();
    world_from_view = scene.call("get_cam_transform"_name).as<Transform>().matrix();
    clip_from_view = scene.call("get_cam_projection"_name).as<glm::mat4>();
    camera = camera_of(world_from_view, clip_from_view);
    const bool has_msaa = samples > 1;
    const int eye_count = buffers.call("get_view_count"_name).as<int>();
    for (int eye = 0; eye < eye_count; ++eye) {
        // An eye's projection starts from the shared camera's space.
        const glm::mat4 view_from_eye = glm::translate(
            glm::mat4(1), scene.call("get_view_eye_offset"_name, eye).as<glm::vec3>());
        eyes.push_back(
            {camera_of(world_from_view * view_from_eye,
                       scene.call("get_view_projection"_name, eye).as<glm::mat4>() * view_from_eye),
             buffers.call("get_depth_layer"_name, eye, has_msaa).as<Rid>(),
             buffers.call("get_color_layer"_name, eye, has_msaa).as<Rid>(),
             has_msaa ? buffers.call("get_color_layer"_name, eye, false).as<Rid>() : Rid::none});
    }
    color_format = device.format_of(eyes.at(0).color);
}

Rid Picture::framebuffer(const Eye& eye, bool resolves) {
    const auto only = [](int attachment) {
        const Variant array = Variant::array_of(attachment);
        return Variant::construct(Type::int32s, &array);
    };
    const Variant textures = Variant::array_of(eye.color);
    const Variant pass = Variant::instance_of("RDFramebufferPass"_name);
    pass.set("color_attachments"_name, only(0));
    if (resolves && eye.resolved_color != Rid::none) {
        textures.append(eye.resolved_color);
        pass.set("resolve_attachments"_name, only(1));
    }
    return Variant::singleton("ClassDB"_name)
        .call("class_call_static"_name, "FramebufferCacheRD"_name, "get_cache_multipass"_name,
              textures, Variant::array_of(pass), 1)
        .as<Rid>();
}

} // namespace brume::godot

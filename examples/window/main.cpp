// A window as engines usually have one: an sRGB swapchain, MSAA, shadow cascades and particles. The
// paragraphs that start with "Fog" are all that brume takes, with a few lines of the shaders'.
//
//     window [--frames COUNT OUT.ppm]     Draws so many frames, and saves the last.
#include "renderer.hpp"

#include <cstring>
#include <string>

int main(int argc, char** argv) {
    const bool saves = argc == 4 && std::string(argv[1]) == "--frames" && std::atoi(argv[2]) > 0;
    if (argc != 1 && !saves) {
        fail("usage: window [--frames COUNT OUT.ppm]");
    }
    const int last_frame = saves ? std::atoi(argv[2]) : -1;
    Renderer renderer({960, 540});

    // Fog needs a context for the device,
    brume_context_desc context_desc = brume_default_context_desc();
    context_desc.get_instance_proc_addr = vkGetInstanceProcAddr;
    context_desc.instance = renderer.device.instance;
    context_desc.physical_device = renderer.device.physical;
    context_desc.device = renderer.device.handle;
    context_desc.log = [](void*, const brume_error* error) { fail(error->message); };
    brume_context* context = nullptr;
    brume_create_context(&context_desc, &context, nullptr);
    // a view for the camera,
    brume_view_desc view_desc = brume_default_view_desc();
    view_desc.max_extent = renderer.largest_extent;
    view_desc.output = BRUME_OUTPUT_DRAW;
    view_desc.depth_samples = sample_count;
    view_desc.lookup_texture = BRUME_LOOKUP_TEXTURE_OWN;
    brume_view* view = nullptr;
    brume_create_view(context, &view_desc, &view, nullptr);
    renderer.bind_texture(2, brume_get_lookup_texture(view), VK_IMAGE_LAYOUT_GENERAL);
    // and the pass that it is drawn in.
    brume_draw_pass pass = brume_default_draw_pass();
    pass.color_formats[0] = renderer.color_format;
    pass.depth_format = depth_format;
    brume_set_draw_pass(view, &pass, nullptr);

    for (int number = 1; number - 1 != last_frame && renderer.is_open(); ++number) {
        const Frame& frame = renderer.begin_frame();
        const Camera camera(renderer.extent,
                            static_cast<float>(saves ? number / 60.0 : glfwGetTime()));
        renderer.draw_shadows_and_surfaces(frame, camera);

        // Fog is worked out from the scene,
        std::vector maps(cascade_count, brume_default_shadow_map());
        for (std::uint32_t i = 0; i < cascade_count; ++i) {
            maps[i].view = renderer.cascades.view;
            maps[i].view_type = VK_IMAGE_VIEW_TYPE_2D_ARRAY;
            maps[i].layer = i;
            maps[i].extent = cascade_extent;
            std::memcpy(maps[i].clip_from_world, &camera.cascades[i], sizeof(glm::mat4));
        }
        brume_light sun = brume_default_light();
        std::memcpy(sun.direction, &sun_direction, sizeof sun.direction);
        std::memcpy(sun.color, &sun_irradiance, sizeof sun.color);
        sun.shadow_maps = maps.data();
        sun.shadow_map_count = cascade_count;
        brume_fog fog = brume_default_fog();
        fog.density = 0.03F;
        std::memcpy(fog.ambient, &sky_radiance, sizeof fog.ambient);
        brume_scene scene = brume_default_scene();
        scene.fog = &fog;
        scene.lights = &sun;
        scene.light_count = 1;
        // and from the camera and its depth.
        brume_frame seen = brume_default_frame();
        std::memcpy(seen.camera.view_from_world, &camera.view_from_world, sizeof(glm::mat4));
        std::memcpy(seen.camera.clip_from_view, &camera.clip_from_view, sizeof(glm::mat4));
        seen.viewport.extent = renderer.extent;
        seen.depth.view = renderer.depth.view;
        brume_begin_frame(context);
        brume_set_scene(context, &scene, nullptr);
        brume_record(view, frame.commands, &seen, nullptr);
        frame.uniforms->fog = brume_get_lookup_constants(view);

        renderer.begin_transparents(frame);

        // Fog goes over the opaque surfaces, and the smoke looks its own up.
        brume_record_draw(view, frame.commands, nullptr);

        renderer.draw_smoke(frame);
        renderer.end_frame(frame, number == last_frame ? argv[3] : nullptr);
    }
    vkDeviceWaitIdle(renderer.device.handle);

    // Fog's views go with their context.
    brume_destroy_context(context);
}

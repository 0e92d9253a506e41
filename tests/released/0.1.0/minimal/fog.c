/* All that it takes to add fog to the renderer beside this file. */
#include "renderer.h"

#include <brume/brume.h>
#include <string.h>

static void on_error(void* user, const brume_error* error) {
    (void)user;
    fail(error->message);
}

void create_fog(Renderer* renderer) {
    brume_context_desc context = brume_default_context_desc();
    context.get_instance_proc_addr = vkGetInstanceProcAddr;
    context.instance = renderer->instance;
    context.physical_device = renderer->physical_device;
    context.device = renderer->device;
    context.features = BRUME_FEATURE_FROXEL; /* No lamps or volumes here, so leave them out. */
    context.log = on_error;
    brume_create_context(&context, &renderer->fog, NULL);

    brume_view_desc view = brume_default_view_desc();
    view.max_extent = renderer->color.extent;
    brume_create_view(renderer->fog, &view, &renderer->fog_view, NULL);
}

void record_fog(const Renderer* renderer, VkCommandBuffer commands) {
    brume_shadow_map map = brume_default_shadow_map();
    map.view = renderer->shadow_map.view;
    map.extent = renderer->shadow_map.extent;
    memcpy(map.clip_from_world, &renderer->sun_clip_from_world, sizeof map.clip_from_world);
    brume_light sun = brume_default_light();
    memcpy(sun.direction, renderer->sun_direction, sizeof sun.direction);
    sun.intensity = 6;
    sun.shadow_maps = &map;
    sun.shadow_map_count = 1;
    brume_fog fog = brume_default_fog();
    fog.density = 0.04F;
    fog.anisotropy = 0.5F;
    fog.max_distance = 16;
    brume_scene scene = brume_default_scene();
    scene.fog = &fog;
    scene.lights = &sun;
    scene.light_count = 1;

    brume_frame frame = brume_default_frame();
    memcpy(frame.camera.view_from_world, &renderer->view_from_world, sizeof(Matrix));
    memcpy(frame.camera.clip_from_view, &renderer->clip_from_view, sizeof(Matrix));
    frame.depth.view = renderer->depth.view;
    frame.target = renderer->color.view;
    brume_begin_frame(renderer->fog);
    brume_set_scene(renderer->fog, &scene, NULL);
    brume_record(renderer->fog_view, commands, &frame, NULL);
}

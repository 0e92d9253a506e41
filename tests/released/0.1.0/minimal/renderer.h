/* A stand-in for your engine: a shadow pass and an opaque pass, in plain Vulkan. */
#ifndef RENDERER_H
#define RENDERER_H

#include <vulkan/vulkan.h>

typedef struct Matrix {
    float columns[4][4];
} Matrix;

typedef struct Image {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkExtent2D extent;
} Image;

typedef struct Pass {
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
    VkPipeline pipeline;
    VkExtent2D extent;
} Pass;

typedef struct Renderer {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    VkCommandPool command_pool;
    VkPipelineLayout layout;
    Image color; /* RGBA16F, with STORAGE usage. */
    Image depth; /* D32, like the shadow map. */
    Image shadow_map;
    Pass shadow_pass;
    Pass opaque_pass;

    Matrix view_from_world;
    Matrix clip_from_view;
    Matrix sun_clip_from_world;
    float sun_direction[3];

    struct brume_context* fog;
    struct brume_view* fog_view;
} Renderer;

void fail(const char* message); /* Prints it and exits. */

Renderer create_renderer(VkExtent2D extent);
void destroy_renderer(const Renderer* renderer);
VkCommandBuffer begin_frame(const Renderer* renderer);
/* Leaves colour in GENERAL and both depths in SHADER_READ_ONLY_OPTIMAL, all visible to compute. */
void draw_surfaces(const Renderer* renderer, VkCommandBuffer commands);
/* Submits, waits, and saves the colour image. */
void finish_frame(const Renderer* renderer, VkCommandBuffer commands, const char* ppm_path);

/* In fog.c. */
void create_fog(Renderer* renderer);
void record_fog(const Renderer* renderer, VkCommandBuffer commands);

#endif

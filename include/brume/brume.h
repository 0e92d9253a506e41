/* libbrume: volumetric fog for a Vulkan renderer. docs/integration.md is the guided tour.
 * scene.h describes the scene, and view.h views and frames.
 *
 * In order of use:
 *   once        brume_create_context, then brume_create_view for each camera
 *   each frame  brume_begin_frame, brume_set_scene, then brume_record for each view
 *
 * brume records commands; it never submits, waits, starts a thread or keeps global state. Calls
 * that share a context must not overlap, except where a function says otherwise.
 *
 * Start every struct that has a `struct_size` from its brume_default_* function: that fills in the
 * defaults and lets the struct grow in later versions. Whatever a call is given is copied before
 * it returns. Lengths are metres, angles radians, colours linear RGB, and matrices column-major
 * for column vectors, as in GLSL and glm. */
#ifndef BRUME_BRUME_H
#define BRUME_BRUME_H

#include <vulkan/vulkan_core.h>

/* The library itself is built with plain types, which the planner shares. */
#ifndef BRUME_PLAIN_TYPES
#ifdef BRUME_TYPES_H
#error "Include <brume/brume.h> before <brume/plan.h>, so that scenes take Vulkan's types."
#endif
#define BRUME_VULKAN_TYPES
#endif

#include <brume/scene.h>
#include <brume/view.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct brume_context brume_context; /* Pipelines and the current scene, on one device. */
typedef struct brume_view brume_view;       /* What one camera needs: its grid and lookup set. */

/* ---- Context ---- */

/* What the host's device must be created with. */
typedef struct brume_requirements {
    uint32_t struct_size;
    uint32_t api_version;              /* The least VkApplicationInfo::apiVersion: 1.1. */
    VkQueueFlags queue_flags;          /* Of the queue that runs the commands: compute. */
    VkPhysicalDeviceFeatures features; /* Those to enable: at present none, and no extension. */
    /* Those that compute shaders must have, which need no enabling: at present none. */
    VkSubgroupFeatureFlags subgroup_operations;
} brume_requirements;

typedef struct brume_allocation {
    VkDeviceMemory memory;
    VkDeviceSize offset;
    void* mapped; /* The byte at `offset`. Needed when HOST_VISIBLE was required. */
    void* handle; /* The host's own, such as a VmaAllocation. */
} brume_allocation;

/* Device memory from the host. Give both functions or neither. */
typedef struct brume_memory_callbacks {
    VkResult (*allocate)(void* user, const VkMemoryRequirements* requirements,
                         VkMemoryPropertyFlags required, VkMemoryPropertyFlags preferred,
                         brume_allocation* allocation);
    void (*free)(void* user, const brume_allocation* allocation);
    void* user;
} brume_memory_callbacks;

/* How many different image views of each type one scene may name. Each slot is a branch in the
 * kernels, so ask for what you need. */
typedef struct brume_image_slots {
    uint32_t shadow_2d;        /* To 12. Default 8. */
    uint32_t shadow_2d_array;  /* To 8. Default 2. */
    uint32_t texture_2d;       /* To 24. Default 4. */
    uint32_t texture_3d;       /* To 24. Default 4. */
    uint32_t texture_2d_array; /* To 4. Default 1. */
    uint32_t texture_cube;     /* To 4. Default 1. */
} brume_image_slots;

/* What suits only some cards. It never changes the picture. */
typedef enum brume_tuning {
    BRUME_TUNING_BY_DEVICE = 0, /* PREFETCH_CODE on NVIDIA's, where it was measured; else NONE. */
    BRUME_TUNING_NONE = 1,
    BRUME_TUNING_PREFETCH_CODE = 2, /* A few idle groups fetch the kernels' code early. */
    BRUME_TUNING_MAX_ENUM = 0x7FFFFFFF
} brume_tuning;

typedef struct brume_context_desc {
    uint32_t struct_size;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr; /* Required, like the three handles. */
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    uint32_t frames_in_flight; /* 1 to 8; see brume_begin_frame. Default 2. */
    /* brume_feature bits. Default: FROXEL, MARCH, LAMPS, VOLUMES, COLOR_SHADOW_MAPS and
     * LEAN_KERNELS. */
    uint32_t features;
    brume_image_slots image_slots;
    VkBool32
        debug_labels; /* Label passes; the instance must have VK_EXT_debug_utils. Default no. */
    VkPipelineCache pipeline_cache; /* Optional. */
    brume_memory_callbacks memory;  /* Default: one vkAllocateMemory for each resource. */
    /* Optional. Hears every error, on the thread of the call that failed, and the warning of a
     * scene that follows one with none. */
    void (*log)(void* user, const brume_error* error);
    void* log_user;
    brume_tuning tuning; /* Default BY_DEVICE. */
    /* The queue families that record, draw or look up fog, up to 8. With more than one, brume's
     * resources are concurrent among them. Default none: they are exclusive to one. */
    uint32_t queue_family_count;
    const uint32_t* queue_families;
} brume_context_desc;

/* On failure `*context` is null. */
BRUME_API brume_result brume_create_context(const brume_context_desc* desc, brume_context** context,
                                            brume_error* error);

/* Also destroys the context's views and packs. The GPU must have finished with all of them. */
BRUME_API void brume_destroy_context(brume_context* context);

/* Starts a frame. The caller promises that the GPU has finished the frame that began
 * `frames_in_flight` calls ago: its memory is reused, and what was destroyed then is freed. */
BRUME_API void brume_begin_frame(brume_context* context);

/* Tells brume that nothing recorded since brume_begin_frame will be submitted. That call then does
 * not count as a frame, and the next one takes its place. */
BRUME_API void brume_drop_frame(brume_context* context);

/* Replaces the scene for all later brume_record calls; a refusal keeps the old one. It may be
 * called between two views of a frame, to give each its own cascades. Image views and descriptor
 * sets that it names must live until the last frame recorded with them has finished. */
BRUME_API brume_result brume_set_scene(brume_context* context, const brume_scene* scene,
                                       brume_error* error);

/* What the current scene had to leave out, or null. A lamp whose shadow maps find none of the
 * image_slots free loses its shadow; this names the first. It is good until the next scene. */
BRUME_API const brume_error* brume_get_warning(const brume_context* context);

/* ---- Packs: compiled fog shaders ---- */

typedef struct brume_pack_desc {
    uint32_t struct_size;
    const void* bytes; /* From `brume compile` or libbrume-compiler. A pack is code: trust it. */
    size_t byte_count;
    /* The layout of set 2, for a pack compiled with the host's visibility(). Default none. */
    VkDescriptorSetLayout visibility_set_layout;
} brume_pack_desc;

/* Builds the pack's pipelines, which can take a second. It may run on any thread, alongside other
 * calls on the context. BRUME_ERROR_BAD_PACK: damaged, or made for other kernels; recompile it. */
BRUME_API brume_result brume_create_pack(brume_context* context, const brume_pack_desc* desc,
                                         brume_pack** pack, brume_error* error);

/* Safe at any time: the pack lives on while the current scene or a frame in flight uses it. */
BRUME_API void brume_destroy_pack(brume_pack* pack);

/* ---- Views ---- */

/* On failure `*view` is null. */
BRUME_API brume_result brume_create_view(brume_context* context, const brume_view_desc* desc,
                                         brume_view** view, brume_error* error);

/* Resizes or reconfigures a view. Safe with frames in flight; a failure leaves it as it was. */
BRUME_API brume_result brume_update_view(brume_view* view, const brume_view_desc* desc,
                                         brume_error* error);

/* Safe with frames in flight. */
BRUME_API void brume_destroy_view(brume_view* view);

/* Records the view's fog, at most once a frame, outside any render pass. It changes the command
 * buffer's compute pipeline, sets and push constants. A refusal records nothing.
 *
 * All images are used in the COMPUTE_SHADER stage, and must be owned by the queue's family. Before
 * the call, make depth, shadow maps and textures visible to SHADER_READ, and the target to
 * SHADER_READ and SHADER_WRITE. They keep their layouts. Afterwards, wait for COMPUTE_SHADER and
 * SHADER_WRITE before using the target or the lookup set. Submit all that you record, in order,
 * or call brume_drop_frame. */
BRUME_API brume_result brume_record(brume_view* view, VkCommandBuffer commands,
                                    const brume_frame* frame, brume_error* error);

#define BRUME_MAX_VIEWS_AT_ONCE 32

/* brume_record for several views of one context, with frames[i] for views[i]. They share their
 * barriers, so the GPU works on all at once: use it for stereo, split screen and cube faces. Their
 * targets must not overlap. The first view's timings hold the time of all, as one pass. */
BRUME_API brume_result brume_record_views(brume_view* const* views, const brume_frame* frames,
                                          uint32_t count, VkCommandBuffer commands,
                                          brume_error* error);

/* brume_record in two halves, for a host that lights its surfaces with brume_sun_transmittance or
 * brume_cookie_at. After the first half and a barrier, those two can use the lookup set. Depth, the
 * target and (without multiple_scattering) shadow maps need be ready only for the second half,
 * which may be left out, and may go in a later command buffer. No brume_set_scene or
 * brume_update_view may come between them. */
BRUME_API brume_result brume_record_light(brume_view* view, VkCommandBuffer commands,
                                          const brume_frame* frame, brume_error* error);
BRUME_API brume_result brume_record_fog(brume_view* view, VkCommandBuffer commands,
                                        brume_error* error);

/* The subpass, or the dynamic rendering, that a view with BRUME_OUTPUT_DRAW draws in. The fog goes
 * to its first colour attachment. If it has others, the device needs `independentBlend`. */
typedef struct brume_draw_pass {
    uint32_t struct_size;
    VkRenderPass render_pass; /* Default none: dynamic rendering. */
    uint32_t subpass;
    uint32_t color_count;          /* Of colour attachments, 1 to 8. Default 1. */
    VkSampleCountFlagBits samples; /* Default 0: the view's depth_samples. */
    /* For dynamic rendering only, as in VkPipelineRenderingCreateInfo. */
    VkFormat color_formats[8];
    VkFormat depth_format;
    VkFormat stencil_format;
    uint32_t view_mask;
} brume_draw_pass;

/* Builds the view's graphics pipelines, and is safe with frames in flight. They outlast any
 * brume_update_view that keeps depth_samples and view_mask. */
BRUME_API brume_result brume_set_draw_pass(brume_view* view, const brume_draw_pass* pass,
                                           brume_error* error);

/* Blends in the fog of this frame's brume_record, inside that pass. It reads none of the host's
 * images, and needs no barrier on the same queue. It changes the command buffer's graphics
 * pipeline, set 0, push constants, viewport and scissor. Several threads may call it at once. */
BRUME_API brume_result brume_record_draw(const brume_view* view, VkCommandBuffer commands,
                                         brume_error* error);

/* The view's OWN lookup texture, in the GENERAL layout; otherwise null. It stays the same until
 * brume_update_view, and needs no barrier on the queue that fills it. */
BRUME_API VkImageView brume_get_lookup_texture(const brume_view* view);

/* A linear, clamped sampler to read it with. The context owns it. */
BRUME_API VkSampler brume_get_lookup_sampler(const brume_context* context);

/* For the lookup texture, the view's or the host's, that the last brume_record fills. */
BRUME_API brume_lookup_constants brume_get_lookup_constants(const brume_view* view);

/* The layout of the set that <brume/lookup.glsl> reads, for all shader stages. The context owns it.
 */
BRUME_API VkDescriptorSetLayout brume_get_lookup_layout(const brume_context* context);

/* The set for this frame, after brume_record has built a grid; otherwise null. A context with
 * SELF_SHADOW or COOKIES has one without a grid too, for all but brume_fog_at. It names the scene's
 * shadow maps and cookies, so they must keep their layouts while it is in use. */
BRUME_API VkDescriptorSet brume_get_lookup_set(const brume_view* view);

#define BRUME_MAX_PASSES 12

typedef struct brume_pass_time {
    const char* name; /* A string constant. */
    float gpu_us;
} brume_pass_time;

typedef struct brume_view_stats {
    uint32_t struct_size;
    uint64_t memory_bytes; /* All the device memory that the view holds. */
    /* With `timings`: the frame that the last brume_begin_frame retired. pass_count is 0 if the
     * view was not recorded in it. */
    float gpu_us;
    uint32_t pass_count;
    brume_pass_time passes[BRUME_MAX_PASSES]; /* If there are more, the last holds the rest. */
} brume_view_stats;

/* Call it between brume_begin_frame and brume_record. It does not wait. */
BRUME_API void brume_get_view_stats(const brume_view* view, brume_view_stats* stats);

/* ---- Defaults ---- */

/* Each fills the first `size` bytes of a struct. Call them through the wrappers below. */
BRUME_API void brume_init_requirements(brume_requirements* requirements, size_t size);
BRUME_API void brume_init_context_desc(brume_context_desc* desc, size_t size);
BRUME_API void brume_init_pack_desc(brume_pack_desc* desc, size_t size);
BRUME_API void brume_init_draw_pass(brume_draw_pass* pass, size_t size);
BRUME_API void brume_init_view_stats(brume_view_stats* stats, size_t size);

BRUME_DEFINE_DEFAULT(requirements) /* brume_requirements brume_default_requirements(void) */
BRUME_DEFINE_DEFAULT(context_desc) /* brume_context_desc brume_default_context_desc(void) */
BRUME_DEFINE_DEFAULT(pack_desc)    /* brume_pack_desc brume_default_pack_desc(void) */
BRUME_DEFINE_DEFAULT(draw_pass)    /* brume_draw_pass brume_default_draw_pass(void) */
BRUME_DEFINE_DEFAULT(view_stats)   /* brume_view_stats brume_default_view_stats(void) */

#ifdef __cplusplus
}
#endif

#endif

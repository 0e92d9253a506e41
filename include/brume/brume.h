/* libbrume: volumetric fog for a Vulkan renderer. docs/integration.md is the guided tour.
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

#include <brume/common.h>
#include <brume/scene.h>
#include <vulkan/vulkan_core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct brume_context brume_context; /* Pipelines and the current scene, on one device. */
typedef struct brume_view brume_view;       /* What one camera needs: its grid and lookup set. */

/* ---- Context ---- */

/* What the host's device must be created with. */
typedef struct brume_requirements {
    uint32_t struct_size;
    uint32_t api_version;              /* The least VkApplicationInfo::apiVersion: 1.2. */
    VkQueueFlags queue_flags;          /* Of the queue that runs the commands: compute. */
    VkPhysicalDeviceFeatures features; /* Those to enable: at present none, and no extension. */
    /* Those that compute shaders must have, which need no enabling: basic and quad. */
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

/* What a context's kernels can do. All pipelines are built up front, so recording never compiles;
 * leaving out what a game never uses makes them quicker to build and to run. */
typedef enum brume_feature {
    BRUME_FEATURE_FROXEL = 1 << 0, /* Also needed by any view with `lookup`. */
    BRUME_FEATURE_MARCH = 1 << 1,
    BRUME_FEATURE_REFERENCE = 1 << 2,
    BRUME_FEATURE_INSPECT = 1 << 3, /* brume_frame::inspect. */
    BRUME_FEATURE_LAMPS = 1 << 4,   /* Point and spot lights. */
    BRUME_FEATURE_VOLUMES = 1 << 5,
    BRUME_FEATURE_COLOR_SHADOW_MAPS = 1 << 6, /* Shadow maps in colour formats. */
    BRUME_FEATURE_SELF_SHADOW = 1 << 7,       /* brume_fog::self_shadow. */
    BRUME_FEATURE_COOKIES = 1 << 8,           /* brume_light::cookie. */
    BRUME_FEATURE_SHAPED_AMBIENT = 1 << 9,    /* brume_fog::sky_harmonics and ambient_texture. */
    BRUME_FEATURE_MAX_ENUM = 0x7FFFFFFF
} brume_feature;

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

typedef struct brume_context_desc {
    uint32_t struct_size;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr; /* Required, like the three handles. */
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    uint32_t frames_in_flight; /* 1 to 8; see brume_begin_frame. Default 2. */
    /* brume_feature bits. Default: FROXEL, MARCH, LAMPS, VOLUMES and COLOR_SHADOW_MAPS. */
    uint32_t features;
    brume_image_slots image_slots;
    VkBool32
        debug_labels; /* Label passes; the instance must have VK_EXT_debug_utils. Default no. */
    VkPipelineCache pipeline_cache; /* Optional. */
    brume_memory_callbacks memory;  /* Default: one vkAllocateMemory for each resource. */
    /* Optional. Hears every error, on the thread of the call that failed. */
    void (*log)(void* user, const brume_error* error);
    void* log_user;
} brume_context_desc;

/* On failure `*context` is null. */
BRUME_API brume_result brume_create_context(const brume_context_desc* desc, brume_context** context,
                                            brume_error* error);

/* Also destroys the context's views and packs. The GPU must have finished with all of them. */
BRUME_API void brume_destroy_context(brume_context* context);

/* Starts a frame. The caller promises that the GPU has finished the frame that began
 * `frames_in_flight` calls ago: its memory is reused, and what was destroyed then is freed. */
BRUME_API void brume_begin_frame(brume_context* context);

/* Replaces the scene for all later brume_record calls; a refusal keeps the old one. It may be
 * called between two views of a frame, to give each its own cascades. Image views and descriptor
 * sets that it names must live until the last frame recorded with them has finished. */
BRUME_API brume_result brume_set_scene(brume_context* context, const brume_scene* scene,
                                       brume_error* error);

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

/* The pack's shaders, in the order that brume_volume::shader counts. Null past the last.
 * The pointer lives as long as the pack. */
BRUME_API const brume_shader_info* brume_get_shader(const brume_pack* pack, uint32_t index);

/* ---- Views ---- */

typedef enum brume_method {
    BRUME_METHOD_FROXEL = 0,    /* A camera-aligned grid. The fastest at a given error. */
    BRUME_METHOD_MARCH = 1,     /* Dithered rays at reduced size, for a host with TAA. */
    BRUME_METHOD_REFERENCE = 2, /* Brute force, for checking the others. Not real-time. */
    BRUME_METHOD_MAX_ENUM = 0x7FFFFFFF
} brume_method;

typedef enum brume_quality {
    BRUME_QUALITY_LOW = 0,
    BRUME_QUALITY_MEDIUM = 1,
    BRUME_QUALITY_HIGH = 2,
    BRUME_QUALITY_MAX_ENUM = 0x7FFFFFFF
} brume_quality;

typedef enum brume_output {
    BRUME_OUTPUT_COMPOSITE = 0, /* target.rgb = target.rgb * transmittance + light; alpha kept. */
    BRUME_OUTPUT_FOG_IMAGE = 1, /* target = (light, transmittance), for the host to blend. */
    BRUME_OUTPUT_MAX_ENUM = 0x7FFFFFFF
} brume_output;

typedef struct brume_view_desc {
    uint32_t struct_size;
    VkExtent2D max_extent; /* The largest viewport, in pixels: 1 to 16384 each way. Required. */
    brume_method method;   /* Default FROXEL. */
    brume_quality quality; /* Default MEDIUM. */
    /* These four override the quality preset unless they are 0, the default. */
    uint32_t grid_rows;   /* 4 to 540, rounded so that a cell is an even number of pixels. */
    uint32_t grid_slices; /* 4 to 128. */
    float march_scale;    /* Rays per pixel along each axis, 0.125 to 1. */
    uint32_t march_steps; /* 2 to 256. */
    brume_output output;  /* Default COMPOSITE. */
    /* R16G16B16A16_SFLOAT (default), R32G32B32A32_SFLOAT or, to COMPOSITE, B10G11R11_UFLOAT. */
    VkFormat target_format;
    VkSampleCountFlagBits depth_samples; /* Default 1. With more, a pixel takes its nearest. */
    VkBool32 lookup;   /* MARCH and REFERENCE also build a grid for the lookup set. Default no. */
    VkBool32 temporal; /* FROXEL jitters its samples and blends in earlier frames. Default no. */
    VkBool32 timings;  /* Write timestamps for brume_get_view_stats. Default no. */
} brume_view_desc;

/* On failure `*view` is null. */
BRUME_API brume_result brume_create_view(brume_context* context, const brume_view_desc* desc,
                                         brume_view** view, brume_error* error);

/* Resizes or reconfigures a view. Safe with frames in flight; a failure leaves it as it was. */
BRUME_API brume_result brume_update_view(brume_view* view, const brume_view_desc* desc,
                                         brume_error* error);

/* Safe with frames in flight. */
BRUME_API void brume_destroy_view(brume_view* view);

/* An orthographic matrix with reversed depth equals one of the other handedness, so its order is
 * inferred from the camera standing at the near end of the depth range. Where the camera stands
 * amid the range, as with near = -far, it must be stated. */
typedef enum brume_depth_order {
    BRUME_DEPTH_ORDER_INFERRED = 0,
    BRUME_DEPTH_ORDER_STANDARD = 1, /* 0 at the near plane. */
    BRUME_DEPTH_ORDER_REVERSED = 2, /* 1 at the near plane. */
    BRUME_DEPTH_ORDER_MAX_ENUM = 0x7FFFFFFF
} brume_depth_order;

/* Handedness, depth direction, infinite, off-axis, oblique and orthographic projections are all
 * read from the matrices. */
typedef struct brume_camera {
    float view_from_world[16]; /* A rotation, or a reflection, and a translation. */
    float clip_from_view[16];  /* To Vulkan's clip space (depth 0 to 1), without jitter. */
    float jitter_pixels[2];    /* How far TAA jitter moved the picture right and down. Default 0. */
    VkBool32 flip_y;           /* The picture was drawn with a negative viewport height. */
    brume_depth_order depth_order; /* Only orthographic cameras use it. Default INFERRED. */
} brume_camera;

/* The depth of the opaque surfaces. Without it the grid is built out to max_distance everywhere. */
typedef struct brume_depth {
    VkImageView view;     /* 2D, one aspect, SAMPLED usage. Default none. */
    VkImageLayout layout; /* Default SHADER_READ_ONLY_OPTIMAL. */
    /* PROJECTED (default): the far plane means no surface. LINEAR: so do 0, infinity and NaN. */
    brume_depth_encoding encoding;
    float metres_per_unit; /* LINEAR: view depth is the texel times this. Default 1. */
} brume_depth;

/* Pictures of what brume sees. Each replaces the target's colour with a number in all channels. */
typedef enum brume_inspect {
    BRUME_INSPECT_NONE = 0,
    BRUME_INSPECT_DENSITY = 1,      /* Extinction in 1/m at `inspect_distance` along each ray. */
    BRUME_INSPECT_LAMP_COUNT = 2,   /* Lamps that are candidates at the pixel's place on screen. */
    BRUME_INSPECT_VOLUME_COUNT = 3, /* Volumes, likewise. */
    BRUME_INSPECT_MAX_ENUM = 0x7FFFFFFF
} brume_inspect;

typedef struct brume_frame {
    uint32_t struct_size;
    brume_camera camera;
    VkRect2D viewport; /* Within depth and target alike. Default: max_extent, at the corner. */
    brume_depth depth;
    VkImageView target; /* 2D, STORAGE usage, GENERAL layout. Default none: only build the grid. */
    float pre_exposure; /* The host's colours are radiance times this; so is the fog. Default 1. */
    /* Picks MARCH's dither and `temporal`'s jitter. Count frames here for either. Default 0. */
    uint32_t sample_index;
    VkBool32 cut; /* `temporal` forgets earlier frames. Default no. */
    /* REFERENCE draws only `row_count` rows of the viewport from `first_row`, so that a host can
     * spread a picture over submissions. Default 0 and 0: all rows. */
    uint32_t first_row;
    uint32_t row_count;
    brume_inspect inspect;  /* Default NONE. */
    float inspect_distance; /* Default 10. */
} brume_frame;

/* Records the view's fog, at most once a frame, outside any render pass. It changes the command
 * buffer's compute pipeline, sets and push constants. A refusal records nothing.
 *
 * All images are used in the COMPUTE_SHADER stage, and must be owned by the queue's family. Before
 * the call, make depth, shadow maps and textures visible to SHADER_READ, and the target to
 * SHADER_READ and SHADER_WRITE. They keep their layouts. Afterwards, wait for COMPUTE_SHADER and
 * SHADER_WRITE before using the target or the lookup set. Submit all that you record, in order. */
BRUME_API brume_result brume_record(brume_view* view, VkCommandBuffer commands,
                                    const brume_frame* frame, brume_error* error);

/* brume_record in two halves, for a host that lights its surfaces with brume_sun_transmittance or
 * brume_cookie_at. After the first half and a barrier, those two can use the lookup set. Depth, the
 * target and shadow maps need be ready only for the second half, which may be left out, and may go
 * in a later command buffer. No brume_set_scene or brume_update_view may come between them. */
BRUME_API brume_result brume_record_light(brume_view* view, VkCommandBuffer commands,
                                          const brume_frame* frame, brume_error* error);
BRUME_API brume_result brume_record_fog(brume_view* view, VkCommandBuffer commands,
                                        brume_error* error);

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
    brume_pass_time passes[BRUME_MAX_PASSES];
} brume_view_stats;

/* Call it between brume_begin_frame and brume_record. It does not wait. */
BRUME_API void brume_get_view_stats(const brume_view* view, brume_view_stats* stats);

/* ---- Defaults ---- */

/* Each fills the first `size` bytes of a struct. Call them through the wrappers below. */
BRUME_API void brume_init_requirements(brume_requirements* requirements, size_t size);
BRUME_API void brume_init_context_desc(brume_context_desc* desc, size_t size);
BRUME_API void brume_init_pack_desc(brume_pack_desc* desc, size_t size);
BRUME_API void brume_init_view_desc(brume_view_desc* desc, size_t size);
BRUME_API void brume_init_frame(brume_frame* frame, size_t size);
BRUME_API void brume_init_view_stats(brume_view_stats* stats, size_t size);

BRUME_DEFINE_DEFAULT(requirements) /* brume_requirements brume_default_requirements(void) */
BRUME_DEFINE_DEFAULT(context_desc) /* brume_context_desc brume_default_context_desc(void) */
BRUME_DEFINE_DEFAULT(pack_desc)    /* brume_pack_desc brume_default_pack_desc(void) */
BRUME_DEFINE_DEFAULT(view_desc)    /* brume_view_desc brume_default_view_desc(void) */
BRUME_DEFINE_DEFAULT(frame)        /* brume_frame brume_default_frame(void) */
BRUME_DEFINE_DEFAULT(view_stats)   /* brume_view_stats brume_default_view_stats(void) */

#ifdef __cplusplus
}
#endif

#endif

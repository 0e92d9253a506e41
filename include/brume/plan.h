/* brume's planner: fog for any graphics API. A scene and a frame go in. Out come the resources to
 * make, the bytes to upload, and the dispatches and draws to run. A back end carries those out;
 * <brume/brume.h> is the one for Vulkan, and docs/planner.md is the guide.
 *
 * In order of use:
 *   once        brume_create_planner, then brume_create_planner_view for each camera;
 *               build a pipeline for each kernel that those list
 *   each frame  brume_set_planner_scene, then brume_plan_frame for each view
 *
 * The planner touches no device, starts no thread and keeps no global state. Calls that share a
 * planner must not overlap, except where a function says otherwise. Start every struct that has a
 * `struct_size` from its brume_default_* function. The structs that the planner hands out may still
 * change between minor versions, so build a back end with the library that it runs on. */
#ifndef BRUME_PLAN_H
#define BRUME_PLAN_H

#include <brume/scene.h>
#include <brume/view.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct brume_planner brume_planner;           /* Kernels, and the current scene. */
typedef struct brume_planner_view brume_planner_view; /* One camera's resources and plan. */

/* ---- Planner ---- */

/* What the device can do. The defaults are what every WebGPU device can. A request past one of
 * these is refused with BRUME_ERROR_LIMIT and the member's name. */
typedef struct brume_caps {
    uint32_t struct_size;
    uint32_t max_image_side_2d; /* Default 8192. */
    uint32_t max_image_side_3d; /* Default 2048. */
    uint32_t max_group_threads; /* Default 256. */
    uint64_t max_buffer_bytes;  /* In one binding. Default 128 MiB. */
    uint32_t max_shared_bytes;  /* In one group. Default 16384. */
    /* In one kernel. Defaults: 8, 16, 4 and 16. */
    uint32_t max_storage_buffers;
    uint32_t max_sampled_images;
    uint32_t max_storage_images;
    uint32_t max_samplers;
    /* After so many turns in all, the driver ends a thread's loops. Default 0: it never does. */
    uint32_t max_loop_turns;
    /* A dispatch's constants, up to 128 bytes, are pushed. Default no: they are a uniform buffer.
     */
    brume_bool push_constants;
    brume_bool quad_operations; /* And votes, in compute. They speed up one kernel. Default no. */
    brume_bool stores_rg16f;    /* As a storage image. It halves the fog maps. Default no. */
    brume_bool stores_rg11b10f; /* As a storage image, so that it can be the target. Default no. */
    /* A dispatch may read an image through one binding and write it through another. Default no:
     * BRUME_OUTPUT_COMPOSITE then needs brume_frame::source. */
    brume_bool composites_in_place;
    /* Tuning, for a GPU so large that it mostly waits for the kernels' code to come from memory: a
     * few groups do needless work, which fetches that code early. Default no. */
    brume_bool prefetches_code;
    /* Layouts in which an image cannot be sampled, and is refused. Up to 16. Default none. */
    uint32_t unreadable_layout_count;
    const brume_layout* unreadable_layouts;
    /* As in Vulkan. Default no: up, as in WebGPU, Direct3D and Metal. */
    brume_bool clip_y_points_down;
} brume_caps;

/* How many different images of each kind one scene may name. Each is a binding and a branch in the
 * kernels that read it. A table whose feature is off has no slots. */
typedef struct brume_table_sizes {
    uint32_t depth_2d;      /* Shadow maps in depth formats. To 12. Default 4. */
    uint32_t depth_array;   /* To 8. Default 1. */
    uint32_t color_2d;      /* Shadow maps in colour formats. To 12. Default 1. */
    uint32_t color_array;   /* To 8. Default 0. */
    uint32_t cookie;        /* To 12. Default 2. */
    uint32_t texture_2d;    /* To 24. Default 2. */
    uint32_t texture_3d;    /* To 24. Default 2. */
    uint32_t texture_array; /* To 4. Default 1. */
    uint32_t texture_cube;  /* To 4. Default 1. */
} brume_table_sizes;

typedef struct brume_planner_desc {
    uint32_t struct_size;
    /* brume_feature bits. Default: FROXEL, MARCH, LAMPS, VOLUMES, COLOR_SHADOW_MAPS and
     * LEAN_KERNELS. */
    uint32_t features;
    const brume_caps* caps; /* Default null: brume_default_caps(). */
    brume_table_sizes tables;
} brume_planner_desc;

/* On failure `*planner` is null. */
BRUME_API brume_result brume_create_planner(const brume_planner_desc* desc, brume_planner** planner,
                                            brume_error* error);

/* Destroy its views and unload its packs first. Accepts null. */
BRUME_API void brume_destroy_planner(brume_planner* planner);

/* Checks and copies the scene for all later plans; a refusal keeps the old one. */
BRUME_API brume_result brume_set_planner_scene(brume_planner* planner, const brume_scene* scene,
                                               brume_error* error);

/* What the current scene had to leave out, or null. A lamp whose shadow maps find no slot loses its
 * shadow; this names the first. It is good until the next scene. */
BRUME_API const brume_error* brume_get_planner_warning(const brume_planner* planner);

/* Reads a pack, for brume_scene::pack and brume_get_shader. It may run on any thread, alongside
 * other calls on the planner. On failure `*pack` is null. */
BRUME_API brume_result brume_load_pack(const brume_planner* planner, const void* bytes,
                                       size_t byte_count, brume_pack** pack, brume_error* error);

/* Whether it was compiled with the host's visibility(), and so needs brume_scene::visibility_set.
 */
BRUME_API brume_bool brume_pack_has_visibility(const brume_pack* pack);

/* A place for the back end's own pointer, which is null at first. */
BRUME_API void** brume_get_pack_user(brume_pack* pack);

/* Safe at any time: the pack's kernels live on while the current scene uses them. Accepts null. */
BRUME_API void brume_unload_pack(brume_pack* pack);

/* Its resources' sizes and its method are fixed. On failure `*view` is null. */
BRUME_API brume_result brume_create_planner_view(brume_planner* planner,
                                                 const brume_view_desc* desc,
                                                 brume_planner_view** view, brume_error* error);

/* Accepts null. */
BRUME_API void brume_destroy_planner_view(brume_planner_view* view);

/* ---- Kernels ---- */

typedef enum brume_slot_kind {
    BRUME_SLOT_CONSTANTS = 0, /* A uniform buffer that holds brume_dispatch::constants. */
    BRUME_SLOT_UNIFORM_BUFFER = 1,
    BRUME_SLOT_STORAGE_BUFFER = 2,
    BRUME_SLOT_SAMPLER = 3,
    BRUME_SLOT_COMPARE_SAMPLER = 4,  /* Linear and clamped; it passes for "less or equal". */
    BRUME_SLOT_DEPTH_IMAGE = 5,      /* Read through the compare sampler. */
    BRUME_SLOT_FILTERED_IMAGE = 6,   /* Read through any other. */
    BRUME_SLOT_UNFILTERED_IMAGE = 7, /* Of depth or colour, and read texel by texel. */
    BRUME_SLOT_MULTISAMPLED_IMAGE = 8,
    BRUME_SLOT_STORAGE_IMAGE = 9,
    BRUME_SLOT_KIND_MAX_ENUM = 0x7FFFFFFF
} brume_slot_kind;

/* The bits of a sampler's mode. Without them it is nearest, of level 0 only, and clamped. */
#define BRUME_SAMPLER_LINEAR 1u
#define BRUME_SAMPLER_MIPMAPS 2u
#define BRUME_SAMPLER_REPEAT 4u

/* One binding of set 0, as a kernel declares it. */
typedef struct brume_slot {
    uint32_t binding;
    brume_slot_kind kind;
    const char* name;
    brume_image_type image_type; /* Of an image. */
    brume_format format;         /* Of a storage image. */
    uint32_t sampler_mode;       /* Of a sampler. */
    brume_bool is_written;       /* A storage image is then not read; a buffer may be. */
} brume_slot;

/* The factors of a draw's colour and of the target's, which are then added. The target keeps its
 * alpha, so those of alpha are always ZERO and ONE. */
typedef enum brume_blend {
    BRUME_BLEND_NONE = 0,     /* It is a compute kernel. */
    BRUME_BLEND_FOG = 1,      /* ONE, SRC_ALPHA. */
    BRUME_BLEND_MULTIPLY = 2, /* ZERO, SRC_COLOR. */
    BRUME_BLEND_ADD = 3,      /* ONE, ONE. */
    BRUME_BLEND_MAX_ENUM = 0x7FFFFFFF
} brume_blend;

typedef struct brume_kernel {
    const char* name;    /* Such as "grid". */
    const char* variant; /* With the name, it tells apart the kernels of a planner or a pack. */
    /* The entry point is "main". It has no specialisation constants and no arrays of images. */
    const uint32_t* spirv;
    size_t spirv_word_count;
    const brume_slot* slots; /* Just those that it uses, in the order of their bindings. */
    uint32_t slot_count;
    uint32_t constant_bytes;   /* A multiple of 16, up to 128. */
    brume_bool reads_host_set; /* Its pack has a visibility(), which keeps its own in set 2. */
    void* user;                /* Null at first. The back end may keep its pipeline here. */
    /* Null for a compute kernel. Otherwise `spirv` is the fragment shader, and the slots and the
     * constants are those of both stages. */
    const uint32_t* vertex_spirv;
    size_t vertex_spirv_word_count;
    brume_blend blend;
} brume_kernel;

typedef struct brume_kernel_list {
    brume_kernel* const* kernels;
    uint32_t count;
} brume_kernel_list;

/* Dispatches use only kernels of these three lists: the planner's, the scene's pack's and the
 * view's. A list lives as long as its owner. A view's kernels belong to the planner, so views share
 * them.
 */
BRUME_API brume_kernel_list brume_get_planner_kernels(const brume_planner* planner);
BRUME_API brume_kernel_list brume_get_pack_kernels(const brume_pack* pack);
BRUME_API brume_kernel_list brume_get_view_kernels(const brume_planner_view* view);

/* The kernels of the view's draws, if its output is DRAW. Each needs a pipeline for the target's
 * format and samples: a triangle list with no vertex buffers, no culling, no depth test or write,
 * and one colour output. They belong to the planner too. */
BRUME_API brume_kernel_list brume_get_view_draw_kernels(const brume_planner_view* view);

typedef struct brume_slot_list {
    const brume_slot* slots;
    uint32_t count;
} brume_slot_list;

/* What <brume/lookup.glsl> declares. It lives as long as the planner. */
BRUME_API brume_slot_list brume_get_lookup_slots(const brume_planner* planner);

/* ---- Plans ---- */

typedef enum brume_resource_kind {
    BRUME_RESOURCE_UNUSED = 0,
    /* A uniform or storage buffer that each plan fills anew, so a frame in flight needs its own. */
    BRUME_RESOURCE_UPLOADED_BUFFER = 1,
    BRUME_RESOURCE_BUFFER = 2, /* Only kernels write it. Dispatches may take their size from it. */
    BRUME_RESOURCE_IMAGE = 3,  /* Kernels store to it and sample it. It has one level. */
    BRUME_RESOURCE_KIND_MAX_ENUM = 0x7FFFFFFF
} brume_resource_kind;

/* Something for the back end to make. It needs no contents at first, and keeps them afterwards. */
typedef struct brume_resource {
    const char* name;
    brume_resource_kind kind;
    uint32_t generation; /* When it changes, make the resource again. An unused one's is 0. */
    uint64_t byte_count; /* Of a buffer. */
    brume_image_type image_type;
    brume_format format;
    uint32_t size[3]; /* Of an image, in texels. */
} brume_resource;

#define BRUME_MAX_RESOURCES 24
#define BRUME_NO_RESOURCE UINT32_MAX

typedef struct brume_resource_list {
    const brume_resource* resources; /* An index into these is a resource's id, in every plan. */
    uint32_t count;
} brume_resource_list;

/* What the view needs so far, so that a back end can make it before the first plan. */
BRUME_API brume_resource_list brume_get_view_resources(const brume_planner_view* view);

/* The id of the view's OWN lookup texture, which is never made again; or BRUME_NO_RESOURCE. */
BRUME_API uint32_t brume_get_view_lookup_texture(const brume_planner_view* view);

typedef struct brume_upload {
    uint32_t resource;
    uint64_t offset; /* In bytes. It and byte_count are multiples of 4. */
    const void* bytes;
    uint64_t byte_count;
} brume_upload;

/* What goes in a slot. An image's slot with neither a resource nor an image is never read, and
 * takes any image of its kind. Samplers and constants need neither. */
typedef struct brume_binding {
    const brume_slot* slot;
    uint32_t resource; /* Or BRUME_NO_RESOURCE. */
    brume_layout layout;
    brume_image image; /* The host's, with its layout. Storage images have no layout. */
} brume_binding;

typedef struct brume_dispatch {
    const char* pass; /* A string constant, for labels and timings. Neighbours may share it. */
    brume_kernel* kernel;
    /* One for each of the kernel's slots. Dispatches that have the same share the pointer. */
    const brume_binding* bindings;
    const void* constants; /* kernel->constant_bytes of them. */
    uint32_t groups[3];
    /* Unless it is BRUME_NO_RESOURCE, the first three words of this buffer replace `groups`. */
    uint32_t indirect_resource;
    /* It must wait for all of the plan's dispatches of a lower step, and for no others. Steps count
     * up from 0, and skip none. Several views' plans may be merged by step, and so share their
     * barriers. */
    uint32_t step;
} brume_dispatch;

/* It reads only the view's resources. Under MSAA it picks its samples by the sample mask, so it
 * needs no shading at the sample rate. */
typedef struct brume_draw {
    brume_kernel* kernel;
    const brume_binding* bindings; /* These two are as a dispatch's. */
    const void* constants;
    uint32_t vertex_count; /* Of one instance. */
    brume_rect rect;       /* The viewport, of positive height, and the scissor. */
} brume_draw;

/* First make what has a new generation, then upload, then dispatch. The first dispatch must wait
 * for the view's last plan, its draws, and whatever read its lookups. */
typedef struct brume_plan {
    brume_resource_list resources;
    const brume_upload* uploads;
    uint32_t upload_count;
    const brume_dispatch* dispatches;
    uint32_t dispatch_count;
    /* This many come first and read neither depth nor the target, and shadow maps only for
     * multiple_scattering. After them the lookup's brume_sun_transmittance and brume_cookie_at
     * hold. */
    uint32_t light_dispatch_count;
    /* One for each lookup slot; or null, if the view has nothing to look up. */
    const brume_binding* lookup_bindings;
    brume_host_set host_set; /* For kernels with reads_host_set. */
    /* To run in order, after all dispatches. A frame with no fog in view has none. */
    const brume_draw* draws;
    uint32_t draw_count;
    uint32_t lookup_texture;                 /* As brume_get_view_lookup_texture gives it. */
    brume_lookup_constants lookup_constants; /* If the plan fills either kind. */
    const uint32_t* host_offsets;            /* The dynamic offsets of host_set. */
    uint32_t host_offset_count;
} brume_plan;

/* Plans one frame of a view. The plan is good until the view's next plan or the planner's next
 * scene. Once a scene has stopped growing, this allocates nothing. If a plan is not carried out,
 * set `cut` in the next frame. On failure `*plan` is null. */
BRUME_API brume_result brume_plan_frame(brume_planner_view* view, const brume_frame* frame,
                                        const brume_plan** plan, brume_error* error);

/* ---- Defaults ---- */

/* Each fills the first `size` bytes of a struct. Call them through the wrappers below. */
BRUME_API void brume_init_caps(brume_caps* caps, size_t size);
BRUME_API void brume_init_planner_desc(brume_planner_desc* desc, size_t size);

BRUME_DEFINE_DEFAULT(caps)         /* brume_caps brume_default_caps(void) */
BRUME_DEFINE_DEFAULT(planner_desc) /* brume_planner_desc brume_default_planner_desc(void) */

#ifdef __cplusplus
}
#endif

#endif

/* What is asked of libbrume: its features, each camera's view, and each frame of a view. Include
 * <brume/brume.h> or <brume/plan.h>, not this. */
#ifndef BRUME_VIEW_H
#define BRUME_VIEW_H

#include <brume/common.h>
#include <brume/types.h>

#ifdef __cplusplus
extern "C" {
#endif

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
    /* Also build smaller kernels for the frames that have less in view, which then run faster. */
    BRUME_FEATURE_LEAN_KERNELS = 1 << 10,
    BRUME_FEATURE_MULTIPLE_SCATTERING = 1 << 11, /* It brings SELF_SHADOW and VOLUMES with it. */
    BRUME_FEATURE_TINT = 1 << 12,                /* brume_fog::extinction_tint. */
    BRUME_FEATURE_DISTANCE = 1 << 13,            /* brume_fog::far_distance and what follows it. */
    BRUME_FEATURE_AREA_LIGHTS = 1 << 14,         /* It brings LAMPS with it. */
    BRUME_FEATURE_PARABOLOIDS = 1 << 15,         /* Shadow maps with BRUME_DEPTH_PARABOLOID. */
    BRUME_FEATURE_MAX_ENUM = 0x7FFFFFFF
} brume_feature;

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
    /* Draws blend it into any colour target, sample by sample. The frame names no target. */
    BRUME_OUTPUT_DRAW = 2,
    BRUME_OUTPUT_MAX_ENUM = 0x7FFFFFFF
} brume_output;

/* The fog as a 3D RGBA16F image of light and transmittance, for <brume/lookup_texture.glsl>. */
typedef enum brume_lookup_texture {
    BRUME_LOOKUP_TEXTURE_NONE = 0,
    BRUME_LOOKUP_TEXTURE_OWN = 1,   /* The view has one. */
    BRUME_LOOKUP_TEXTURE_HOSTS = 2, /* Each frame may name one, as its `lookup_target`. */
    BRUME_LOOKUP_TEXTURE_MAX_ENUM = 0x7FFFFFFF
} brume_lookup_texture;

typedef struct brume_view_desc {
    uint32_t struct_size;
    brume_extent max_extent; /* The largest viewport, in pixels: 1 to 16384 each way. Required. */
    brume_method method;     /* Default FROXEL. */
    brume_quality quality;   /* Default MEDIUM. */
    /* These four override the quality preset unless they are 0, the default. */
    uint32_t grid_rows;   /* 4 to 540, rounded so that a cell is an even number of pixels. */
    uint32_t grid_slices; /* 4 to 128. */
    float march_scale;    /* Rays per pixel along each axis, 0.125 to 1. */
    uint32_t march_steps; /* 2 to 256. */
    brume_output output;  /* Default COMPOSITE. */
    /* R16G16B16A16_SFLOAT (default), R32G32B32A32_SFLOAT or, to COMPOSITE, B10G11R11_UFLOAT.
     * DRAW does not use it. */
    brume_format target_format;
    /* Default 1. With more, a pixel takes its nearest. To DRAW, each of up to 16 samples takes its
     * own, which needs BRUME_FEATURE_FROXEL whatever the method. */
    brume_sample_count depth_samples;
    brume_bool lookup; /* MARCH and REFERENCE also build a grid for the lookup set. Default no. */
    /* While nothing changes, FROXEL traces every pixel in turn, over 64 frames. Default no. */
    brume_bool temporal;
    brume_bool timings; /* Write timestamps for brume_get_view_stats. Default no. */
    /* FROXEL traces more rays where its grid is too coarse. Default yes. */
    brume_bool refine;
    brume_lookup_texture lookup_texture; /* Default NONE. The others need BRUME_FEATURE_FROXEL. */
    /* Of an OWN one, each 2 to 1024. Default 0: a texel for each column and slice of the grid. */
    uint32_t lookup_size[3];
    /* In a multiview pass, a bit for each of its views to DRAW in. Default 0: it is no such pass.
     */
    uint32_t view_mask;
} brume_view_desc;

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
    float clip_from_view[16];  /* To clip space (y down, depth 0 to 1), without jitter. */
    float jitter_pixels[2];    /* How far TAA jitter moved the picture right and down. Default 0. */
    brume_bool flip_y;         /* The picture was drawn with a negative viewport height. */
    brume_depth_order depth_order; /* Only orthographic cameras use it. Default INFERRED. */
} brume_camera;

/* The depth of the opaque surfaces. Without it the grid is built out to max_distance everywhere. */
typedef struct brume_depth {
    brume_image view;    /* 2D, one aspect, SAMPLED usage. Default none. */
    brume_layout layout; /* Default SHADER_READ_ONLY_OPTIMAL. */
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

/* An image for the lookup texture. Texel (i, j, k) gets the fog at (i + 0.5, j + 0.5) / size of the
 * viewport, as far as the view depth length * ((k + 0.5) / size[2]) ^ spread. */
typedef struct brume_lookup_target {
    brume_image view; /* 3D, RGBA16F, STORAGE usage, GENERAL layout. Default none. */
    uint32_t size[3];
    float length; /* Default 0: brume spaces the texels over all of the fog in its own way. */
    float spread; /* 0.1 to 16. Default 0: about as the grid's slices are spread. */
} brume_lookup_target;

/* A shader's BrumeLookup, which tells where a point lies in the lookup texture. Its layout is the
 * same in every kind of buffer. */
typedef struct brume_lookup_constants {
    float rows[8][4];
} brume_lookup_constants;

typedef struct brume_frame {
    uint32_t struct_size;
    brume_camera camera;
    brume_rect viewport; /* Within depth and target alike. Default: max_extent, at the corner. */
    brume_depth depth;
    brume_image target; /* 2D, STORAGE usage, GENERAL layout. Default none: only build the grid. */
    float pre_exposure; /* The host's colours are radiance times this; so is the fog. Default 1. */
    /* Picks MARCH's dither. Count frames here for TAA to average it. Default 0. */
    uint32_t sample_index;
    brume_bool cut; /* `temporal` forgets earlier frames. Default no. */
    /* REFERENCE draws only `row_count` rows of the viewport from `first_row`, so that a host can
     * spread a picture over submissions. Default 0 and 0: all rows. */
    uint32_t first_row;
    uint32_t row_count;
    brume_inspect inspect;  /* Default NONE. */
    float inspect_distance; /* Default 10. */
    /* COMPOSITE reads the picture from this image, which is like the target in all but contents.
     * Default none: from the target itself. */
    brume_image source;
    brume_lookup_target lookup_target; /* For a view with BRUME_LOOKUP_TEXTURE_HOSTS. */
    /* The VkPipelineStageFlags in which the queue that records also runs the view's draws and
     * lookups. brume waits for just those, and makes its results visible to just those. 0 leaves
     * both to the host, as when another queue reads. Default ALL_COMMANDS. plan.h ignores it. */
    uint32_t reader_stages;
} brume_frame;

/* Each fills the first `size` bytes of a struct. Call them through the wrappers below. */
BRUME_API void brume_init_view_desc(brume_view_desc* desc, size_t size);
BRUME_API void brume_init_frame(brume_frame* frame, size_t size);

BRUME_DEFINE_DEFAULT(view_desc) /* brume_view_desc brume_default_view_desc(void) */
BRUME_DEFINE_DEFAULT(frame)     /* brume_frame brume_default_frame(void) */

#ifdef __cplusplus
}
#endif

#endif

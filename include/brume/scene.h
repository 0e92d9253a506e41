/* The scene that libbrume draws: fog, lights, shadow maps and volumes. docs/model.md defines what
 * each value means. Include <brume/brume.h> or <brume/plan.h>, not this. */
#ifndef BRUME_SCENE_H
#define BRUME_SCENE_H

#include <brume/common.h>
#include <brume/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BRUME_MAX_DIRECTIONAL_LIGHTS 8
#define BRUME_MAX_LIGHTS 65536
#define BRUME_MAX_VOLUMES 131072
#define BRUME_MAX_SHADOW_MAPS_PER_LIGHT 8

typedef struct brume_pack brume_pack; /* Fog shaders, compiled into brume's kernels. */

/* The pack's shaders, in the order that brume_volume::shader counts. Null past the last.
 * The pointer lives as long as the pack. */
BRUME_API const brume_shader_info* brume_get_shader(const brume_pack* pack, uint32_t index);

typedef struct brume_texture {
    brume_image view;           /* SAMPLED usage, filterable. Null: no texture. */
    brume_image srgb_view;      /* Optional: the same texels decoded as sRGB, for source_color. */
    brume_image_type view_type; /* 2D, 3D, 2D_ARRAY or CUBE, to match its use. */
    brume_layout layout;        /* UNDEFINED, or 0, stands for SHADER_READ_ONLY_OPTIMAL. */
} brume_texture;

/* The fog that fills the world, and what holds for volumes too. */
typedef struct brume_fog {
    uint32_t struct_size;
    float density;        /* Extinction at and below height_base, 1/m, 0 or more. Default 0. */
    float albedo[3];      /* The share of extinction that scatters. Default white. */
    float emission[3];    /* The radiance that thick fog glows with. Default black. */
    float anisotropy;     /* Henyey-Greenstein g, within +-0.99; above 0 is forward. Default 0.2. */
    float up[3];          /* The direction that height is measured in. Default +Y. */
    float height_base;    /* Default 0. */
    float height_falloff; /* Density falls by a factor e every 1/height_falloff m. Default 0. */
    float ambient[3];     /* Radiance arriving evenly from all sides. Default black. */
    float start_distance; /* No fog nearer than this, along the ray. Default 0. */
    float max_distance;   /* No fog farther than this, along the ray. Default 64. */
    float extinction_scale; /* Scales dimming but not scattering. Default 1. */
    float sky_affect;       /* 0 to 1: how much fog shows where no surface is hit. Default 1. */

    /* Fog dims light on its way in, too. Needs BRUME_FEATURE_SELF_SHADOW. Default no. */
    brume_bool self_shadow;

    /* The rest needs BRUME_FEATURE_SHAPED_AMBIENT. First the sky's radiance, added to `ambient`:
     * RGB coefficients of the orthonormal real spherical harmonics of a world direction towards the
     * sky. They go as 1, y, z, x, xy, yz, 3zz - 1, xz and xx - yy, all with positive factors, and
     * are not convolved with a cosine. Default 0. */
    float sky_harmonics[9][3];
    /* 3D. Inside its box, its colour times ambient_intensity takes the place of `ambient` and the
     * sky, as far as its alpha says. Default none. */
    brume_texture ambient_texture;
    float world_from_ambient[16]; /* Places its box, the cube from -0.5 to 0.5. Default identity. */
    float ambient_intensity;      /* Default 1. */
    uint32_t reserved;

    /* Volumes mix as in Godot 4.6: their light is capped, and a negative one takes all of the fog's
     * light or none. Default no. */
    brume_bool godot_rules;

    /* Light scatters any number of times, which implies self_shadow. Needs
     * BRUME_FEATURE_MULTIPLE_SCATTERING. Default no. */
    brume_bool multiple_scattering;

    /* Scales all density, for each channel; 0 or more. A channel under 1/64 of the largest counts
     * as that. Where one number stands for transmittance it is that of the least channel, and
     * channel c's is it to the power tint[c] / least. Needs BRUME_FEATURE_TINT. Default white. */
    float extinction_tint[3];

    /* The rest needs BRUME_FEATURE_DISTANCE. Past max_distance, the global fog goes on to this
     * distance, without shadows, lamps or volumes. It may be infinity. Default 0. */
    float far_distance;
    /* Flat fog, as engines have: even, unlit, and on surfaces at any distance. It hides the share
     * haze_sky_affect of the sky. Defaults: 0 in 1/m, white and 0. */
    float haze_density;
    float haze_color[3];
    float haze_sky_affect;
    /* 0 to 1: how far the sky behind takes the place of the global fog's ambient light and of
     * haze_color; under godot_rules, only of the latter. Default 0. */
    float aerial_perspective;
    float sky_middle[3]; /* Where the middle of sky_texture lies. Default -Z. */
    float sky_intensity; /* Scales sky_texture. Default 1. */
    /* That sky: a 2D panorama with `up` at its top, which takes a slot as a cookie does. Default
     * none: the light of `ambient` and sky_harmonics stands for it. */
    brume_texture sky_texture;
} brume_fog;

typedef enum brume_depth_encoding {
    BRUME_DEPTH_PROJECTED = 0, /* Clip z / w, rising or falling with distance. */
    BRUME_DEPTH_LINEAR = 1,    /* Distance along the axis of the projection. */
    BRUME_DEPTH_RADIAL = 2,    /* Distance from the light. For lamps' shadow maps only. */
    /* RADIAL, in one half of a lamp's dual-paraboloid map. clip_from_world is then a rotation or a
     * reflection about the lamp, and gives a point p. The map holds those with p.z above 0, at clip
     * (p.x, p.y) / (|p| + p.z). Needs BRUME_FEATURE_PARABOLOIDS. */
    BRUME_DEPTH_PARABOLOID = 3,
    BRUME_DEPTH_ENCODING_MAX_ENUM = 0x7FFFFFFF
} brume_depth_encoding;

/* A cascade, a spot's map or a cube face. Only the first channel is read, so variance maps work. */
typedef struct brume_shadow_map {
    uint32_t struct_size;
    brume_image view;           /* One aspect, SAMPLED usage. Required. */
    brume_image_type view_type; /* 2D (default) or 2D_ARRAY. View a cube as an array. */
    brume_layout layout;        /* Default SHADER_READ_ONLY_OPTIMAL. */
    brume_format format;        /* A depth format is compared in hardware. Default D32_SFLOAT. */
    brume_extent extent;        /* Of the image, in texels. Required. */
    brume_rect rect;            /* The map's part of an atlas. Default, of no size: all of it. */
    uint32_t layer;             /* Default 0. */
    float clip_from_world[16];  /* What the casters were drawn with. */
    brume_bool flip_y;          /* They were drawn with a negative viewport height. */
    /* A texel holds depth * depth_scale + depth_offset. LINEAR and RADIAL depth is in metres from
     * the light's position, a directional light's too. Defaults: PROJECTED, 1 and 0. */
    brume_depth_encoding encoding;
    float depth_scale;
    float depth_offset;
    float empty_value; /* The texel where no caster was drawn. Default 1; reversed maps have 0. */
    float bias;        /* Points are tested this many metres nearer the light. Default 0. */
    /* A cascade is passed over beyond this view depth. Default infinity: by its bounds alone. */
    float max_view_depth;
} brume_shadow_map;

typedef enum brume_light_type {
    BRUME_LIGHT_DIRECTIONAL = 0,
    BRUME_LIGHT_POINT = 1,
    BRUME_LIGHT_SPOT = 2,
    /* A matte rectangle that shines along `direction`. Needs BRUME_FEATURE_AREA_LIGHTS. Its
     * intensity is in candela straight ahead, which is its luminance times its area. It has no
     * cookie, and its shadow maps are a lamp's at its centre. */
    BRUME_LIGHT_AREA = 3,
    BRUME_LIGHT_TYPE_MAX_ENUM = 0x7FFFFFFF
} brume_light_type;

typedef struct brume_light {
    uint32_t struct_size;
    brume_light_type type; /* Default DIRECTIONAL. */
    float position[3];     /* Default the origin. */
    float direction[3];    /* The way the light travels; any length but 0. Default -Y. */
    float color[3];        /* Default white. */
    /* Irradiance (lux) for a directional light; intensity (candela) for a lamp. A negative light
     * takes light away. Default 1. */
    float intensity;
    float range;           /* Where a lamp's light has faded to nothing; above 0. Default 10. */
    float radius;          /* A lamp grows no brighter inside this; above 0. Default 0.1. */
    float decay;           /* The power of distance that light falls with. Default 2. */
    float inner_angle;     /* From a spot's axis, up to outer_angle. Default 0. */
    float outer_angle;     /* From the axis, up to pi. Default pi / 4. */
    float cone_falloff;    /* Higher is a harder edge; above 0. Default 1. */
    float shadow_strength; /* 0 to 1. Default 1. */
    /* A point takes the first map that holds it, and is lit outside them all. So list cascades
     * finest first; cube faces can come in any order. Default none. */
    const brume_shadow_map* shadow_maps;
    uint32_t shadow_map_count;
    /* Call the pack's visibility(light, position) in place of shadow maps, with visibility_id as
     * `light`. Defaults: no, and 0. */
    brume_bool host_visibility;
    uint32_t visibility_id;

    /* 2D; it multiplies the light's colour. A spot's spans its outer cone. A point light's is a
     * panorama with `direction` at its bottom. A directional light's repeats, centred on
     * `position`. It needs BRUME_FEATURE_COOKIES, and takes one of image_slots.shadow_2d. Default
     * none. */
    brume_texture cookie;
    float cookie_up[3]; /* Where the picture's top points, or a panorama's middle. Default +Y. */
    float cookie_size;  /* The side of a directional light's tile. Default 10. */

    float area_size[2]; /* An area light's width, and its height along cookie_up. Default 1, 1. */
} brume_light;

/* A value for a shader's uniform: numbers or textures, as its type needs. Doubles hold every bool,
 * int, uint and float exactly. An array may be given in part; the rest keeps its default. */
typedef struct brume_uniform_value {
    const char* name;
    const double* numbers; /* Matrices column by column; colours linear. */
    uint32_t number_count;
    const brume_texture* textures;
    uint32_t texture_count;
} brume_uniform_value;

typedef enum brume_shape {
    BRUME_SHAPE_BOX = 0,
    BRUME_SHAPE_ELLIPSOID = 1,
    BRUME_SHAPE_CYLINDER = 2, /* Along its own Y. */
    BRUME_SHAPE_CONE = 3,     /* Its apex at its own +Y. */
    BRUME_SHAPE_WORLD = 4,    /* Everywhere. */
    BRUME_SHAPE_MAX_ENUM = 0x7FFFFFFF
} brume_shape;

#define BRUME_BUILT_IN_MATERIAL UINT32_MAX

typedef struct brume_volume {
    uint32_t struct_size;
    brume_shape shape; /* Default BOX. */
    float
        world_from_local[16]; /* Any affine transform; a flat one adds nothing. Default identity. */
    float size[3];            /* The full extent in its own space. Default 2, 2, 2. */

    /* The built-in material. */
    float density;        /* 1/m. Below 0 it removes fog. Default 1. */
    float albedo[3];      /* Default white. */
    float emission[3];    /* Default black. */
    float height_falloff; /* Density halves every 1/height_falloff m above the centre. Default 0. */
    float edge_fade;      /* 0 is a hard edge; 1 fades evenly from the centre. Default 0.1. */
    brume_texture density_texture; /* 3D. Its red channel scales the density. Default none. */

    uint32_t shader; /* An index into the scene's pack. Default BRUME_BUILT_IN_MATERIAL. */
    const brume_uniform_value* uniforms; /* Those that differ from the shader's defaults. */
    uint32_t uniform_count;
} brume_volume;

typedef struct brume_scene {
    uint32_t struct_size;
    const brume_fog* fog; /* Default null: brume_default_fog(). */
    const brume_light* lights;
    uint32_t light_count;
    const brume_volume* volumes;
    uint32_t volume_count;
    brume_pack* pack; /* Default null: the built-in material only. */
    /* Values for `global uniform`s. Names that no shader of the pack declares are ignored. */
    const brume_uniform_value* globals;
    uint32_t global_count;
    float time; /* The shaders' TIME, in seconds. Default 0. */
    /* For a host that shifts its world to keep numbers small: the true place of the origin that
     * positions and matrices are measured from. Heights and WORLD_POSITION add it. Default 0. */
    double origin[3];
    brume_host_set visibility_set; /* Bound as set 2 for the pack's visibility(). */
    /* That set's dynamic offsets, in the order of their bindings. Up to 16. Default none. */
    const uint32_t* visibility_offsets;
    uint32_t visibility_offset_count;
} brume_scene;

/* Each fills the first `size` bytes of a struct. Call them through the wrappers below. */
BRUME_API void brume_init_fog(brume_fog* fog, size_t size);
BRUME_API void brume_init_shadow_map(brume_shadow_map* map, size_t size);
BRUME_API void brume_init_light(brume_light* light, size_t size);
BRUME_API void brume_init_volume(brume_volume* volume, size_t size);
BRUME_API void brume_init_scene(brume_scene* scene, size_t size);

BRUME_DEFINE_DEFAULT(fog)        /* brume_fog brume_default_fog(void) */
BRUME_DEFINE_DEFAULT(shadow_map) /* brume_shadow_map brume_default_shadow_map(void) */
BRUME_DEFINE_DEFAULT(light)      /* brume_light brume_default_light(void) */
BRUME_DEFINE_DEFAULT(volume)     /* brume_volume brume_default_volume(void) */
BRUME_DEFINE_DEFAULT(scene)      /* brume_scene brume_default_scene(void) */

#ifdef __cplusplus
}
#endif

#endif

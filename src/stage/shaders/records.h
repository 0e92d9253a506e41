// The records that the stage's shaders read, in std430. Both C++ and GLSL compile this.
#ifndef BRUME_STAGE_RECORDS_H
#define BRUME_STAGE_RECORDS_H

#ifdef __cplusplus
#include <glm/ext/matrix_float4x4.hpp>
#include <glm/ext/vector_int2.hpp>

namespace brume::stage::records {
using glm::ivec2, glm::mat4, glm::vec2, glm::vec3, glm::vec4;
using uint = unsigned int;
#endif

const uint sky_color = 0; // As scene::Sky.
const uint sky_gradient = 1;
const uint sky_panorama = 2;

// Radiances here and in the records below are pre-exposed.
struct Globals {
    mat4 view_from_clip; // Of the jittered picture.
    mat4 world_from_view;
    vec3 ambient;
    float max_radiance; // The most that the target's format holds.
    vec3 sky_tint;      // The whole sky for sky_color; otherwise a factor.
    uint sky;
    vec3 zenith;
    float sky_turns; // The panorama's rotation.
    vec3 horizon;
    uint sun_count; // Suns come first among the lights.
    vec3 ground;
    uint light_count;
    vec3 padding;
    uint legacy_blending;
};

const uint back_drawn = 0;
const uint back_casts_only = 1;
const uint back_absent = 2;

struct Instance {
    mat4 world_from_part;
    vec4 color; // Of a lit surface, the albedo; of an unlit one, what pre_exposure scales.
    vec3 emission;
    float alpha_cutoff;
    float unlit_scale; // pre_exposure if it is unlit, otherwise 0.
    uint back;
    uint first_light; // A blended surface's lights, in the list of light indices.
    uint light_count;
};

const uint light_directional = 0; // As scene::LightType.
const uint light_spot = 2;
const uint light_area = 3;
const uint no_cookie = 0xFFFFFFFFU;

struct Light {
    vec3 position;
    float range;
    vec3 direction;
    float radius;
    vec3 intensity;
    float decay;
    float cos_inner;
    float cos_outer;
    float cone_falloff;
    float shadow_strength;
    uint type;
    uint first_map;
    uint map_count;
    uint cookie; // For brume_cookie_at, or no_cookie.
    // An area light's width runs along this. Its range counts from its centre.
    vec3 right;
    float padding;
    vec2 half_size;
    vec2 more_padding;
};

struct ShadowMap {
    mat4 clip_from_world;
    vec2 corner_texels;
    float side_texels;
    float layer;
    vec3 padding;
    float texel_metres; // At clip w = 1.
};

// ---- Push constants of the kernels after the fog ----

const uint combine_legacy = 0;
const uint combine_light = 1;
const uint combine_transmittance = 2;
const uint combine_depth = 3;

struct Combine {
    mat4 view_from_clip;
    vec3 tint_exponents;
    uint mode;
};

struct Resolve {
    mat4 previous_clip_from_clip; // Without jitter.
    float weight;                 // Of the new frame.
    uint reproject;               // 0: a plain running mean.
};

const uint tone_linear = 0; // As scene::ToneMapper.
const uint tone_reinhard = 1;
const uint tone_aces = 2;
const uint tone_agx = 3;
const uint tone_filmic = 4;
const uint tone_godot_agx = 5;
const uint tone_heat = 6; // False colour, for numbers that are not light.

struct Develop {
    ivec2 first_pixel;
    float scale;
    float bloom;
    uint tone_mapper;
    uint encode_srgb;
    float white; // 0: the curve's own.
    float agx_contrast;
};

#ifdef __cplusplus
static_assert(sizeof(Globals) == 224 && sizeof(Instance) == 112 && sizeof(Light) == 112 &&
              sizeof(ShadowMap) == 96);
} // namespace brume::stage::records
#endif

#endif

// The view's descriptor set, and the few things that GLSL and HLSL spell differently.
// bindings.hlsl is its twin.
#ifndef BRUME_BINDINGS_GLSL
#define BRUME_BINDINGS_GLSL

#include "each_slot.glsl"
#include "types.glsl"

// A kernel may write what a host only reads. The planner marks those that it does not.
#ifdef BRUME_IN_KERNEL
#define BRUME_WORKING restrict
#else
#define BRUME_WORKING restrict readonly
#endif

// clang-format off
#ifdef BRUME_INDEXES_FRAME
// Mesa 22's lavapipe compiles some kernels again at each dispatch, and leaks megabytes each time,
// if a branch rests on a uniform at a known place. There this is a 0 that it cannot foresee.
uint brume_frame_index();
#define BRUME_UNIFORM_BUFFER(number, name, type) \
    layout(set = BRUME_SET, binding = number, std140) uniform name##_block { type name##s[1]; };
#else
#define BRUME_UNIFORM_BUFFER(number, name, type) \
    layout(set = BRUME_SET, binding = number, std140) uniform name##_block { type name; };
#endif
#define BRUME_BUFFER(number, name, type, access) \
    layout(set = BRUME_SET, binding = number, std430) access buffer name##_block { type name[]; };
#define BRUME_UPLOADED_BUFFER(number, name, type) BRUME_BUFFER(number, name, type, restrict readonly)
#define BRUME_WORKING_BUFFER(number, name, type) BRUME_BUFFER(number, name, type, BRUME_WORKING)
#define BRUME_OPAQUE(number, name, type) layout(set = BRUME_SET, binding = number) uniform type name;
#define BRUME_COMPARE_SAMPLER(number, name) BRUME_OPAQUE(number, name, samplerShadow)
#define BRUME_SAMPLER(number, name, mode) BRUME_OPAQUE(number, name, sampler)
#define BRUME_IMAGE(number, name, use, type, hlsl_type) BRUME_OPAQUE(number, name, type)
#define BRUME_TABLE_SLOT(k, first, name, type) BRUME_OPAQUE(first + k, name##k, type)
#define BRUME_IMAGE_TABLE(first, name, count, use, type, hlsl_type) \
    BRUME_EACH_OF_##count(BRUME_TABLE_SLOT, first, name, type)
#define BRUME_STORAGE_IMAGE(number, name, access, type, format) \
    layout(set = BRUME_SET, binding = number, format) uniform access type name;
// clang-format on

#include "binding_table.glsl"

#ifdef BRUME_INDEXES_FRAME
#define brume_frame brume_frames[brume_frame_index()]
#endif

#define BRUME_COMPARE_2D(image, uv, layer, depth) \
    textureLod(sampler2DShadow(image, brume_compare_sampler), vec3(uv, depth), 0.0)
// GLSL has no textureLod for this type. A zero gradient means the same, but is slower, so compute
// shaders use texture(), which reads level 0 there.
#ifdef BRUME_IN_KERNEL
#define BRUME_COMPARE_ARRAY(image, uv, layer, depth) \
    texture(sampler2DArrayShadow(image, brume_compare_sampler), vec4(uv, layer, depth))
#else
#define BRUME_COMPARE_ARRAY(image, uv, layer, depth)                                        \
    textureGrad(sampler2DArrayShadow(image, brume_compare_sampler), vec4(uv, layer, depth), \
                vec2(0.0), vec2(0.0))
#endif
#define BRUME_GATHER_2D(image, uv, layer) textureGather(sampler2D(image, brume_nearest_sampler), uv)
#define BRUME_GATHER_ARRAY(image, uv, layer) \
    textureGather(sampler2DArray(image, brume_nearest_sampler), vec3(uv, layer))
#define BRUME_SAMPLE_2D(image, how, uv) textureLod(sampler2D(image, how), uv, 0.0)
#define BRUME_SAMPLE_3D(image, how, uvw) textureLod(sampler3D(image, how), uvw, 0.0)
#define BRUME_ATAN2 atan

// Values past the largest half are held at it.
uvec2 brume_pack_halves(vec4 value) {
    value = min(value, 65504.0);
    return uvec2(packHalf2x16(value.xy), packHalf2x16(value.zw));
}

vec4 brume_unpack_halves(uvec2 bits) {
    return vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y));
}

#endif

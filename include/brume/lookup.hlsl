// Fog at any point, for HLSL compiled to SPIR-V. It is used just as lookup.glsl describes.
#ifndef BRUME_LOOKUP_HLSL
#define BRUME_LOOKUP_HLSL

#define BRUME_UNROLL [unroll]
#define BRUME_LOOP [loop]

// The shared source uses GLSL's names, for the length of this file.
#define vec2 float2
#define vec3 float3
#define vec4 float4
#define ivec2 int2
#define uvec2 uint2
#define uvec3 uint3
#define uvec4 uint4
#define uintBitsToFloat asfloat
#define mix lerp
#define inversesqrt rsqrt

#include "shaders/bindings.hlsl"
#include "shaders/host.glsl"

#undef vec2
#undef vec3
#undef vec4
#undef ivec2
#undef uvec2
#undef uvec3
#undef uvec4
#undef uintBitsToFloat
#undef mix
#undef inversesqrt

#endif

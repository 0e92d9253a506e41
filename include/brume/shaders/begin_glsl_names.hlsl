// The shared source uses GLSL's names, from here to end_glsl_names.hlsl. A host that has macros of
// the same names keeps them.
#ifndef vec2
#define vec2 float2
#define BRUME_DEFINED_vec2
#endif
#ifndef vec3
#define vec3 float3
#define BRUME_DEFINED_vec3
#endif
#ifndef vec4
#define vec4 float4
#define BRUME_DEFINED_vec4
#endif
#ifndef ivec2
#define ivec2 int2
#define BRUME_DEFINED_ivec2
#endif
#ifndef uvec2
#define uvec2 uint2
#define BRUME_DEFINED_uvec2
#endif
#ifndef uvec3
#define uvec3 uint3
#define BRUME_DEFINED_uvec3
#endif
#ifndef uvec4
#define uvec4 uint4
#define BRUME_DEFINED_uvec4
#endif
#ifndef uintBitsToFloat
#define uintBitsToFloat asfloat
#define BRUME_DEFINED_uintBitsToFloat
#endif
#ifndef mix
#define mix lerp
#define BRUME_DEFINED_mix
#endif
#ifndef inversesqrt
#define inversesqrt rsqrt
#define BRUME_DEFINED_inversesqrt
#endif

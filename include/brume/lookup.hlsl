// Fog at any point, for HLSL compiled to SPIR-V. It is used just as lookup.glsl describes.
#ifndef BRUME_LOOKUP_HLSL
#define BRUME_LOOKUP_HLSL

#define BRUME_UNROLL [unroll]
#define BRUME_LOOP [loop]

#include "shaders/begin_glsl_names.hlsl"

#include "shaders/bindings.hlsl"
#include "shaders/host.glsl"

#include "shaders/end_glsl_names.hlsl"

#endif

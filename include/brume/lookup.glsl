// Fog at any point, for transparent surfaces, particles and forward shading:
//
//     #define BRUME_SET 2 // Where you bind brume_get_lookup_set.
//     #include "brume/lookup.glsl"
//     color.rgb = brume_apply_fog(color.rgb, brume_fog_at(world_position));
//
// shaders/host.glsl documents the functions. To make the shader smaller, define
// BRUME_SHADOW_2D_SLOTS and BRUME_SHADOW_ARRAY_SLOTS as the context's image_slots, and
// BRUME_COLOR_SHADOW_MAPS, BRUME_PARABOLOIDS, BRUME_SELF_SHADOW and BRUME_COOKIES as false if it
// lacks those features.
#ifndef BRUME_LOOKUP_GLSL
#define BRUME_LOOKUP_GLSL

#define BRUME_UNROLL
#define BRUME_LOOP

#include "shaders/bindings.glsl"
#include "shaders/host.glsl"

#endif

// What brume_lookup_constants holds. GLSL, HLSL and C++; lookup_texture.wgsl has its twin.
#ifndef BRUME_LOOKUP_CONSTANTS_GLSL
#define BRUME_LOOKUP_CONSTANTS_GLSL

struct BrumeLookup {
    // Each is dotted with (position - eye, 1). The first two over the third are the texture's u and
    // v. The last, to the power inverse_spread, is its w.
    vec4 u_row;
    vec4 v_row;
    vec4 divisor_row;
    vec4 depth_row;
    vec3 eye;
    float inverse_spread;
    vec2 last_uv;  // A small viewport may fill only part of the texture.
    float fade_in; // 1 over the first texel's depth, before which the fog falls to none.
    float sky_affect;
};

#endif

// What brume_lookup_constants holds. GLSL, HLSL and C++; lookup_texture.wgsl has its twin.
#ifndef BRUME_LOOKUP_CONSTANTS_GLSL
#define BRUME_LOOKUP_CONSTANTS_GLSL

struct BrumeLookup {
    // Each is dotted with (position - eye, 1). The first two over the third are the texture's u and
    // v. The last is a depth, whose power inverse_spread covers near_share of w as it goes to 1.
    vec4 u_row;
    vec4 v_row;
    vec4 divisor_row;
    vec4 depth_row;
    vec3 eye;
    float inverse_spread;
    vec2 last_uv;  // A small viewport may fill only part of the texture.
    float fade_in; // 1 over the first texel's depth, before which the fog falls to none.
    float sky_affect;
    vec3 tint_exponents;
    float near_share;
    // Distant fog takes the next far_share of w, evenly by the depth's octaves.
    float far_share;
    float share_per_octave;
    vec2 padding;
};

#endif

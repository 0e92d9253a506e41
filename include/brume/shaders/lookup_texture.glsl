// Reads the lookup texture. GLSL and HLSL: include <brume/lookup_texture.glsl> or its HLSL twin.
#ifndef BRUME_SHADERS_LOOKUP_TEXTURE_GLSL
#define BRUME_SHADERS_LOOKUP_TEXTURE_GLSL

#include "lookup_constants.glsl"

// Where a point lies in the texture, and last, how much of the fog there is in front of it.
vec4 brume_lookup_place(BrumeLookup constants, vec3 position) {
    vec4 from_eye = vec4(position - constants.eye, 1.0);
    vec2 uv = vec2(dot(constants.u_row, from_eye), dot(constants.v_row, from_eye)) /
              max(dot(constants.divisor_row, from_eye), 1e-9);
    float depth = max(dot(constants.depth_row, from_eye), 1e-30);
    float octaves = log2(depth);
    float w = constants.near_share * min(exp2(octaves * constants.inverse_spread), 1.0) +
              clamp(octaves * constants.share_per_octave, 0.0, constants.far_share);
    return vec4(min(uv, constants.last_uv), w, min(depth * constants.fade_in, 1.0));
}

// The same for the sky behind a point.
vec4 brume_lookup_sky_place(BrumeLookup constants, vec3 position) {
    return vec4(brume_lookup_place(constants, position).xy, 1.0, constants.sky_affect);
}

vec4 brume_lookup_fog(vec4 texel, vec4 place) {
    return texel * place.w + vec4(0.0, 0.0, 0.0, 1.0 - place.w);
}

// Each channel's, under an extinction_tint.
vec3 brume_transmittance_of(vec4 fog, BrumeLookup constants) {
    return exp2(log2(max(fog.a, 1e-37)) * constants.tint_exponents);
}

// For an opaque surface, or one drawn with SRC_ALPHA, ONE_MINUS_SRC_ALPHA. Alpha is unchanged.
vec3 brume_apply_fog(vec3 color, vec4 fog, BrumeLookup constants) {
    return color * brume_transmittance_of(fog, constants) + fog.rgb;
}

// For ONE, ONE_MINUS_SRC_ALPHA: the surface puts back the near fog's light that it covers.
vec4 brume_apply_fog_premultiplied(vec4 color, vec4 fog, BrumeLookup constants) {
    return vec4(color.rgb * brume_transmittance_of(fog, constants) + fog.rgb * color.a, color.a);
}

// For ONE, ONE: the fog's own light is in the target already.
vec3 brume_apply_fog_additive(vec3 color, vec4 fog, BrumeLookup constants) {
    return color * brume_transmittance_of(fog, constants);
}

#endif

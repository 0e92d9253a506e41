// Reads the lookup texture. GLSL and HLSL: include <brume/lookup_texture.glsl> or its HLSL twin.
#ifndef BRUME_SHADERS_LOOKUP_TEXTURE_GLSL
#define BRUME_SHADERS_LOOKUP_TEXTURE_GLSL

#include "apply.glsl"
#include "lookup_constants.glsl"

// Where a point lies in the texture, and last, how much of the fog there is in front of it.
vec4 brume_lookup_place(BrumeLookup constants, vec3 position) {
    vec4 from_eye = vec4(position - constants.eye, 1.0);
    vec2 uv = vec2(dot(constants.u_row, from_eye), dot(constants.v_row, from_eye)) /
              max(dot(constants.divisor_row, from_eye), 1e-9);
    float depth = max(dot(constants.depth_row, from_eye), 1e-30);
    return vec4(min(uv, constants.last_uv), pow(depth, constants.inverse_spread),
                min(depth * constants.fade_in, 1.0));
}

// The same for the sky behind a point.
vec4 brume_lookup_sky_place(BrumeLookup constants, vec3 position) {
    return vec4(brume_lookup_place(constants, position).xy, 1.0, constants.sky_affect);
}

vec4 brume_lookup_fog(vec4 texel, vec4 place) {
    return texel * place.w + vec4(0.0, 0.0, 0.0, 1.0 - place.w);
}

#endif

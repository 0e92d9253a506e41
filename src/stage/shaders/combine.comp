#version 460
// source: the lit surfaces. second: the fog's light and transmittance.
#include "post.glsl"

layout(push_constant) uniform Push { uint mode; };

vec3 shade(ivec2 pixel, vec2 uv) {
    vec4 fog = texelFetch(second, pixel, 0);
    if (mode == combine_legacy) {
        return texelFetch(source, pixel, 0).rgb * fog.a + fog.rgb * max(1.0 - fog.a, 0.0);
    }
    return mode == combine_light ? fog.rgb : fog.aaa;
}

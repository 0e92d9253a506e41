#version 460
// source: the lit surfaces. second: the fog's light and transmittance. third: depth.
#include "post.glsl"

layout(push_constant) uniform Push {
    Combine combine;
};

vec3 shade(ivec2 pixel, vec2 uv) {
    uint mode = combine.mode;
    if (mode == combine_depth) {
        float depth = texelFetch(third, pixel, 0).r;
        vec4 view = combine.view_from_clip * vec4(0.0, 0.0, depth, 1.0);
        return vec3(depth == 0.0 ? 1e10 : -view.z / view.w); // The sky's depth is Blender's.
    }
    vec4 fog = texelFetch(second, pixel, 0);
    vec3 through = fog.a > 0.0 ? pow(vec3(fog.a), combine.tint_exponents) : vec3(0.0);
    if (mode == combine_legacy) {
        return texelFetch(source, pixel, 0).rgb * through + fog.rgb * max(1.0 - through, 0.0);
    }
    return mode == combine_light ? fog.rgb : through;
}

#version 460
// source: this level. second: all coarser levels, summed.
#include "post.glsl"

// A mix, not a sum, so that bloom moves light and never adds any.
layout(push_constant) uniform Push {
    float coarser_share;
};

vec3 shade(ivec2 pixel, vec2 uv) {
    return mix(texelFetch(source, pixel, 0).rgb, tent(second, uv), coarser_share);
}

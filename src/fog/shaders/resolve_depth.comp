#version 450
// Keeps each pixel's nearest depth sample, so that fog never spills over a foreground edge.

#include "kernel.glsl"

layout(local_size_x = RAY_TILE, local_size_y = RAY_TILE) in;

layout(set = 1, binding = 15) uniform sampler2DMS depth_samples;
layout(set = 1, binding = 16, r32f) uniform restrict writeonly image2D resolved_depth;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThan(pixel, brume_frame.last_pixel))) {
        return;
    }
    float nearest_texel = 0.0;
    float nearest = -1.0;
    for (int i = 0; i < int(pass.depth_samples); ++i) {
        float texel = texelFetch(depth_samples, pixel + brume_frame.target_offset, i).r;
        float nearness = is_surface(texel) ? nearness_of(texel, vec2(pixel)) : 0.0;
        if (nearness > nearest) {
            nearest = nearness;
            nearest_texel = texel;
        }
    }
    imageStore(resolved_depth, pixel, vec4(nearest_texel));
}

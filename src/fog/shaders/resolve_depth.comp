#version 450
// Keeps each pixel's nearest depth sample, so that fog never spills over a foreground edge.

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    ResolveDepthPass pass;
};

layout(local_size_x = RAY_TILE, local_size_y = RAY_TILE) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThan(pixel, brume_frame.last_pixel))) {
        return;
    }
    float nearest_texel = 0.0;
    float nearest = -1.0;
    for (int i = 0; i < int(pass.sample_count); ++i) {
        float texel = texelFetch(brume_depth_samples, pixel + brume_frame.target_offset, i).r;
        float nearness = is_surface(texel) ? nearness_of(texel, vec2(pixel)) : 0.0;
        if (nearness > nearest) {
            nearest = nearness;
            nearest_texel = texel;
        }
    }
    imageStore(brume_resolved_depth_out, pixel, vec4(nearest_texel));
}

#version 450
// Applies the marched rays to the target. Each pixel blends the four rays around it, by their
// bilinear weights and by how alike their depths are to its own.

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    UpsamplePass pass;
};

#include "output/strips.glsl"

#define BLENDED_RAY_FOG sampler2D(brume_ray_fog, brume_clamp_sampler)
#define RAY_NEARNESS sampler2D(brume_ray_nearness, brume_nearest_sampler)

// Depths that differ by less than this share count as alike.
const float ALIKE = 0.08;

// In rays, where a ray's centre is a whole number. It stops just short of the last, so that the
// sampler never touches the unwritten texels beyond a viewport smaller than the image.
vec2 position_of(ivec2 pixel) {
    vec2 position = max((vec2(pixel) + 0.5) / pass.pixels_per_ray - 0.5, 0.0);
    return min(position, vec2(pass.ray_count) - 1.01);
}

vec4 weigh_by_depth(vec2 position, float nearness, vec2 texel_size) {
    ivec2 first = ivec2(position);
    vec4 rays = textureGather(RAY_NEARNESS, (floor(position) + 1.0) * texel_size).wzxy;
    vec4 unlike = max(abs(rays - nearness) / (ALIKE * nearness) - 1.0, 0.0);
    vec4 sides = vec4(1.0 - fract(position), fract(position));
    vec4 weights = (sides.xzxz * sides.yyww + 1e-3) / (1.0 + min(4.0 * unlike * unlike, 1e12));
    mat4 fog;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        fog[i] =
            texelFetch(brume_ray_fog, min(first + quad_offset(i), ivec2(pass.ray_count) - 1), 0);
    }
    return fog * weights / dot(weights, vec4(1.0));
}

void main() {
    ivec2 corner = ivec2(strip_x(), int(gl_WorkGroupID.y) * 2 * STRIP_STEPS);
    Strip strip = strip_at(corner, corner.y + 2 * STRIP_STEPS);
    vec2 texel_size = 1.0 / vec2(textureSize(brume_ray_fog, 0));
    vec4 fog[STRIP_STEPS];
    uint doubtful = 0u;
    [[unroll]] for (int i = 0; i < STRIP_STEPS; ++i) {
        // Where all depths are alike, the weights are the bilinear ones, which the sampler applies.
        vec2 uv = (position_of(pixel_of(strip, i)) + 0.5) * texel_size;
        fog[i] = textureLod(BLENDED_RAY_FOG, uv, 0.0);
        vec2 ends = uintBitsToFloat(range_of(textureGather(RAY_NEARNESS, uv)));
        float nearness = nearness_at(pixel_of(strip, i));
        doubtful |= max(nearness - ends.x, ends.y - nearness) > ALIKE * nearness ? 1u << i : 0u;
    }
    [[dont_unroll]] for (; doubtful != 0u; doubtful &= doubtful - 1u) {
        int step = findLSB(int(doubtful));
        ivec2 pixel = pixel_of(strip, step);
        vec4 weighed = weigh_by_depth(position_of(pixel), nearness_at(pixel), texel_size);
        [[unroll]] for (int i = 0; i < STRIP_STEPS; ++i) { fog[i] = i == step ? weighed : fog[i]; }
    }
    write_strip(strip, fog);
}

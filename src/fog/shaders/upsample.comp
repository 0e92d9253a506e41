#version 450
// Applies the marched rays to the target. Each pixel blends the four rays around it, by their
// bilinear weights and by how alike their depths are to its own.

#include "quads.glsl"

layout(set = 1, binding = 12) uniform sampler2D ray_fog;
layout(set = 1, binding = 13) uniform sampler2D ray_nearness;

// Depths that differ by less than this share count as alike.
const float ALIKE = 0.08;

// In rays, where a ray's centre is a whole number. It stops just short of the last, so that the
// sampler never touches the unwritten texels beyond a viewport smaller than the image.
vec2 position_of(ivec2 pixel) {
    vec2 position = max((vec2(pixel) + 0.5) / pass.pixels_per_ray - 0.5, 0.0);
    return min(position, vec2(pass.ray_count) - 1.01);
}

vec4 weigh_by_depth(vec2 position, float nearness) {
    vec2 far_side = fract(position);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 offset = quad_offset(i);
        ivec2 ray = min(ivec2(position) + offset, ivec2(pass.ray_count) - 1);
        float unlike =
            max(abs(texelFetch(ray_nearness, ray, 0).r - nearness) / (ALIKE * nearness) - 1.0, 0.0);
        vec2 bilinear = mix(1.0 - far_side, far_side, vec2(offset));
        float weight = (bilinear.x * bilinear.y + 1e-3) / (1.0 + min(4.0 * unlike * unlike, 1e12));
        sum += weight * texelFetch(ray_fog, ray, 0);
        total += weight;
    }
    return sum / total;
}

void main() {
    ivec2 square = ivec2(gl_WorkGroupID.xy);
    ivec2 corner = quad_corner(square);
    vec4 texels = quad_depth(corner);

    // Where all depths are alike, the weights are the bilinear ones, which the sampler applies.
    vec2 texel_size = 1.0 / vec2(textureSize(ray_fog, 0));
    uvec2 ray_range = uvec2(BRUME_NONE, 0u);
    [[unroll]] for (int i = 0; i < 4; ++i) {
        vec2 uv = (position_of(corner + quad_offset(i)) + 0.5) * texel_size;
        set_quad_fog(i, textureLod(ray_fog, uv, 0.0));
        ray_range = range_of(ray_range, range_of(textureGather(ray_nearness, uv)));
    }
    vec2 ends = uintBitsToFloat(
        range_of(vec4(uintBitsToFloat(ray_range), nearness_of(range_of(texels), vec2(corner)))));
    if (!(ends.y <= ends.x * (1.0 + ALIKE))) {
        [[dont_unroll]] for (int i = 0; i < 4; ++i, texels = texels.yzwx) {
            ivec2 pixel = corner + quad_offset(i);
            set_quad_fog(i, weigh_by_depth(position_of(pixel), nearness_of(texels.x, vec2(pixel))));
        }
    }
    spare_sky_in_quad(corner);
    write_square(square);
}

#version 450
// Applies the marched rays to the target. Each pixel blends the four rays around it, by their
// bilinear weights and by how alike their depths are to its own.

#include "target.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

layout(set = 1, binding = 12) uniform sampler2D ray_fog;
layout(set = 1, binding = 13) uniform sampler2D ray_nearness;

// Depths that differ by less than this share count as alike.
const float ALIKE = 0.03;

vec4 upsample(vec2 pixel, float nearness, vec2 texel_size) {
    vec2 position = clamp((pixel + 0.5) / pass.pixels_per_ray - 0.5, vec2(0.0), vec2(pass.ray_count - 1u));
    vec2 corner = min(floor(position), max(vec2(pass.ray_count) - 2.0, 0.0));
    vec4 rays = textureGather(ray_nearness, (corner + 1.0) * texel_size).wzxy;
    vec4 unlike = max(abs(rays - nearness) / (ALIKE * nearness) - 1.0, 0.0);
    if (dot(unlike, vec4(1.0)) == 0.0) {
        return textureLod(ray_fog, (position + 0.5) * texel_size, 0.0);
    }
    vec2 far_side = position - corner;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 ray = ivec2(corner) + quad_offset(i);
        vec2 bilinear = mix(1.0 - far_side, far_side, vec2(quad_offset(i)));
        float weight = (bilinear.x * bilinear.y + 1e-3) / (1.0 + min(4.0 * unlike[i] * unlike[i], 1e12));
        if (all(lessThan(ray, ivec2(pass.ray_count)))) {
            sum += weight * texelFetch(ray_fog, ray, 0);
            total += weight;
        }
    }
    return sum / total;
}

void main() {
    ivec2 corner = 2 * ivec2(gl_GlobalInvocationID.xy);
    if (!is_in_viewport(corner)) {
        return;
    }
    vec4 texels = depth_quad_at(corner);
    vec2 texel_size = 1.0 / vec2(textureSize(ray_fog, 0));
    vec4 scene[4];
    vec4 fog[4];
    [[unroll]] for (int i = 0; i < 4; ++i) {
        scene[i] = read_target(corner + quad_offset(i));
    }
    [[unroll]] for (int i = 0; i < 4; ++i) {
        vec2 pixel = vec2(corner + quad_offset(i));
        fog[i] = upsample(pixel, nearness_of(texels[i], pixel), texel_size);
    }
    [[unroll]] for (int i = 0; i < 4; ++i) {
        write_target(corner + quad_offset(i), scene[i], fog[i], texels[i]);
    }
}

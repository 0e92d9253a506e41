// Puts a pixel's fog in the host's image. TARGET_FORMAT and TARGET_MAX come from the build.
#ifndef BRUME_TARGET_GLSL
#define BRUME_TARGET_GLSL

#include "kernel.glsl"

layout(set = 1, binding = 1, TARGET_FORMAT) uniform restrict image2D target;

bool is_in_viewport(ivec2 pixel) {
    return all(lessThanEqual(pixel, brume_frame.last_pixel));
}

// Separate from write_target so that the load is in flight while the fog is worked out.
vec4 read_target(ivec2 pixel) {
    return pass.writes_fog_image != 0u ? vec4(0.0) : imageLoad(target, min(pixel, brume_frame.last_pixel) + brume_frame.target_offset);
}

void write_target(ivec2 pixel, vec4 scene, vec4 fog, float depth_texel) {
    if (brume_frame.sky_affect != 1.0 && !is_surface(depth_texel)) {
        fog = mix(NO_FOG, fog, brume_frame.sky_affect);
    }
    vec4 result = vec4(min(scene.rgb * fog.a + fog.rgb, TARGET_MAX), pass.writes_fog_image != 0u ? fog.a : scene.a);
    if (is_in_viewport(pixel)) {
        imageStore(target, pixel + brume_frame.target_offset, result);
    }
}

// The depth texels of the 2x2 pixels from `pixel`.
vec4 depth_quad_at(ivec2 pixel) {
    return brume_frame.has_depth != 0u ? depth_quad(pixel, depth_texel_size()) : vec4(0.0);
}

ivec2 quad_offset(int index) {
    return ivec2(index & 1, index >> 1);
}

#endif

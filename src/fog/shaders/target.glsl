// Puts a pixel's fog in the host's image. TARGET_FORMAT and TARGET_MAX come from the build.
#ifndef BRUME_TARGET_GLSL
#define BRUME_TARGET_GLSL

#include "kernel.glsl"

layout(set = 1, binding = 1, TARGET_FORMAT) uniform restrict image2D target;

layout(constant_id = 5) const bool WRITES_FOG_IMAGE = false;

bool is_in_viewport(ivec2 pixel) {
    return all(lessThanEqual(pixel, brume_frame.last_pixel));
}

vec4 read_target(ivec2 texel) {
    return WRITES_FOG_IMAGE ? vec4(0.0) : imageLoad(target, texel);
}

void write_target(ivec2 texel, vec4 scene, vec4 fog) {
    imageStore(
        target, texel,
        vec4(min(scene.rgb * fog.a + fog.rgb, TARGET_MAX), WRITES_FOG_IMAGE ? fog.a : scene.a));
}

vec4 with_sky_spared(vec4 fog, float depth_texel) {
    return is_surface(depth_texel) ? fog : mix(NO_FOG, fog, brume_frame.sky_affect);
}

#endif

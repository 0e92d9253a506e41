// Puts a pixel's fog in the host's image.
#ifndef BRUME_TARGET_GLSL
#define BRUME_TARGET_GLSL

#include "../base/kernel.glsl"

#include <brume/shaders/distance.glsl>

vec4 read_target(ivec2 texel) {
    vec4 scene = vec4(0.0);
    if (!WRITES_FOG_IMAGE) {
        if (TARGET_FORMAT == TARGET_RGBA16F) {
            scene = imageLoad(brume_source_rgba16f, texel);
        } else if (TARGET_FORMAT == TARGET_RGBA32F) {
            scene = imageLoad(brume_source_rgba32f, texel);
        } else {
            scene = imageLoad(brume_source_rg11b10f, texel);
        }
    }
    return scene;
}

// A store past the format's largest value may give infinity.
void write_target(ivec2 texel, vec4 scene, vec4 fog) {
    vec3 color = scene.rgb * brume_tinted(fog.a) + fog.rgb;
    float alpha = WRITES_FOG_IMAGE ? fog.a : scene.a;
    if (TARGET_FORMAT == TARGET_RGBA16F) {
        imageStore(brume_target_rgba16f, texel, vec4(min(color, HALF_MAX), alpha));
    } else if (TARGET_FORMAT == TARGET_RGBA32F) {
        imageStore(brume_target_rgba32f, texel, vec4(min(color, 3e38), alpha));
    } else {
        imageStore(brume_target_rg11b10f, texel, vec4(min(color, 64512.0), alpha));
    }
}

bool needs_finishing() {
    return brume_frame.sky_affect != 1.0 || (HAS_DISTANCE && brume_has_distant_fog());
}

// A pixel's whole fog, from what lies within max_distance.
vec4 finished(vec4 fog, vec2 pixel, float depth_texel) {
    if (HAS_DISTANCE && brume_has_distant_fog()) {
        BrumeRay ray = brume_ray_through(pixel);
        float depth_m =
            1.0 / max(nearness_of_surface(depth_texel, pixel), 1e-20) - brume_frame.nearness_bias;
        fog = brume_with_distant_fog(fog, ray,
                                     is_surface(depth_texel) ? depth_m * ray.stretch : BRUME_FAR);
    }
    return is_surface(depth_texel) ? fog : mix(NO_FOG, fog, brume_frame.sky_affect);
}

#endif

// The fog that needs no grid: the sky behind, the global fog past max_distance, and flat haze. GLSL
// and HLSL.
#ifndef BRUME_DISTANCE_GLSL
#define BRUME_DISTANCE_GLSL

#include "bounces.glsl"
#include "cookies.glsl"

#ifndef BRUME_DISTANCE
#define BRUME_DISTANCE true
#endif

// `light`, with the sky behind a ray in its place as far as `share` says.
// Below the horizon lies more air and then the ground, so there it is the horizon's.
vec3 brume_with_sky_behind(vec3 light, vec3 direction, float share) {
    if (!BRUME_DISTANCE || share == 0.0) {
        return light;
    }
    direction -= brume_frame.up * min(dot(direction, brume_frame.up) - 1e-3, 0.0);
    vec3 sky = brume_frame.ambient + brume_sky_light(normalize(direction));
    if (BRUME_COOKIES && brume_frame.sky_cookie != BRUME_NONE) {
        sky = brume_frame.sky_scale *
              brume_cookie_color(brume_load_cookie(brume_frame.sky_cookie), direction, false);
    }
    return mix(light, sky, share);
}

bool brume_has_distant_fog() {
    return BRUME_DISTANCE && brume_frame.has_distant_fog != 0u;
}

// What the global fog scatters along a ray past max_distance.
vec3 brume_distant_light(BrumeRay ray) {
    vec3 light = brume_with_sky_behind(brume_frame.ambient + brume_sky_light(ray.direction),
                                       ray.direction, brume_frame.global_aerial_perspective);
    BRUME_LOOP for (uint i = 0u; i < brume_frame.sun_count; ++i) {
        BrumeSun sun = brume_frame.suns[i];
        float depth = 0.0;
        if (brume_frame.self_shadow != 0u && brume_frame.multiple_scattering == 0u) {
            depth = brume_depth_to_sun(sun, ray.origin + ray.direction * brume_frame.max_distance,
                                       brume_frame.max_distance, 1.0);
        }
        light += sun.color * exp(-depth * brume_tint_exponents()) *
                 brume_phase(-dot(sun.direction, ray.direction));
    }
    return max(light, 0.0);
}

// Adds that fog behind `fog`, which ends at max_distance. The sky is at BRUME_FAR.
vec4 brume_with_distant_fog(vec4 fog, BrumeRay ray, float surface_m) {
    vec2 span = vec2(brume_frame.max_distance, min(surface_m, brume_frame.far_distance));
    if (span.x < span.y) {
        float amount = brume_mean_global_density(ray, span) * (span.y - span.x);
        float optical_depth = amount * brume_frame.extinction_scale;
        fog.rgb += brume_tinted(fog.a) * amount * brume_tinted_decay(optical_depth) *
                   (brume_frame.albedo * brume_distant_light(ray) +
                    brume_frame.pre_exposure * brume_frame.emission);
        fog.a *= exp(-optical_depth);
    }
    if (brume_frame.haze_density > 0.0) {
        float through = surface_m < BRUME_FAR ? exp(-brume_frame.haze_density * max(surface_m, 0.0))
                                              : 1.0 - brume_frame.haze_sky_affect;
        fog.rgb += brume_tinted(fog.a) * (1.0 - brume_tinted(through)) *
                   brume_with_sky_behind(brume_frame.haze_color, ray.direction,
                                         brume_frame.aerial_perspective);
        fog.a *= through;
    }
    return fog;
}

#endif

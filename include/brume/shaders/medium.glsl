// The parts of the medium that have closed forms. GLSL and HLSL.
#ifndef BRUME_MEDIUM_GLSL
#define BRUME_MEDIUM_GLSL

#include "rays.glsl"

// The mean of exp(-x) for x from 0 to `optical_depth`: the mean transmittance within a slab.
float brume_mean_decay(float optical_depth) {
    // 1 - exp(-x) cancels in thin fog. Below 0.02 the series is within 4e-7, and finite at 0.
    float series = 1.0 - optical_depth * (0.5 - optical_depth / 6.0);
    return optical_depth < 0.02 ? series : (1.0 - exp(-optical_depth)) / optical_depth;
}

// Henyey and Greenstein's phase function. The cosine is 1 when looking at the light.
float brume_phase(float cosine) {
    float g = brume_frame.anisotropy;
    float inverse_root = inversesqrt(1.0 + g * g - 2.0 * g * cosine);
    return (1.0 - g * g) * 0.0795774715 * inverse_root * inverse_root * inverse_root;
}

// How many times the global fog has thinned by e at a point; negative below its base.
float brume_thinning(BrumeRay ray, float distance_m) {
    float height = brume_frame.eye_height + dot(brume_frame.up, ray.origin) +
                   dot(brume_frame.up, ray.direction) * distance_m;
    return height * brume_frame.height_falloff;
}

float brume_global_density(BrumeRay ray, float distance_m) {
    return brume_frame.density * exp(-max(brume_thinning(ray, distance_m), 0.0));
}

float brume_mean_global_density(BrumeRay ray, vec2 span) {
    if (brume_frame.height_falloff == 0.0) {
        return brume_frame.density;
    }
    float first = brume_thinning(ray, span.x);
    float last = brume_thinning(ray, span.y);
    float lowest = min(first, last);
    float highest = max(first, last);
    float share_below = clamp(-lowest / max(highest - lowest, 1e-20), 0.0, 1.0);
    float lowest_above = max(lowest, 0.0);
    float mean_above = exp(-lowest_above) * brume_mean_decay(max(highest, 0.0) - lowest_above);
    return brume_frame.density * mix(mean_above, 1.0, share_below);
}

// The integral of the global fog's density from the start of the fog.
float brume_global_amount(BrumeRay ray, float distance_m) {
    vec2 span = vec2(brume_frame.start_distance, distance_m);
    return brume_mean_global_density(ray, span) * (span.y - span.x);
}

// Density times transmittance at a point, when the global fog is all there is.
float brume_global_weight(BrumeRay ray, float distance_m) {
    return brume_global_density(ray, distance_m) *
           exp(-brume_frame.extinction_scale * brume_global_amount(ray, distance_m));
}

float brume_brightness(vec3 color) {
    return color.r + color.g + color.b;
}

// How brightly the directional lights together scatter along a ray, unshadowed.
float brume_sun_phase(BrumeRay ray) {
    float sum = 1e-20;
    BRUME_LOOP for (uint i = 0u; i < brume_frame.sun_count; ++i) {
        sum += abs(brume_brightness(brume_frame.suns[i].color)) *
               brume_phase(-dot(brume_frame.suns[i].direction, ray.direction));
    }
    return sum;
}

#endif

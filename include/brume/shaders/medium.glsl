// The parts of the medium that have closed forms. GLSL and HLSL.
#ifndef BRUME_MEDIUM_GLSL
#define BRUME_MEDIUM_GLSL

#include "functions.glsl"
#include "rays.glsl"

#ifndef BRUME_TINT
#define BRUME_TINT true
#endif

bool brume_is_tinted() {
    return BRUME_TINT && brume_frame.tint_exponents.r * brume_frame.tint_exponents.g *
                                 brume_frame.tint_exponents.b !=
                             1.0;
}

// What scales each channel's scattering and emission.
vec3 brume_tint() {
    return BRUME_TINT ? brume_frame.tint : vec3(1.0, 1.0, 1.0);
}

// What scales the one optical depth that is kept, to give each channel's.
vec3 brume_tint_exponents() {
    return BRUME_TINT ? brume_frame.tint_exponents : vec3(1.0, 1.0, 1.0);
}

// Each channel's transmittance, from the one that is kept.
vec3 brume_tinted(float transmittance) {
    if (brume_is_tinted()) {
        return exp2(log2(max(transmittance, 1e-37)) * brume_frame.tint_exponents);
    }
    return vec3(transmittance, transmittance, transmittance);
}

// The share of a slab's own light that gets out of it, times the tint.
vec3 brume_tinted_decay(float optical_depth) {
    return brume_tint() * brume_mean_decays(optical_depth * brume_tint_exponents());
}

float brume_phase(float cosine) {
    return brume_phase_for(brume_frame.anisotropy, cosine);
}

// The sky's harmonics, as scattered along a ray that points `d`.
vec3 brume_sky_light(vec3 d) {
    vec4 sky = brume_frame.sky[0] + brume_frame.sky[1] * d.y + brume_frame.sky[2] * d.z +
               brume_frame.sky[3] * d.x + brume_frame.sky[4] * (d.x * d.y) +
               brume_frame.sky[5] * (d.y * d.z) + brume_frame.sky[6] * (3.0 * d.z * d.z - 1.0) +
               brume_frame.sky[7] * (d.x * d.z) + brume_frame.sky[8] * (d.x * d.x - d.y * d.y);
    return max(sky.rgb, 0.0);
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

// The parts of multiple scattering that have closed forms. GLSL and HLSL.
//
// The share g of each scattering is taken to go straight on, and the rest to go evenly to all sides
// (Joseph, Wiscombe and Weinman, "The delta-Eddington approximation", 1976). So a light's beam has
// a halo that reaches farther than it does, and what is left diffuses.
#ifndef BRUME_BOUNCES_GLSL
#define BRUME_BOUNCES_GLSL

#include "self_shadow.glsl"

#ifndef BRUME_BOUNCES
#define BRUME_BOUNCES true
#endif

bool brume_light_bounces() {
#ifdef BRUME_WALKS_TO_LIGHTS
    return false; // Its paths hold all of that light.
#else
    return BRUME_BOUNCES && brume_frame.multiple_scattering != 0u;
#endif
}

float brume_forward_share() {
    return max(brume_frame.anisotropy, 0.0);
}

// The share of extinction that takes light out of both a beam and its halo.
vec3 brume_lasting_share(vec3 albedo) {
    return 1.0 - brume_forward_share() * min(albedo, 1.0);
}

// A halo has been scattered at least twice by the time that it is seen.
float brume_halo_phase(float cosine) {
    return brume_phase_for(brume_forward_share() * brume_forward_share(), cosine);
}

// The light that the global fog diffuses from a lamp to a point, times phase, as a share of what
// clear air would bring straight. The cosine is 1 when looking at the lamp.
//
// Grosjean, "A high accuracy approximation for solving multiple scattering problems in infinite
// homogeneous media", 1956.
vec3 brume_glow(BrumeLight lamp, vec3 from_lamp, float distance_m, float cosine) {
    vec3 lasting = brume_lasting_share(brume_frame.albedo);
    vec3 albedo = min(brume_frame.albedo, 1.0) * (1.0 - brume_forward_share()) / lasting;
    vec3 outwards = from_lamp / distance_m;
    vec3 depth =
        brume_tint_exponents() * lasting * brume_global_depth(lamp.position, outwards, distance_m);
    vec3 rate = sqrt(3.0 * max(1.0 - albedo, 0.0) / (2.0 - albedo));
    vec3 glow = 3.0 * albedo / (2.0 - albedo) * depth * exp(-rate * depth);

    float mean_depth = brume_brightness(depth) / 3.0 + 1e-9;
    if (brume_frame.height_falloff > 0.0) {
        // Light leaves by the fog's top, as if a lamp of the other sign were mirrored above that.
        float height = brume_frame.eye_height + dot(brume_frame.up, lamp.position);
        float top_m = 1.0 / brume_frame.height_falloff + max(-height, 0.0);
        float mirrored_m = 2.0 * (top_m + min(distance_m / mean_depth, top_m));
        glow *= 1.0 - distance_m / length(vec2(distance_m, mirrored_m));
    }
    // Flux over fluence. It is at most that of light scattered once from a thin beam, 4 / pi^2.
    float drift = min(dot(2.0 - albedo, 1.0 / mean_depth + rate) / 9.0, 0.405);
    // That also makes a spot's glow lean along its axis.
    float lean = length(lamp.direction);
    float lobe = brume_phase_for(drift * lean, dot(outwards, lamp.direction) / (lean + 1e-9));
    return glow * (12.5663706 * lobe * brume_phase_for(drift * brume_forward_share(), cosine));
}

#endif

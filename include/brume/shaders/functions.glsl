// Mathematics that needs no frame. GLSL and HLSL.
#ifndef BRUME_FUNCTIONS_GLSL
#define BRUME_FUNCTIONS_GLSL

// Where Gauss's two-point rule samples the interval from 0 to 1.
#define BRUME_GAUSS_NODES vec2(0.2113249, 0.7886751)

// The mean of exp(-x) for x from 0 to `optical_depth`: the mean transmittance within a slab.
float brume_mean_decay(float optical_depth) {
    // 1 - exp(-x) cancels in thin fog. Below 0.02 the series is within 4e-7, and finite at 0.
    float series = 1.0 - optical_depth * (0.5 - optical_depth / 6.0);
    return optical_depth < 0.02 ? series : (1.0 - exp(-optical_depth)) / optical_depth;
}

vec3 brume_mean_decays(vec3 optical_depths) {
    return vec3(brume_mean_decay(optical_depths.r), brume_mean_decay(optical_depths.g),
                brume_mean_decay(optical_depths.b));
}

// Henyey and Greenstein's phase function. The cosine is 1 when looking at the light.
float brume_phase_for(float g, float cosine) {
    float inverse_root = inversesqrt(1.0 + g * g - 2.0 * g * cosine);
    return (1.0 - g * g) * 0.0795774715 * inverse_root * inverse_root * inverse_root;
}

#endif

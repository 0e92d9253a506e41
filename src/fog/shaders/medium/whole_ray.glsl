// For the kernels in which one thread follows a ray from end to end: the sum of its slabs so far.
#ifndef BRUME_WHOLE_RAY_GLSL
#define BRUME_WHOLE_RAY_GLSL

#include "transport.glsl"

vec4 fog_so_far = NO_FOG;

float start_slab(vec3 glow, float transmittance) {
    float in_front = fog_so_far.a;
    fog_so_far = followed_by(fog_so_far, vec4(glow, transmittance));
    return in_front;
}

void light_slab(vec3 light, float sunlight, vec3 scattering) {
    fog_so_far.rgb += light;
}

#endif

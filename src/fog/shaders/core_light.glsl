// Carries the light of lamp cores from their kernel to the composite. Each square of the picture
// that holds any has a slot of the buffer.
#ifndef BRUME_CORE_LIGHT_GLSL
#define BRUME_CORE_LIGHT_GLSL

#include "kernel.glsl"

#include <brume/shaders/slices.glsl>

uint core_light_address(uint slot, uvec2 pixel) {
    uvec2 within = pixel % BRUME_CORE_BIN_PIXELS;
    return (slot * BRUME_CORE_BIN_PIXELS + within.y) * BRUME_CORE_BIN_PIXELS + within.x;
}

// As square roots, or the faint channels of a deep colour would show bands.
uint pack_core_light(vec3 light) {
    return brume_pack_rgb(0.5 * sqrt(bounded(vec4(light, 0.0), HALF_MAX).rgb));
}

vec3 unpack_core_light(uint bits) {
    vec3 root = 2.0 * brume_unpack_rgb(bits);
    return root * root;
}

#endif

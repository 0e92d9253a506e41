// Carries the light of lamp cores from their kernel to the composite. Each square of the picture
// that holds any has a slot of the buffer.
#ifndef BRUME_CORE_LIGHT_GLSL
#define BRUME_CORE_LIGHT_GLSL

#include "../base/kernel.glsl"

#include <brume/shaders/slices.glsl>

uint core_light_address(uint slot, uvec2 pixel) {
    uvec2 within = pixel % BRUME_CORE_BIN_PIXELS;
    return (slot * BRUME_CORE_BIN_PIXELS + within.y) * BRUME_CORE_BIN_PIXELS + within.x;
}

#endif

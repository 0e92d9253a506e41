// What the kernels after the fog share: up to three pictures in, and one out.
#include "records.h"

layout(local_size_x = 16, local_size_y = 16) in;

layout(set = 0, binding = 0) uniform sampler2D source;
layout(set = 0, binding = 1) uniform sampler2D second;
layout(set = 0, binding = 2) uniform sampler2D third;
layout(set = 0, binding = 3) writeonly uniform image2D target;

// Each kernel's own: the target's colour at a pixel, whose centre is at uv.
vec3 shade(ivec2 pixel, vec2 uv);

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(target);
    if (all(lessThan(pixel, size))) {
        imageStore(target, pixel, vec4(shade(pixel, (vec2(pixel) + 0.5) / vec2(size)), 1.0));
    }
}

// A 3x3 tent of bilinear taps, one texel apart.
vec3 tent(sampler2D picture, vec2 uv) {
    vec2 texel = 1.0 / vec2(textureSize(picture, 0));
    vec3 sum = vec3(0.0);
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            float weight = float((2 - abs(x)) * (2 - abs(y))) / 16.0;
            sum += weight * textureLod(picture, uv + vec2(x, y) * texel, 0.0).rgb;
        }
    }
    return sum;
}

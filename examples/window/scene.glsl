// What all of the renderer's shaders read.
#include <brume/lookup_texture.glsl>

const uint CASCADE_COUNT = 3;

layout(binding = 0) uniform Uniforms {
    mat4 clip_from_world[1 + CASCADE_COUNT];
    mat4 view_from_world;
    vec3 sun_direction;
    float seconds;
    vec3 sun_irradiance;
    vec3 sky_radiance;
    BrumeLookup fog_constants;
};
layout(binding = 1) uniform sampler2DArrayShadow cascades;
layout(binding = 2) uniform sampler3D fog_texture;

float random(uint seed) {
    seed = (seed + 1u) * 0x9E3779B9u;
    return float((seed ^ seed >> 15) * 0x85EBCA6Bu >> 8) / 16777216.0;
}

// What a white matte surface sends back.
vec3 light_on(vec3 position, vec3 normal) {
    float lit = 1.0;
    for (uint i = 0u; i < CASCADE_COUNT; ++i) {
        vec3 lifted = position + normal * 0.04 * pow(2.8, float(i));
        vec3 clip = (clip_from_world[1u + i] * vec4(lifted, 1.0)).xyz;
        if (all(lessThan(abs(clip.xy), vec2(0.99)))) {
            lit = textureGrad(cascades, vec4(0.5 * clip.xy + 0.5, i, clip.z), vec2(0.0), vec2(0.0));
            break;
        }
    }
    return sky_radiance * (1.5 + normal.y) +
           lit * sun_irradiance * max(dot(normal, -sun_direction), 0.0) / 3.14159;
}

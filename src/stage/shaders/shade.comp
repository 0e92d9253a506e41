#version 460
// Lights the opaque surfaces and draws the sky. Each tile tests the lamps against the box round its
// surfaces, a thread to a lamp, so a pixel pays only for the lamps near it.
#ifdef FILTERED
layout(constant_id = 0) const int cookie_slots = 0;
#define BRUME_SET 2
#define BRUME_COOKIE_SLOTS cookie_slots
#include <brume/lookup.glsl>
#endif

#include "surface_set.glsl"

layout(set = 1, binding = 0) uniform sampler2D glow_image;
layout(set = 1, binding = 1) uniform sampler2D albedo_image;
layout(set = 1, binding = 2) uniform sampler2D normal_image;
layout(set = 1, binding = 3) uniform sampler2D depth_image;
layout(set = 1, binding = 4) writeonly uniform image2D target;

#include "corners.glsl"

#include "lighting.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
const uint group_size = 256;

shared int tile_min[3];
shared int tile_max[3];
shared uint lamp_bits[group_size / 32];

// Turns a float's bits into an int that sorts as the float does, and back.
ivec3 flip_negatives(ivec3 bits) {
    return bits ^ ((bits >> 31) & 0x7FFFFFFF);
}

vec3 sky_radiance(vec2 ndc) {
    if (globals.sky == sky_color) {
        return globals.sky_tint;
    }
    vec4 near = globals.view_from_clip * vec4(ndc, 1.0, 1.0);
    vec4 beyond = globals.view_from_clip * vec4(ndc, 0.5, 1.0);
    vec3 ray =
        normalize(mat3(globals.world_from_view) * (beyond.xyz / beyond.w - near.xyz / near.w));
    if (globals.sky == sky_gradient) {
        float level = max(1.0 - abs(ray.y), 1e-6);
        return globals.sky_tint * (ray.y >= 0.0
                                       ? mix(globals.zenith, globals.horizon, pow(level, 4))
                                       : mix(globals.ground, globals.horizon, pow(level, 16)));
    }
    float turns = ray.xz == vec2(0.0) ? 0.0 : atan(ray.x, -ray.z) / (2.0 * pi);
    vec2 uv = vec2(0.5 + turns + globals.sky_turns, acos(clamp(ray.y, -1.0, 1.0)) / pi);
    return globals.sky_tint * textureLod(panorama, uv, 0.0).rgb;
}

// Every thread of the group must call this.
vec3 lamp_light(bool lit, vec3 view_position, vec3 position, vec3 normal) {
    uint thread = gl_LocalInvocationIndex;
    if (thread < 3) {
        tile_min[thread] = 0x7F000000;
        tile_max[thread] = -0x7F000000;
    }
    barrier();
    if (lit) {
        ivec3 key = flip_negatives(floatBitsToInt(view_position));
        for (int axis = 0; axis < 3; ++axis) {
            atomicMin(tile_min[axis], key[axis]);
            atomicMax(tile_max[axis], key[axis]);
        }
    }
    barrier();
    vec3 low = intBitsToFloat(flip_negatives(ivec3(tile_min[0], tile_min[1], tile_min[2])));
    vec3 high = intBitsToFloat(flip_negatives(ivec3(tile_max[0], tile_max[1], tile_max[2])));

    vec3 sum = vec3(0.0);
    for (uint first = globals.sun_count; first < globals.light_count; first += group_size) {
        if (thread < lamp_bits.length()) {
            lamp_bits[thread] = 0;
        }
        barrier();
        if (first + thread < globals.light_count) {
            vec3 centre = lights[first + thread].position * mat3(globals.world_from_view);
            if (length(max(max(low - centre, centre - high), 0.0)) < lights[first + thread].range) {
                atomicOr(lamp_bits[thread / 32], 1u << (thread % 32));
            }
        }
        barrier();
        for (uint word = 0; lit && word < lamp_bits.length(); ++word) {
            for (uint bits = lamp_bits[word]; bits != 0; bits &= bits - 1) {
                sum += reflected(first + 32 * word + findLSB(bits), position, normal);
            }
        }
        barrier();
    }
    return sum;
}

void main() {
    ivec2 size = imageSize(target);
    ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), size - 1);
    float depth = texelFetch(depth_image, pixel, 0).r;
    vec3 albedo = texelFetch(albedo_image, pixel, 0).rgb;
    bool lit = albedo != vec3(0.0);

    vec3 view_position = view_position_at(pixel, depth);
    vec3 position = mat3(globals.world_from_view) * view_position;
    vec3 normal = normal_at(pixel);

    vec3 light = globals.ambient;
    for (uint sun = 0; lit && sun < globals.sun_count; ++sun) {
        light += reflected(sun, position, normal);
    }
    if (globals.light_count > globals.sun_count) {
        light += lamp_light(lit, view_position, position, normal);
    }

    vec3 color = depth == 0.0 ? sky_radiance(ndc_of(pixel)) : texelFetch(glow_image, pixel, 0).rgb;
    if (lit) {
        color += albedo * clamp(light, 0.0, globals.max_radiance);
    }
    if (pixel == ivec2(gl_GlobalInvocationID.xy)) {
        imageStore(target, pixel, vec4(clamp(color, 0.0, globals.max_radiance), 1.0));
    }
}

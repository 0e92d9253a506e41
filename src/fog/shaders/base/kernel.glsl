// The start of every kernel: its options, the bindings and the depth decoder. A kernel then
// declares its own constants as `pass`.
#ifndef BRUME_KERNEL_GLSL
#define BRUME_KERNEL_GLSL

#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_samplerless_texture_functions : require

#define OPTION(number, type, name) layout(constant_id = number) const type name = type(1);
#include "option_table.glsl"
#undef OPTION

// What the includes that hosts share call these.
#define BRUME_SET 0
#define BRUME_IN_KERNEL
#define BRUME_UNROLL [[unroll]]
#define BRUME_LOOP [[dont_unroll]]
#define BRUME_HAS_CORES HAS_LAMPS
#define BRUME_HAS_VOLUMES HAS_VOLUMES
#define BRUME_SHADOW_2D_SLOTS DEPTH_2D_SLOTS
#define BRUME_SHADOW_ARRAY_SLOTS DEPTH_ARRAY_SLOTS
#define BRUME_COLOR_2D_SLOTS COLOR_2D_SLOTS
#define BRUME_COLOR_ARRAY_SLOTS COLOR_ARRAY_SLOTS
#define BRUME_COLOR_SHADOW_MAPS (COLOR_2D_SLOTS + COLOR_ARRAY_SLOTS > 0)
#define BRUME_PARABOLOIDS HAS_PARABOLOIDS
#define BRUME_SELF_SHADOW HAS_SELF_SHADOW
#define BRUME_BOUNCES HAS_BOUNCES
#define BRUME_TINT HAS_TINT
#define BRUME_DISTANCE HAS_DISTANCE
#define BRUME_AREA_LIGHTS HAS_AREA_LIGHTS
#define BRUME_COOKIE_SLOTS COOKIE_SLOTS
#define BRUME_COOKIES (COOKIE_SLOTS > 0)

#include <brume/shaders/bindings.glsl>
#include <brume/shaders/medium.glsl>

#include "pass_types.glsl"

// How many pixels apart this group's rays are, across and down, in a kernel that keeps what is
// finer from falling between them. Otherwise 0.
vec2 ray_spacing = vec2(0.0);

const float HALF_MAX = 65504.0;
const vec4 NO_FOG = vec4(0.0, 0.0, 0.0, 1.0);

// The fog of a near stretch of ray followed by a farther one.
vec4 followed_by(vec4 near, vec4 far) {
    return vec4(near.rgb + brume_tinted(near.a) * far.rgb, near.a * far.a);
}

// Extreme inputs can overflow; no pixel may be left infinite, negative or NaN.
vec4 bounded(vec4 value, float largest) {
    return mix(vec4(0.0), min(value, largest), greaterThan(value, vec4(0.0)));
}

bool is_surface(float texel) {
    return texel > brume_frame.surface_texels.x && texel < brume_frame.surface_texels.y;
}

float nearness_of_surface(float texel, vec2 pixel) {
    // A surface behind an orthographic camera's plane is as near as can be.
    return (brume_frame.depth_numerator.x * texel +
            dot(brume_frame.depth_numerator.yzw, vec3(pixel, 1.0))) /
           max(dot(brume_frame.depth_denominator, vec2(texel, 1.0)), 1e-9);
}

float nearness_of(float texel, vec2 pixel) {
    return is_surface(texel) ? max(nearness_of_surface(texel, pixel), brume_frame.least_nearness)
                             : brume_frame.least_nearness;
}

// A pixel past the viewport reads the last one. A frame without depth has a dummy of one texel, and
// a range of surface_texels that holds nothing.
float depth_texel(ivec2 pixel) {
    return texelFetch(brume_scene_depth,
                      min(pixel + brume_frame.depth_offset, brume_frame.last_depth_texel), 0)
        .r;
}

vec4 gather_depth(vec2 uv) {
    return textureGather(sampler2D(brume_scene_depth, brume_nearest_sampler), uv);
}

float nearness_at(ivec2 pixel) {
    return nearness_of(depth_texel(pixel), vec2(pixel));
}

vec2 depth_texel_size() {
    return 1.0 / vec2(textureSize(brume_scene_depth, 0));
}

// Depth is never negative, so its bits order as it does, and put a NaN above every surface.
uvec2 range_of(vec4 values) {
    uvec4 bits = floatBitsToUint(values);
    return uvec2(min(min(min(bits.x, bits.y), bits.z), bits.w),
                 max(max(max(bits.x, bits.y), bits.z), bits.w));
}

uvec2 range_of(uvec2 one, uvec2 other) {
    return uvec2(min(one.x, other.x), max(one.y, other.y));
}

// The nearness of a range's two ends, in either order.
vec2 nearness_of(uvec2 range, vec2 pixel) {
    return vec2(nearness_of(uintBitsToFloat(range.x), pixel),
                nearness_of(uintBitsToFloat(range.y), pixel));
}

#endif

// The one lookup into the host's shadow maps. GLSL and HLSL.
#ifndef BRUME_SHADOWS_GLSL
#define BRUME_SHADOWS_GLSL

// The slots in use. The compiler drops the cases for the rest.
#ifndef BRUME_SHADOW_2D_SLOTS
#define BRUME_SHADOW_2D_SLOTS BRUME_SHADOW_2D_TABLE
#endif
#ifndef BRUME_SHADOW_ARRAY_SLOTS
#define BRUME_SHADOW_ARRAY_SLOTS BRUME_SHADOW_ARRAY_TABLE
#endif
#ifndef BRUME_COLOR_SHADOW_MAPS
#define BRUME_COLOR_SHADOW_MAPS true
#endif

// What a row of points says of a light.
struct BrumeTaps {
    float share; // Of the points, that it reaches.
    uint bits;   // One for each point, set if it is more lit than not.
};

BrumeTaps brume_no_taps() {
    BrumeTaps taps;
    taps.share = 0.0;
    taps.bits = 0u;
    return taps;
}

void brume_add_tap(inout BrumeTaps taps, int index, int count, float lit) {
    taps.share += lit * (1.0 / float(count));
    taps.bits |= lit > 0.5 ? 1u << uint(index) : 0u;
}

// Core Vulkan indexes arrays of images by constants only, so each slot is a case.
#define BRUME_EACH_ARRAY_SLOT(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define BRUME_EACH_2D_SLOT(X) BRUME_EACH_ARRAY_SLOT(X) X(8) X(9) X(10) X(11)

// The taps are inside each case so that they are in flight together.
#define BRUME_COMPARE_CASE(label, in_use, compare, image)                                \
    case label:                                                                          \
        if (in_use) {                                                                    \
            for (int i = 0; i < count; ++i) {                                            \
                vec3 at = first + float(i) * stride;                                     \
                float depth = clamp(at.z, map.reference_range.x, map.reference_range.y); \
                brume_add_tap(taps, i, count, compare(image, at.xy, map.layer, depth));  \
            }                                                                            \
        }                                                                                \
        break;
#define BRUME_COMPARE_2D_CASE(k) \
    BRUME_COMPARE_CASE(k, k < BRUME_SHADOW_2D_SLOTS, BRUME_COMPARE_2D, brume_depth_2d[k])
#define BRUME_COMPARE_ARRAY_CASE(k)                                             \
    BRUME_COMPARE_CASE(BRUME_SHADOW_2D_TABLE + k, k < BRUME_SHADOW_ARRAY_SLOTS, \
                       BRUME_COMPARE_ARRAY, brume_depth_array[k])

BrumeTaps brume_tap_depth_map(BrumeShadowImage map, vec3 first, vec3 stride, int count) {
    BrumeTaps taps = brume_no_taps();
    switch (int(map.slot)) {
        BRUME_EACH_2D_SLOT(BRUME_COMPARE_2D_CASE)
        BRUME_EACH_ARRAY_SLOT(BRUME_COMPARE_ARRAY_CASE)
    }
    if (map.depth_sign < 0.0) {
        taps.share = 1.0 - taps.share;
        taps.bits ^= (1u << uint(count)) - 1u;
    }
    return taps;
}

#define BRUME_GATHER_CASE(label, in_use, gather, image) \
    case label:                                         \
        if (in_use) {                                   \
            texels = gather(image, uv, map.layer);      \
        }                                               \
        break;
#define BRUME_GATHER_2D_CASE(k) \
    BRUME_GATHER_CASE(k, k < BRUME_SHADOW_2D_SLOTS, BRUME_GATHER_2D, brume_color_2d[k])
#define BRUME_GATHER_ARRAY_CASE(k)                                                                 \
    BRUME_GATHER_CASE(BRUME_SHADOW_2D_TABLE + k, k < BRUME_SHADOW_ARRAY_SLOTS, BRUME_GATHER_ARRAY, \
                      brume_color_array[k])

float brume_lit_by_texel(BrumeShadowImage map, float depth, float texel) {
    return texel == map.empty_value || (texel - depth) * map.depth_sign >= 0.0 ? 1.0 : 0.0;
}

// What hardware comparison does, by hand.
float brume_lit_in_color_map(BrumeShadowImage map, vec3 at) {
    vec2 position = at.xy * map.texels - 0.5;
    vec2 corner = floor(position);
    vec2 blend = position - corner;
    vec2 uv = (corner + 1.0) / map.texels; // Amid the four, so rounding cannot pick others.
    vec4 texels = vec4(0.0, 0.0, 0.0, 0.0);
    switch (int(map.slot) - BRUME_SHADOW_DEPTH_SLOTS) {
        BRUME_EACH_2D_SLOT(BRUME_GATHER_2D_CASE)
        BRUME_EACH_ARRAY_SLOT(BRUME_GATHER_ARRAY_CASE)
    }
    float upper = mix(brume_lit_by_texel(map, at.z, texels.w),
                      brume_lit_by_texel(map, at.z, texels.z), blend.x);
    float lower = mix(brume_lit_by_texel(map, at.z, texels.x),
                      brume_lit_by_texel(map, at.z, texels.y), blend.x);
    return mix(upper, lower, blend.y);
}

// For `count` evenly spaced points, given as (u, v, depth).
BrumeTaps brume_tap_map(BrumeShadowImage map, vec3 first, vec3 stride, int count) {
    if (!BRUME_COLOR_SHADOW_MAPS || int(map.slot) < BRUME_SHADOW_DEPTH_SLOTS) {
        return brume_tap_depth_map(map, first, stride, count);
    }
    BrumeTaps taps = brume_no_taps();
    for (int i = 0; i < count; ++i) {
        brume_add_tap(taps, i, count, brume_lit_in_color_map(map, first + float(i) * stride));
    }
    return taps;
}

// In flight at once, so they cost little more than one.
#define BRUME_LAMP_TAPS 3

// The share that a lamp reaches of BRUME_LAMP_TAPS points, `stride` apart and centred `from_lamp`
// away from it. All are sought in the map that holds the middle one.
float brume_lamp_lit(BrumeLight lamp, vec3 from_lamp, vec3 stride) {
    float distance_m = sqrt(dot(from_lamp, from_lamp) + 1e-12);
    uint found = BRUME_NONE;
    vec3 at = vec3(0.0, 0.0, 0.0);
    vec3 at_stride = vec3(0.0, 0.0, 0.0);
    for (uint i = 0u; i < lamp.shadow_map_count && found == BRUME_NONE; ++i) {
        BrumeShadowMap map = brume_shadow_maps[lamp.first_shadow_map + i];
        float biased = max(1.0 - map.bias / distance_m, 1e-3);
        vec4 point_h = vec4(lamp.position + from_lamp * biased, 1.0);
        float w = dot(map.w_row, point_h);
        vec2 uv = vec2(dot(map.u_row, point_h), dot(map.v_row, point_h)) / w;
        at.xy = clamp(uv, map.low.xy, map.high.xy);
        vec2 texels_outside = abs(uv - at.xy) * map.image.texels;
        if (w > 0.0 && max(texels_outside.x, texels_outside.y) < 0.6) {
            found = lamp.first_shadow_map + i;
            at.z = dot(map.depth_row, point_h);
            vec3 rise = vec3(dot(map.u_row.xyz, stride), dot(map.v_row.xyz, stride),
                             dot(map.depth_row.xyz, stride));
            at_stride = (rise - vec3(uv, at.z / w) * dot(map.w_row.xyz, stride)) / w;
            if (map.encoding == BRUME_ENCODING_PROJECTED) {
                at.z /= w;
            } else if (map.encoding == BRUME_ENCODING_LINEAR) {
                at_stride.z = rise.z;
            } else {
                at.z = map.depth_row.x * biased * distance_m + map.depth_row.w;
                at_stride.z = map.depth_row.x * dot(from_lamp, stride) / distance_m;
            }
            // Near the map's edge the points close up, since an atlas has others beyond it.
            vec2 room = min(at.xy - map.low.xy, map.high.xy - at.xy) /
                        (0.5 * float(BRUME_LAMP_TAPS - 1) * abs(at_stride.xy) + 1e-20);
            at_stride *= min(min(room.x, room.y), biased);
        }
    }
    if (found == BRUME_NONE) {
        return 1.0;
    }
    return brume_tap_map(brume_shadow_maps[found].image,
                         at - 0.5 * float(BRUME_LAMP_TAPS - 1) * at_stride, at_stride,
                         BRUME_LAMP_TAPS)
        .share;
}

#endif

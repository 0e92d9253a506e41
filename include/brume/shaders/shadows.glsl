// The one lookup into the host's shadow maps. GLSL and HLSL.
#ifndef BRUME_SHADOWS_GLSL
#define BRUME_SHADOWS_GLSL

#include "records.glsl"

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
#ifndef BRUME_PARABOLOIDS
#define BRUME_PARABOLOIDS true
#endif
#ifndef BRUME_COLOR_2D_SLOTS
#define BRUME_COLOR_2D_SLOTS BRUME_SHADOW_2D_SLOTS
#define BRUME_COLOR_ARRAY_SLOTS BRUME_SHADOW_ARRAY_SLOTS
#endif

// Two runs of evenly spaced points, as (u, v, depth). They share a count, of which the first takes
// any odd one.
struct BrumeTapRuns {
    vec3 first;
    vec3 second;
    vec3 stride;
    // With `snaps`, u and v count the cells of a lattice, and a point moves to one place in its
    // cell.
    bool snaps;
    vec2 cell_uv;
    vec2 place_uv;
};

int brume_first_run(int count) {
    return (count + 1) / 2;
}

vec3 brume_tap_point(BrumeTapRuns runs, int index, int count) {
    int in_second = index - brume_first_run(count);
    vec3 at = in_second < 0 ? runs.first + float(index) * runs.stride
                            : runs.second + float(in_second) * runs.stride;
    return runs.snaps ? vec3(floor(at.xy) * runs.cell_uv + runs.place_uv, at.z) : at;
}

// What such points say of a light.
struct BrumeTaps {
    vec2 lit;   // How many of each run it reaches.
    float bits; // The sum of 2^index over the points that are more lit than not.
};

BrumeTaps brume_no_taps() {
    BrumeTaps taps;
    taps.lit = vec2(0.0, 0.0);
    taps.bits = 0.0;
    return taps;
}

void brume_add_tap(inout BrumeTaps taps, int index, int count, float lit) {
    taps.lit += index < brume_first_run(count) ? vec2(lit, 0.0) : vec2(0.0, lit);
    taps.bits += step(0.5, lit) * float(1 << index);
}

// The taps are inside each case so that they are in flight together.
#define BRUME_COMPARE_CASE(label, in_use, compare, image)                                \
    case label:                                                                          \
        if (in_use) {                                                                    \
            for (int i = 0; i < count; ++i) {                                            \
                vec3 at = brume_tap_point(runs, i, count);                               \
                float depth = clamp(at.z, map.reference_range.x, map.reference_range.y); \
                brume_add_tap(taps, i, count, compare(image, at.xy, map.layer, depth));  \
            }                                                                            \
        }                                                                                \
        break;
#define BRUME_COMPARE_2D_CASE(k, first, slots, table) \
    BRUME_COMPARE_CASE(first + k, k < slots, BRUME_COMPARE_2D, table##k)
#define BRUME_COMPARE_ARRAY_CASE(k, first, slots, table) \
    BRUME_COMPARE_CASE(first + k, k < slots, BRUME_COMPARE_ARRAY, table##k)

BrumeTaps brume_tap_depth_map(BrumeShadowImage map, BrumeTapRuns runs, int count) {
    BrumeTaps taps = brume_no_taps();
    switch (int(map.slot)) {
        BRUME_EACH_OF_12(BRUME_COMPARE_2D_CASE, 0, BRUME_SHADOW_2D_SLOTS, brume_depth_2d_)
        BRUME_EACH_OF_8(BRUME_COMPARE_ARRAY_CASE, BRUME_SHADOW_2D_TABLE, BRUME_SHADOW_ARRAY_SLOTS,
                        brume_depth_array_)
    }
    if (map.depth_sign < 0.0) {
        taps.lit = vec2(float(brume_first_run(count)), float(count / 2)) - taps.lit;
        taps.bits = float((1 << count) - 1) - taps.bits;
    }
    return taps;
}

#define BRUME_GATHER_CASE(label, in_use, gather, image) \
    case label:                                         \
        if (in_use) {                                   \
            texels = gather(image, uv, map.layer);      \
        }                                               \
        break;
#define BRUME_GATHER_2D_CASE(k, first, slots, table) \
    BRUME_GATHER_CASE(first + k, k < slots, BRUME_GATHER_2D, table##k)
#define BRUME_GATHER_ARRAY_CASE(k, first, slots, table) \
    BRUME_GATHER_CASE(first + k, k < slots, BRUME_GATHER_ARRAY, table##k)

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
        BRUME_EACH_OF_12(BRUME_GATHER_2D_CASE, 0, BRUME_COLOR_2D_SLOTS, brume_color_2d_)
        BRUME_EACH_OF_8(BRUME_GATHER_ARRAY_CASE, BRUME_SHADOW_2D_TABLE, BRUME_COLOR_ARRAY_SLOTS,
                        brume_color_array_)
    }
    float upper = mix(brume_lit_by_texel(map, at.z, texels.w),
                      brume_lit_by_texel(map, at.z, texels.z), blend.x);
    float lower = mix(brume_lit_by_texel(map, at.z, texels.x),
                      brume_lit_by_texel(map, at.z, texels.y), blend.x);
    return mix(upper, lower, blend.y);
}

BrumeTaps brume_tap_map(BrumeShadowImage map, BrumeTapRuns runs, int count) {
    if (!BRUME_COLOR_SHADOW_MAPS || int(map.slot) < BRUME_SHADOW_DEPTH_SLOTS) {
        return brume_tap_depth_map(map, runs, count);
    }
    BrumeTaps taps = brume_no_taps();
    for (int i = 0; i < count; ++i) {
        brume_add_tap(taps, i, count, brume_lit_in_color_map(map, brume_tap_point(runs, i, count)));
    }
    return taps;
}

// In flight at once, so they cost little more than one.
#define BRUME_LAMP_TAPS 6

// Spreads a lamp's taps along `extent`, about `middle`.
//
// Scattered taps would read all of a map from memory, though it is often far finer than the fog can
// show. With `snaps` they share a lattice whose cells are at most `detail_texels` wide.
BrumeTapRuns brume_spread_taps(BrumeShadowMap map, vec3 middle, vec3 extent, bool snaps,
                               float detail_texels) {
    float map_texels = (map.high.x - map.low.x) * map.image.texels.x;
    float cell = exp2(clamp(floor(log2(min(detail_texels, map_texels / 32.0))), -4.0, 4.0));
    BrumeTapRuns runs;
    runs.snaps = snaps;
    runs.cell_uv = cell / map.image.texels;
    // A tap's four texels then lie in one block of memory.
    runs.place_uv = (0.5 * cell + (cell >= 4.0 ? 1.0 : 0.0)) / map.image.texels;

    // Near the map's edge the points close up, since an atlas has others beyond it.
    float count = float(BRUME_LAMP_TAPS);
    vec2 margin = snaps ? runs.place_uv : vec2(0.0, 0.0);
    middle.xy = min(max(middle.xy, map.low.xy + margin), map.high.xy - margin);
    vec2 room = (min(middle.xy - map.low.xy, map.high.xy - middle.xy) - margin) /
                ((0.5 - 0.5 / count) * abs(extent.xy) + 1e-20);
    runs.stride = extent * (clamp(min(room.x, room.y), 0.0, 1.0) / count);
    if (snaps) {
        middle.xy /= runs.cell_uv;
        runs.stride.xy /= runs.cell_uv;
    }
    runs.first = middle - (0.5 * count - 0.5) * runs.stride;
    runs.second = middle + 0.5 * runs.stride;
    return runs;
}

// Which of a lamp's maps to try first.
uint brume_likely_face(BrumeLight lamp, vec3 from_lamp) {
    vec3 size = abs(from_lamp);
    uint side = size.x >= max(size.y, size.z) ? uint(from_lamp.x > 0.0)
                : size.y >= size.z            ? 2u + uint(from_lamp.y > 0.0)
                                              : 4u + uint(from_lamp.z > 0.0);
    return (lamp.first_faces >> (3u * side)) & 7u;
}

// Where a point is tested: `bias` nearer the lamp.
vec4 brume_biased_point(BrumeLight lamp, BrumeShadowMap map, vec3 from_lamp) {
    return vec4(lamp.position +
                    from_lamp *
                        max(1.0 - map.bias * inversesqrt(dot(from_lamp, from_lamp) + 1e-12), 1e-3),
                1.0);
}

// The lamp's map that holds a point, or BRUME_NONE.
uint brume_map_holding(BrumeLight lamp, vec3 from_lamp) {
    uint face = brume_likely_face(lamp, from_lamp);
    BRUME_LOOP for (uint i = 0u; i < lamp.shadow_map_count; ++i) {
        BrumeShadowMap map = brume_load_shadow_map(lamp.first_shadow_map + face);
        vec4 point_h = vec4(lamp.position + from_lamp, 1.0);
        float w = dot(map.w_row, point_h);
        vec2 uv = vec2(dot(map.u_row, point_h), dot(map.v_row, point_h)) / w;
        vec2 texels_outside = abs(uv - clamp(uv, map.low.xy, map.high.xy)) * map.image.texels;
        if (BRUME_PARABOLOIDS && map.encoding == BRUME_ENCODING_PARABOLOID) {
            // The halves overlap by a hair, so that rounding leaves no gap between them.
            w += 1e-4;
            texels_outside = vec2(0.0, 0.0);
        }
        if (w > 0.0 && max(texels_outside.x, texels_outside.y) < 0.6) {
            return lamp.first_shadow_map + face;
        }
        face = face + 1u < lamp.shadow_map_count ? face + 1u : 0u;
    }
    return BRUME_NONE;
}

// The share that a lamp reaches of each half of a segment, which is `extent` long and centred
// `from_lamp` away from it. All of it is sought in the one map. With `snaps`, detail finer than
// `detail_m` may be lost.
vec2 brume_lamp_lit(BrumeLight lamp, uint map_index, vec3 from_lamp, vec3 extent, bool snaps,
                    float detail_m) {
    BrumeShadowMap map = brume_load_shadow_map(map_index);
    vec4 point_h = brume_biased_point(lamp, map, from_lamp);
    vec4 at = vec4(dot(map.u_row, point_h), dot(map.v_row, point_h), dot(map.depth_row, point_h),
                   dot(map.w_row, point_h));
    vec4 rise = 0.5 * vec4(dot(map.u_row.xyz, extent), dot(map.v_row.xyz, extent),
                           dot(map.depth_row.xyz, extent), dot(map.w_row.xyz, extent));
    if (BRUME_PARABOLOIDS && map.encoding == BRUME_ENCODING_PARABOLOID) {
        // A segment is short enough for distance to be linear along it.
        vec3 biased = point_h.xyz - lamp.position;
        float distance_m = length(biased) + 1e-12;
        vec4 per_m = vec4(0.5 * (map.low.xy + map.high.xy), 0.0, 1.0);
        at += per_m * distance_m;
        rise += per_m * (0.5 * dot(biased, extent) / distance_m);
    }
    // The taps lie between the segment's own ends, or the last could pass through a wall.
    rise *= min(0.75 * at.w / (abs(rise.w) + 1e-20), 1.0);
    vec3 first = (at.xyz - rise.xyz) / (at.w - rise.w);
    vec3 last = (at.xyz + rise.xyz) / (at.w + rise.w);
    vec3 middle = 0.5 * (first + last);
    vec3 across = last - first;
    if (map.encoding == BRUME_ENCODING_LINEAR) {
        middle.z = at.z;
        across.z = 2.0 * rise.z;
    } else if (map.encoding >= BRUME_ENCODING_RADIAL) {
        float distance_m = length(from_lamp) + 1e-12;
        middle.z = map.depth_row.x * (distance_m - map.bias) + map.depth_row.w;
        across.z = map.depth_row.x * dot(from_lamp, extent) / distance_m;
    }
    float texels_per_m =
        length(map.u_row.xyz - middle.x * map.w_row.xyz) / at.w * map.image.texels.x;
    BrumeTapRuns runs = brume_spread_taps(map, middle, across, snaps, detail_m * texels_per_m);
    return brume_tap_map(map.image, runs, BRUME_LAMP_TAPS).lit * (2.0 / float(BRUME_LAMP_TAPS));
}

#endif

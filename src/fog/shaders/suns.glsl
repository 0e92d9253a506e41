// The shadows of directional lights along a ray.
#ifndef BRUME_SUNS_GLSL
#define BRUME_SUNS_GLSL

// A stretch of ray within one cascade, where (u, v, depth) is origin + distance * direction.
struct CascadeSpan {
    vec3 origin;
    vec3 direction;
    float end_m;
    BrumeShadowImage image; // Its slot is BRUME_NONE outside them all.
};

// It ends before any ray begins, so the first use finds a real one.
const CascadeSpan NO_CASCADE_YET = CascadeSpan(
    vec3(0.0), vec3(0.0), -1.0, BrumeShadowImage(vec2(0.0), 0.0, BRUME_NONE, vec2(0.0), 0.0, 0.0));

CascadeSpan cascade_at(BrumeSun sun, BrumeRay ray, float distance_m) {
    CascadeSpan found = NO_CASCADE_YET;
    found.end_m = BRUME_FAR;
    uvec3 passed = uvec3(greaterThanEqual(vec3(distance_m), sun.splits * ray.stretch));
    [[dont_unroll]] for (uint i = passed.x + passed.y + passed.z; i < sun.shadow_map_count; ++i) {
        BrumeShadowMap map = brume_shadow_maps[sun.first_shadow_map + i];
        mat3x4 rows = mat3x4(map.u_row, map.v_row, map.depth_row);
        found.origin = vec4(ray.origin, 1.0) * rows;
        found.direction = vec4(ray.direction, 0.0) * rows;
        found.image = map.image;
        vec2 inside =
            brume_overlap(brume_span_in_box(found.origin, found.direction, map.low, map.high),
                          vec2(distance_m, map.max_view_depth * ray.stretch));
        bool is_here = inside.x == distance_m;
        if (inside.x < inside.y) {
            // If it starts further on, this finer one takes over there.
            found.end_m = min(found.end_m, is_here ? inside.y : inside.x);
            if (is_here) {
                break;
            }
        }
        found.image.slot = BRUME_NONE;
    }
    return found;
}

bool asks_host(BrumeSun sun) {
    return HAS_HOST_VISIBILITY && sun.visibility_id != BRUME_NONE;
}

// For `count` points, `stride_m` apart, within a cascade's span.
BrumeTaps tap_cascade(BrumeSun sun, BrumeRay ray, CascadeSpan cascade, float first_m,
                      float stride_m, int count) {
    if (asks_host(sun)) {
        BrumeTaps taps = brume_no_taps();
        for (int i = 0; i < count; ++i) {
            vec3 position = ray.origin + ray.direction * (first_m + float(i) * stride_m);
            brume_add_tap(taps, i, count,
                          host_visibility(sun.visibility_id, brume_frame.eye + position));
        }
        return taps;
    }
    return brume_tap_map(cascade.image, cascade.origin + cascade.direction * first_m,
                         cascade.direction * stride_m, count);
}

// The lit share of `span`, which lies in one cascade.
//
// Undithered taps would draw rings on a narrow shaft, as one more or fewer fell within it. So the
// grid looks more closely for the first and the last edge that its taps straddle; where there are
// others too, their errors average out. A host's visibility() may be soft, and have no edges.
float lit_in_cascade(BrumeSun sun, BrumeRay ray, CascadeSpan cascade, vec2 span, int count,
                     float jitter) {
    if (!asks_host(sun) && cascade.image.slot == BRUME_NONE) {
        return 1.0;
    }
    bool finds_edges = count == GRID_SUN_TAPS && pass.finds_shadow_edges != 0u && !asks_host(sun);
    // The end taps then lie only a quarter of a stride in, so that few edges are outside them.
    float strides = float(count) - (finds_edges ? 0.5 : 0.0);
    float stride_m = (span.y - span.x) / strides;
    float first_m = span.x + (finds_edges ? 0.25 : jitter) * stride_m;
    BrumeTaps taps = tap_cascade(sun, ray, cascade, first_m, stride_m, count);
    uint edges = (taps.bits ^ (taps.bits >> 1)) & ((1u << (count - 1)) - 1u);
    if (!finds_edges || edges == 0u) {
        return taps.share;
    }

    const int FINE_TAPS = 4;
    float lit =
        float(bitCount(taps.bits)) - 0.25 * float((taps.bits & 1u) + (taps.bits >> (count - 1)));
    float width = bitCount(edges) > 1 ? 1.0 : 0.5; // A lone edge gets both sets of taps.
    vec2 starts = vec2(findLSB(edges), float(findMSB(edges)) + 1.0 - width);
    float fine_m = width * stride_m / float(FINE_TAPS);
    [[unroll]] for (int i = 0; i < 2; ++i) {
        float from_m = first_m + starts[i] * stride_m + 0.5 * fine_m;
        lit += width * (tap_cascade(sun, ray, cascade, from_m, fine_m, FINE_TAPS).share - 0.5);
    }
    return lit / strides;
}

// The mean visibility over `span`, from `taps` in each cascade. `cascade` may be left from an
// earlier span of the same ray and sun.
float sun_visibility(BrumeSun sun, BrumeRay ray, vec2 span, int taps, float jitter,
                     inout CascadeSpan cascade) {
    if (sun.shadow_map_count == 0u && !asks_host(sun)) {
        return 1.0;
    }
    float span_m = span.y - span.x;
    float lit_m = 0.0;
    float from_m = span.x;
    [[dont_unroll]] do {
        if (from_m >= cascade.end_m) {
            cascade = cascade_at(sun, ray, from_m);
        }
        float to_m = min(cascade.end_m, span.y);
        lit_m +=
            (to_m - from_m) * lit_in_cascade(sun, ray, cascade, vec2(from_m, to_m), taps, jitter);
        from_m = to_m;
    } while (from_m < span.y);
    return mix(1.0, lit_m / max(span_m, 1e-30), sun.shadow_strength);
}

float sun_phase(BrumeSun sun, BrumeRay ray) {
    return brume_phase(-dot(sun.direction, ray.direction));
}

#endif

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

// The lit share of `count` points, `stride_m` apart, within a cascade's span.
float lit_in_cascade(BrumeSun sun, BrumeRay ray, CascadeSpan cascade, float first_m, float stride_m,
                     int count) {
    if (asks_host(sun)) {
        float sum = 0.0;
        for (int i = 0; i < count; ++i) {
            vec3 position = ray.origin + ray.direction * (first_m + float(i) * stride_m);
            sum += host_visibility(sun.visibility_id, brume_frame.eye + position);
        }
        return sum / float(count);
    }
    if (cascade.image.slot == BRUME_NONE) {
        return 1.0;
    }
    return brume_lit_share(cascade.image, cascade.origin + cascade.direction * first_m,
                           cascade.direction * stride_m, count);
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
        float stride_m = (to_m - from_m) / float(taps);
        lit_m += (to_m - from_m) *
                 lit_in_cascade(sun, ray, cascade, from_m + jitter * stride_m, stride_m, taps);
        from_m = to_m;
    } while (from_m < span.y);
    return mix(1.0, lit_m / max(span_m, 1e-30), sun.shadow_strength);
}

float sun_phase(BrumeSun sun, BrumeRay ray) {
    return brume_phase(-dot(sun.direction, ray.direction));
}

#endif

// The shadows of directional lights along a ray.
#ifndef BRUME_SUNS_GLSL
#define BRUME_SUNS_GLSL

// A ray as a cascade sees it: (u, v, depth) is origin + distance * direction.
struct CascadeRay {
    vec3 origin;
    float first_m; // The part that the cascade covers.
    vec3 direction;
    float last_m;
};

CascadeRay project_into(BrumeShadowMap map, BrumeRay ray) {
    mat3x4 rows = mat3x4(map.u_row, map.v_row, map.depth_row);
    vec3 origin = vec4(ray.origin, 1.0) * rows;
    vec3 direction = vec4(ray.direction, 0.0) * rows;
    vec2 inside = brume_span_in_box(origin, direction, map.low, map.high);
    return CascadeRay(origin, inside.x, direction, min(inside.y, map.max_view_depth * ray.stretch));
}

// In the grid, threads share a ray and take turns along it. So the frame's first cascades are
// projected once for them all.
#ifdef SHARED_RAYS
const uint SHARED_CASCADES = 4u;
shared CascadeRay shared_cascades[SHARED_CASCADES][SHARED_RAYS];
shared BrumeShadowImage shared_images[SHARED_CASCADES];

// A barrier must follow it.
void share_cascade(uint index, BrumeRay ray) {
    BrumeShadowMap map = brume_load_shadow_map(index);
    shared_cascades[index][gl_LocalInvocationIndex % SHARED_RAYS] = project_into(map, ray);
    if (gl_LocalInvocationIndex % SHARED_RAYS == 0u) {
        shared_images[index] = map.image;
    }
}
#endif

// The cascade that serves a ray up to ray.last_m. Outside them all, the image's slot is BRUME_NONE.
struct Cascade {
    CascadeRay ray;
    BrumeShadowImage image;
};

const Cascade NO_CASCADE =
    Cascade(CascadeRay(vec3(0.0), 0.0, vec3(0.0), -1.0),
            BrumeShadowImage(vec2(0.0), 0.0, BRUME_NONE, vec2(0.0), 0.0, 0.0));

Cascade cascade_of(uint index, BrumeRay ray) {
#ifdef SHARED_RAYS
    if (index < SHARED_CASCADES) {
        return Cascade(shared_cascades[index][gl_LocalInvocationIndex % SHARED_RAYS],
                       shared_images[index]);
    }
#endif
    BrumeShadowMap map = brume_load_shadow_map(index);
    return Cascade(project_into(map, ray), map.image);
}

bool asks_host(BrumeSun sun) {
    return HAS_HOST_VISIBILITY && sun.visibility_id != BRUME_NONE;
}

bool has_shadows(BrumeSun sun) {
    return sun.shadow_map_count > 0u || asks_host(sun);
}

// For a sun that has shadows.
Cascade cascade_at(BrumeSun sun, BrumeRay ray, float distance_m) {
    Cascade found = NO_CASCADE;
    if (asks_host(sun)) {
        found.ray.last_m = BRUME_FAR;
        return found;
    }
    float end_m = BRUME_FAR;
    uvec3 passed = uvec3(greaterThanEqual(vec3(distance_m), sun.splits * ray.stretch));
    uint i = min(passed.x + passed.y + passed.z, sun.shadow_map_count - 1u);
    [[dont_unroll]] do {
        found = cascade_of(sun.first_shadow_map + i, ray);
        if (max(found.ray.first_m, distance_m) < found.ray.last_m) {
            if (found.ray.first_m <= distance_m) {
                found.ray.last_m = min(found.ray.last_m, end_m);
                return found;
            }
            end_m = min(end_m, found.ray.first_m); // This finer one takes over there.
        }
    } while (++i < sun.shadow_map_count);
    found.ray.last_m = end_m;
    found.image.slot = BRUME_NONE;
    return found;
}

// How a method samples a sun's shadows.
struct SunRule {
    int taps; // In each cascade that a span meets.
    float jitter;
    bool finds_edges;
};

// For two runs of points, which start at `first_m` and are `stride_m` apart.
BrumeTaps tap_cascade(Cascade cascade, vec2 first_m, float stride_m, int count) {
    CascadeRay ray = cascade.ray;
    return brume_tap_map(cascade.image,
                         BrumeTapRuns(ray.origin + ray.direction * first_m.x,
                                      ray.origin + ray.direction * first_m.y,
                                      ray.direction * stride_m, false, vec2(0.0), vec2(0.0)),
                         count);
}

// The lit length of `span`, which lies in one cascade.
//
// Undithered taps would draw rings on a narrow shaft, as one more or fewer fell within it. So the
// grid looks more closely for the first and the last edge that its taps straddle; where there are
// others too, their errors average out.
float lit_in_cascade(Cascade cascade, vec2 span, SunRule rule) {
    if (cascade.image.slot == BRUME_NONE) {
        return span.y - span.x;
    }
    // The end taps then lie only a quarter of a stride in, so that few edges are outside them.
    float stride_m = (span.y - span.x) / (float(rule.taps) - (rule.finds_edges ? 0.5 : 0.0));
    float first_m = span.x + (rule.finds_edges ? 0.25 : rule.jitter) * stride_m;
    BrumeTaps taps = tap_cascade(
        cascade, first_m + vec2(0.0, brume_first_run(rule.taps)) * stride_m, stride_m, rule.taps);
    uint bits = uint(taps.bits);
    uint edges = (bits ^ (bits >> 1)) & ((1u << (rule.taps - 1)) - 1u);
    if (!rule.finds_edges || edges == 0u) {
        return (taps.lit.x + taps.lit.y) / float(rule.taps) * (span.y - span.x);
    }

    float lit = float(bitCount(bits)) - 0.25 * float((bits & 1u) + (bits >> (rule.taps - 1)));
    float width = (edges & edges - 1u) != 0u ? 1.0 : 0.5; // A lone edge gets both runs.
    vec2 starts = vec2(findLSB(edges), float(findMSB(edges)) + 1.0 - width);
    float fine = 2.0 * width / float(rule.taps);
    taps = tap_cascade(cascade, first_m + (starts + 0.5 * fine) * stride_m, fine * stride_m,
                       rule.taps);
    return (lit + (taps.lit.x + taps.lit.y) * fine - width) * stride_m;
}

float lit_by_host(BrumeSun sun, BrumeRay ray, vec2 span, SunRule rule) {
    float stride_m = (span.y - span.x) / float(rule.taps);
    float lit = 0.0;
    for (int i = 0; i < rule.taps; ++i) {
        vec3 position = ray.origin + ray.direction * (span.x + (float(i) + rule.jitter) * stride_m);
        lit += host_visibility(sun.visibility_id, brume_frame.eye + position);
    }
    return lit * stride_m;
}

float lit_length(BrumeSun sun, BrumeRay ray, Cascade cascade, vec2 span, SunRule rule) {
    return asks_host(sun) ? lit_by_host(sun, ray, span, rule) : lit_in_cascade(cascade, span, rule);
}

// The mean visibility over `span`.
float sun_visibility(BrumeSun sun, BrumeRay ray, vec2 span, SunRule rule) {
    if (!has_shadows(sun)) {
        return 1.0;
    }
    float lit_m = 0.0;
    float from_m = span.x;
    [[dont_unroll]] do {
        Cascade cascade = cascade_at(sun, ray, from_m);
        float to_m = min(cascade.ray.last_m, span.y);
        lit_m += lit_length(sun, ray, cascade, vec2(from_m, to_m), rule);
        from_m = to_m;
    } while (from_m < span.y);
    return mix(1.0, lit_m / max(span.y - span.x, 1e-30), sun.shadow_strength);
}

float sun_phase(BrumeSun sun, BrumeRay ray) {
    return brume_phase(-dot(sun.direction, ray.direction));
}

#endif

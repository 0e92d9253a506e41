// The shadows of directional lights along a ray.
#ifndef BRUME_SUNS_GLSL
#define BRUME_SUNS_GLSL

// A stretch of ray within one cascade, where (u, v, depth) is origin + distance * direction.
struct CascadeSpan {
    vec3 origin;
    vec3 direction;
    float end_m;
    uint map; // BRUME_NONE outside them all.
};

CascadeSpan cascade_at(BrumeLight sun, BrumeRay ray, float distance_m) {
    CascadeSpan found = CascadeSpan(vec3(0.0), vec3(0.0), BRUME_FAR, BRUME_NONE);
    for (uint i = sun.first_shadow_map; i < sun.first_shadow_map + sun.shadow_map_count; ++i) {
        float limit_m = brume_shadow_maps[i].max_view_depth * ray.stretch;
        if (distance_m >= limit_m) {
            continue;
        }
        BrumeShadowMap map = brume_shadow_maps[i];
        mat3x4 rows = mat3x4(map.u_row, map.v_row, map.depth_row);
        found.origin = vec4(ray.origin, 1.0) * rows;
        found.direction = vec4(ray.direction, 0.0) * rows;
        vec2 inside = brume_span_in_box(found.origin, found.direction, map.low, map.high);
        inside.y = min(inside.y, limit_m);
        if (max(inside.x, distance_m) >= inside.y) {
            continue;
        }
        if (inside.x <= distance_m) {
            found.end_m = min(found.end_m, inside.y);
            found.map = i;
            break;
        }
        found.end_m = min(found.end_m, inside.x); // This finer one takes over further on.
    }
    return found;
}

bool asks_host(BrumeLight sun) {
    return HAS_HOST_VISIBILITY && sun.visibility_id != BRUME_NONE;
}

// The lit share of `count` points, `stride_m` apart, within a cascade's span.
float lit_in_cascade(BrumeLight sun, BrumeRay ray, CascadeSpan cascade, float first_m, float stride_m, int count) {
    if (asks_host(sun)) {
        float sum = 0.0;
        for (int i = 0; i < count; ++i) {
            vec3 position = ray.origin + ray.direction * (first_m + float(i) * stride_m);
            sum += host_visibility(sun.visibility_id, brume_frame.eye + position);
        }
        return sum / float(count);
    }
    if (cascade.map == BRUME_NONE) {
        return 1.0;
    }
    return brume_lit_share(brume_shadow_maps[cascade.map], cascade.origin + cascade.direction * first_m,
                           cascade.direction * stride_m, count);
}

// The mean visibility over `span`, from `groups` sets of `taps` in each cascade that it crosses.
float sun_visibility(BrumeLight sun, BrumeRay ray, vec2 span, uint groups, int taps, float jitter) {
    if (sun.shadow_map_count == 0u && !asks_host(sun)) {
        return 1.0;
    }
    float lit_m = 0.0;
    for (float from_m = span.x; from_m < span.y;) {
        CascadeSpan cascade = cascade_at(sun, ray, from_m);
        float to_m = min(cascade.end_m, span.y);
        float group_m = (to_m - from_m) / float(groups);
        float stride_m = group_m / float(taps);
        for (uint group = 0u; group < groups; ++group) {
            float first_m = from_m + float(group) * group_m + jitter * stride_m;
            lit_m += group_m * lit_in_cascade(sun, ray, cascade, first_m, stride_m, taps);
        }
        from_m = to_m;
    }
    return mix(1.0, lit_m / max(span.y - span.x, 1e-30), sun.shadow_strength);
}

float sun_phase(BrumeLight sun, BrumeRay ray) {
    return brume_phase(-dot(sun.direction, ray.direction));
}

#endif

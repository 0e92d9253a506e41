// The light of point and spot lights, integrated along a ray. GLSL and HLSL.
#ifndef BRUME_LAMPS_GLSL
#define BRUME_LAMPS_GLSL

#include "medium.glsl"
#include "shadows.glsl"

// A lamp's light is split smoothly in two by distance from it. The core, too sharp for the grid,
// is integrated for each pixel; the grid holds the rest.
#define BRUME_WHOLE_LAMP 0
#define BRUME_OUTSIDE_CORE 1
#define BRUME_CORE_ONLY 2

// Where Gauss's two-point rule samples the interval from 0 to 1.
#define BRUME_GAUSS_NODES vec2(0.2113249, 0.7886751)

struct BrumeLampRule {
    int part;          // BRUME_WHOLE_LAMP, BRUME_OUTSIDE_CORE or BRUME_CORE_ONLY.
    float panel_width; // A pair of samples spans at most this many doublings of distance.
    vec2 nodes;        // Where in its panel each of the pair lies.
    bool in_global_fog; // Weigh each sample by brume_global_weight.
};

// A ray as a lamp sees it: x metres past the closest approach it is at offset + x * direction.
struct BrumeFlyby {
    vec3 offset;
    float closest_m; // Along the ray.
    float miss_squared;
};

BrumeFlyby brume_flyby(BrumeRay ray, vec3 position) {
    vec3 to_position = position - ray.origin;
    BrumeFlyby flyby;
    flyby.closest_m = dot(to_position, ray.direction);
    flyby.offset = ray.direction * flyby.closest_m - to_position;
    flyby.miss_squared = dot(flyby.offset, flyby.offset);
    return flyby;
}

vec2 brume_span_in_ball(BrumeFlyby flyby, float radius) {
    float half_chord = sqrt(max(radius * radius - flyby.miss_squared, 0.0));
    return vec2(-half_chord, half_chord);
}

// For a cone narrower than a half space, with its apex at the flyby's position.
vec2 brume_span_in_cone(BrumeFlyby flyby, vec3 direction, vec3 axis, float cosine) {
    float axial = dot(axis, flyby.offset);
    float axial_rate = dot(axis, direction);
    float a = cosine * cosine - axial_rate * axial_rate;
    if (a >= 0.0 && axial <= 0.0) {
        return vec2(BRUME_FAR, -BRUME_FAR); // It can only meet the cone's mirror image.
    }
    return brume_span_in_quadric(a, -axial * axial_rate,
                                 cosine * cosine * flyby.miss_squared - axial * axial, axial_rate > 0.0);
}

float brume_lamp_falloff(BrumeLight lamp, float distance_squared, float cos_from_axis) {
    float reach_squared = distance_squared / (lamp.range * lamp.range);
    float window = max(1.0 - reach_squared * reach_squared, 0.0);
    float decay = exp2(min(-lamp.half_decay * log2(max(distance_squared, lamp.radius_squared)), 60.0));
    float cone = clamp((cos_from_axis - lamp.cos_outer) * lamp.cone_scale, 0.0, 1.0);
    if (lamp.cone_falloff != 1.0) {
        cone = cone < 1.0 ? 1.0 - pow(1.0 - cone, lamp.cone_falloff) : 1.0;
    }
    return window * window * decay * cone;
}

// The share of a lamp's light that is outside its core. A point's is as flat as it can be; a spot's
// vanishes faster, since the grid would blur the tip of its cone.
float brume_share_outside_core(BrumeLight lamp, float distance_squared) {
    float q = min(distance_squared / max(lamp.core_radius * lamp.core_radius, 1e-20), 1.0);
    bool is_even = lamp.cos_outer < -1.0 && lamp.half_decay <= 1.0;
    return is_even ? q * (2.0 - q) : q * q * (3.0 - 2.0 * q);
}

float brume_lamp_visibility(BrumeLight lamp, vec3 from_lamp, float distance_m) {
    float lit = 1.0;
    if (lamp.shadow_map_count > 0u) {
        lit = brume_lamp_lit(lamp, from_lamp, distance_m);
    }
#ifdef BRUME_IN_PACK
    if (HAS_HOST_VISIBILITY && lamp.visibility_id != BRUME_NONE) {
        lit = host_visibility(lamp.visibility_id, brume_frame.eye + lamp.position + from_lamp);
    }
#endif
    return mix(1.0, lit, lamp.shadow_strength);
}

float brume_asinh_base_2(float x) {
    float magnitude = log2(abs(x) + sqrt(x * x + 1.0));
    return x < 0.0 ? -magnitude : magnitude;
}

// The integral over `span` of falloff * visibility * phase, and the distance of its centroid.
// Substituting x = miss * sinh(u) spaces samples in proportion to their distance from the lamp,
// which leaves a smooth integrand for any decay.
vec2 brume_integrate_lamp(BrumeLight lamp, BrumeRay ray, vec2 span, BrumeLampRule rule) {
    BrumeFlyby flyby = brume_flyby(ray, lamp.position);
    float reach = rule.part == BRUME_CORE_ONLY ? min(lamp.core_radius, lamp.range) : lamp.range;
    vec2 lit = brume_overlap(span - flyby.closest_m, brume_span_in_ball(flyby, reach));
    if (lamp.cos_outer > 0.0 && lit.x < lit.y) {
        lit = brume_overlap(lit, brume_span_in_cone(flyby, ray.direction, lamp.direction, lamp.cos_outer));
    }
    if (!(lit.x < lit.y)) {
        return vec2(0.0, 0.0);
    }

    float softening = rule.part == BRUME_OUTSIDE_CORE ? 0.25 * lamp.core_radius * lamp.core_radius : 0.0;
    float scale_squared = max(flyby.miss_squared + softening, lamp.radius_squared);
    float inverse_scale = inversesqrt(scale_squared);
    float half_scale = 0.5 * scale_squared * inverse_scale;
    float first_u = brume_asinh_base_2(lit.x * inverse_scale);
    float width_u = brume_asinh_base_2(lit.y * inverse_scale) - first_u;
    // Shadows have edges that the smooth factors do not.
    float panel_width = lamp.shadow_map_count > 0u ? 0.4 * rule.panel_width : rule.panel_width;
    float panels = clamp(ceil(width_u / panel_width), 1.0, 16.0);
    float panel_u = width_u / panels;

    float axial = dot(lamp.direction, flyby.offset);
    float axial_rate = dot(lamp.direction, ray.direction);
    float sum = 0.0;
    float moment = 0.0;
    for (int i = 0; i < 2 * int(panels); ++i) {
        float node = float(i >> 1) + ((i & 1) == 0 ? rule.nodes.x : rule.nodes.y);
        float growth = exp2(first_u + node * panel_u);
        float shrink = 1.0 / growth;
        float x = half_scale * (growth - shrink);
        float distance_squared = max(flyby.miss_squared + x * x, 1e-12);
        float inverse_distance = inversesqrt(distance_squared);
        float light = (growth + shrink) * brume_phase(-x * inverse_distance) *
                      brume_lamp_falloff(lamp, distance_squared, (axial + axial_rate * x) * inverse_distance) *
                      brume_lamp_visibility(lamp, flyby.offset + ray.direction * x, distance_squared * inverse_distance);
        if (rule.part != BRUME_WHOLE_LAMP) {
            float outside = brume_share_outside_core(lamp, distance_squared);
            light *= rule.part == BRUME_OUTSIDE_CORE ? outside : 1.0 - outside;
        }
        if (rule.in_global_fog) {
            light *= brume_global_weight(ray, flyby.closest_m + x);
        }
        sum += light;
        moment += light * x;
    }
    // dx = half_scale * (growth + shrink) * ln 2 * du, and each sample stands for half a panel.
    return vec2(sum * half_scale * 0.34657359 * panel_u, flyby.closest_m + moment / max(sum, 1e-30));
}

#endif

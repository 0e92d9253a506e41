// The light of point and spot lights, integrated along a ray. GLSL and HLSL.
#ifndef BRUME_LAMPS_GLSL
#define BRUME_LAMPS_GLSL

#include "cookies.glsl"
#include "self_shadow.glsl"
#include "shadows.glsl"

// A lamp's light is split smoothly in two by distance from it. The core, too sharp for the grid,
// is integrated for each pixel; the grid holds the rest.
#define BRUME_WHOLE_LAMP 0
#define BRUME_OUTSIDE_CORE 1
#define BRUME_CORE_ONLY 2

// Where Gauss's two-point rule samples the interval from 0 to 1.
#define BRUME_GAUSS_NODES vec2(0.2113249, 0.7886751)

struct BrumeLampRule {
    int part;           // BRUME_WHOLE_LAMP, BRUME_OUTSIDE_CORE or BRUME_CORE_ONLY.
    float panel_width;  // A pair of samples spans at most this times its distance from the lamp.
    vec2 nodes;         // Where in its panel each of the pair lies.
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
                                 cosine * cosine * flyby.miss_squared - axial * axial,
                                 axial_rate > 0.0);
}

float brume_lamp_falloff(BrumeLight lamp, float distance_squared) {
    float reach_squared = distance_squared / (lamp.range * lamp.range);
    float window = clamp(1.0 - reach_squared * reach_squared, 0.0, 1.0);
    return window * window *
           exp2(min(-lamp.half_decay * log2(max(distance_squared, lamp.radius_squared)), 60.0));
}

vec2 brume_cone_falloff(BrumeLight lamp, vec2 cos_from_axis) {
    vec2 inside = clamp((cos_from_axis - lamp.cos_outer) * lamp.cone_scale, 0.0, 1.0);
    if (lamp.cone_falloff != 1.0) {
        inside = 1.0 - exp2(lamp.cone_falloff * log2(max(1.0 - inside, 1e-30)));
    }
    return inside;
}

// The share of a lamp's light that is outside its core. A point's is as flat as it can be; a spot's
// vanishes faster, since the grid would blur the tip of its cone.
vec2 brume_share_outside_core(BrumeLight lamp, vec2 distance_squared) {
    vec2 q = clamp(distance_squared / (lamp.core_radius * lamp.core_radius + 1e-20), 0.0, 1.0);
    bool is_even = lamp.cos_outer < -1.0 && lamp.half_decay <= 1.0;
    return is_even ? q * (2.0 - q) : q * q * q * (4.0 - 3.0 * q);
}

bool brume_is_shadowed(BrumeLight lamp) {
    return lamp.shadow_map_count > 0u || lamp.visibility_id != BRUME_NONE;
}

// At two places `x` along a flyby, each for its half of `panel`.
vec2 brume_lamp_visibility(BrumeLight lamp, BrumeRay ray, BrumeFlyby flyby, vec2 x, vec2 panel,
                           int part) {
    float middle = 0.5 * (panel.x + panel.y);
    float pixel_m = dot(brume_frame.pixel_footprint, vec2(1.0, flyby.closest_m + middle));
    float detail_pixels = part == BRUME_OUTSIDE_CORE ? 0.35 * brume_frame.cell_pixels.y : 1.5;
    vec2 lit = brume_lamp_lit(lamp, flyby.offset + ray.direction * middle,
                              ray.direction * (panel.y - panel.x), part != BRUME_WHOLE_LAMP,
                              detail_pixels * pixel_m);
#ifdef BRUME_IN_PACK
    BRUME_LOOP for (int i = 0; HAS_HOST_VISIBILITY && lamp.visibility_id != BRUME_NONE && i < 2;
                    ++i, x = x.yx) {
        vec3 position = lamp.position + flyby.offset + ray.direction * x.x;
        lit = vec2(lit.y, host_visibility(lamp.visibility_id, brume_frame.eye + position));
    }
#endif
    return 1.0 + (lit - 1.0) * lamp.shadow_strength;
}

// Falloff times phase, at two places `x` along a flyby.
vec2 brume_lamp_light(BrumeLight lamp, BrumeRay ray, BrumeFlyby flyby, vec2 x, int part) {
    vec2 distance_squared = x * x + (flyby.miss_squared + 1e-12);
    vec2 inverse_distance = inversesqrt(distance_squared);
    vec2 cosine = -x * inverse_distance;
    vec2 light = vec2(brume_phase(cosine.x) * brume_lamp_falloff(lamp, distance_squared.x),
                      brume_phase(cosine.y) * brume_lamp_falloff(lamp, distance_squared.y));
    if (part != BRUME_WHOLE_LAMP) {
        vec2 outside = brume_share_outside_core(lamp, distance_squared);
        light *= part == BRUME_OUTSIDE_CORE ? outside : 1.0 - outside;
    }
    if (lamp.cos_outer >= -1.0) {
        vec2 axial = dot(lamp.direction, flyby.offset) + dot(lamp.direction, ray.direction) * x;
        light *= brume_cone_falloff(lamp, axial * inverse_distance);
    }
    if (brume_shadows_itself()) {
        vec2 distance_m = distance_squared * inverse_distance;
        light *= vec2(
            brume_transmittance_from_lamp(lamp, flyby.offset + ray.direction * x.x, distance_m.x),
            brume_transmittance_from_lamp(lamp, flyby.offset + ray.direction * x.y, distance_m.y));
    }
    return light;
}

float brume_asinh(float x) {
    float magnitude = log(abs(x) + sqrt(x * x + 1.0));
    return x < 0.0 ? -magnitude : magnitude;
}

// The integral over `span` of brume_lamp_light times visibility, and the distance of its centroid.
// A cookie's mean colour there is multiplied into the lamp's.
vec2 brume_integrate_lamp(inout BrumeLight lamp, BrumeRay ray, vec2 span, BrumeLampRule rule) {
    BrumeFlyby flyby = brume_flyby(ray, lamp.position);
    float reach = rule.part == BRUME_CORE_ONLY ? min(lamp.core_radius, lamp.range) : lamp.range;
    vec2 lit = brume_overlap(span - flyby.closest_m, brume_span_in_ball(flyby, reach));
    if (lamp.cos_outer > 0.0 && lit.x < lit.y) {
        lit = brume_overlap(
            lit, brume_span_in_cone(flyby, ray.direction, lamp.direction, lamp.cos_outer));
    }
    if (!(lit.x < lit.y)) {
        return vec2(0.0, 0.0);
    }

    // Substituting x = scale * sinh(u) spaces samples in proportion to their distance from the
    // lamp, which leaves a smooth integrand for any decay. A slice outside the core is too short to
    // need it.
    bool is_even = rule.part == BRUME_OUTSIDE_CORE;
    float nearest_x = is_even ? clamp(0.0, lit.x, lit.y) : 0.0;
    float softening = is_even ? 0.25 * lamp.core_radius * lamp.core_radius : 0.0;
    float scale_squared =
        max(flyby.miss_squared + nearest_x * nearest_x + softening, lamp.radius_squared);
    float inverse_scale = inversesqrt(scale_squared);
    float scale = scale_squared * inverse_scale;
    vec2 u = lit * inverse_scale;
    if (!is_even) {
        u = vec2(brume_asinh(u.x), brume_asinh(u.y));
    }
    // Shadows and cookies have edges that the smooth factors do not.
    bool has_cookie = BRUME_COOKIES && lamp.cookie != BRUME_NONE;
    float panel_width = rule.panel_width;
    if (has_cookie) {
        panel_width *= is_even ? 0.8 : rule.part == BRUME_CORE_ONLY ? 0.4 : 0.2;
    } else if (brume_is_shadowed(lamp)) {
        panel_width *= 0.5;
    }
    float panels = clamp(ceil((u.y - u.x) / panel_width), 1.0, 32.0);
    // A panel is sought in one map, so it must be shorter where it may cross from face to face.
    panels *= lamp.shadow_map_count > 1u ? 2.0 : 1.0;
    float panel_u = (u.y - u.x) / panels;

    float sum = 0.0;
    float moment = 0.0;
    vec3 tinted = vec3(0.0, 0.0, 0.0);
    BRUME_LOOP for (float panel = 0.0; panel < panels; ++panel) {
        vec2 at = u.x + (panel + rule.nodes) * panel_u;
        vec2 x = scale * at;
        vec2 weight = vec2(1.0, 1.0);
        if (!is_even) {
            vec2 growth = 0.5 * exp(at);
            vec2 shrink = 0.25 / growth;
            x = scale * (growth - shrink);
            weight = growth + shrink;
        }
        float panel_m = 0.5 * scale * panel_u * (weight.x + weight.y);
        if (rule.in_global_fog) {
            weight *= vec2(brume_global_weight(ray, flyby.closest_m + x.x),
                           brume_global_weight(ray, flyby.closest_m + x.y));
        }
        vec2 light = weight * brume_lamp_light(lamp, ray, flyby, x, rule.part);
        if (brume_is_shadowed(lamp)) {
            float middle = x.x + (x.y - x.x) * (0.5 - rule.nodes.x) / (rule.nodes.y - rule.nodes.x);
            light *= brume_lamp_visibility(lamp, ray, flyby, x, middle + panel_m * vec2(-0.5, 0.5),
                                           rule.part);
        }
        sum += light.x + light.y;
        moment += dot(light, x);
        if (BRUME_COOKIES && has_cookie) {
            vec3 closest = lamp.position + flyby.offset;
            tinted += light.x * brume_cookie_color(brume_load_cookie(lamp.cookie),
                                                   closest + ray.direction * x.x, false) +
                      light.y * brume_cookie_color(brume_load_cookie(lamp.cookie),
                                                   closest + ray.direction * x.y, false);
        }
    }
    if (has_cookie) {
        lamp.color *= tinted / max(sum, 1e-30);
    }
    return vec2(0.5 * sum * scale * panel_u, flyby.closest_m + moment / max(sum, 1e-30));
}

#endif

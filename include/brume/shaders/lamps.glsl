// The light of point, spot and area lights, integrated along a ray. GLSL and HLSL.
#ifndef BRUME_LAMPS_GLSL
#define BRUME_LAMPS_GLSL

#include "area_lights.glsl"
#include "bounces.glsl"
#include "cookies.glsl"
#include "shadows.glsl"

#ifndef BRUME_AREA_LIGHTS
#define BRUME_AREA_LIGHTS true
#endif

// A lamp's light is split smoothly in two by distance from it. The core, too sharp for the grid,
// is integrated for each pixel; the grid holds the rest.
#define BRUME_WHOLE_LAMP 0
#define BRUME_OUTSIDE_CORE 1
#define BRUME_CORE_ONLY 2

struct BrumeLampRule {
    int part;             // BRUME_WHOLE_LAMP, BRUME_OUTSIDE_CORE or BRUME_CORE_ONLY.
    float panel_width;    // A pair of samples spans at most this times its distance from the lamp.
    vec2 nodes;           // Where in its panel each of the pair lies.
    float detail_pixels;  // Shadows' edges may move by this much.
    bool in_global_fog;   // Weigh each sample by brume_global_weight.
    float shade_strength; // The share of the fog's optical depth to the lamp that it applies.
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

// The share of a lamp's light that is outside its core. A point's is as flat as it can be. A spot's
// is 0 through the inner half, since the grid would blur its cone there.
vec2 brume_share_outside_core(BrumeLight lamp, vec2 distance_squared) {
    vec2 q = clamp(distance_squared / (lamp.core_radius * lamp.core_radius + 1e-20), 0.0, 1.0);
    vec2 outer = max(q - 0.25, 0.0) / 0.75;
    bool is_even = lamp.cos_outer < -1.0 && lamp.half_decay <= 1.0;
    return is_even ? q * (2.0 - q) : outer * outer * (3.0 - 2.0 * outer);
}

bool brume_is_shadowed(BrumeLight lamp) {
    return lamp.shadow_map_count > 0u || lamp.visibility_id != BRUME_NONE;
}

// At two places `x` along a flyby, each for its half of `panel`.
vec2 brume_lamp_visibility(BrumeLight lamp, BrumeRay ray, BrumeFlyby flyby, vec2 x, vec2 panel,
                           BrumeLampRule rule) {
    float middle = 0.5 * (panel.x + panel.y);
    float pixel_m = dot(brume_frame.pixel_footprint, vec2(1.0, flyby.closest_m + middle));
    vec3 from_lamp = flyby.offset + ray.direction * middle;
    uint map = brume_map_holding(lamp, from_lamp);
    vec2 lit = vec2(1.0, 1.0);
    if (map != BRUME_NONE) {
        lit = brume_lamp_lit(lamp, map, from_lamp, ray.direction * (panel.y - panel.x),
                             rule.part != BRUME_WHOLE_LAMP, rule.detail_pixels * pixel_m);
    }
#ifdef BRUME_IN_PACK
    BRUME_LOOP for (int i = 0; HAS_HOST_VISIBILITY && lamp.visibility_id != BRUME_NONE && i < 2;
                    ++i, x = x.yx) {
        vec3 position = lamp.position + flyby.offset + ray.direction * x.x;
        lit = vec2(lit.y, host_visibility(lamp.visibility_id, brume_frame.eye + position));
    }
#endif
    return lit;
}

bool brume_is_area(BrumeLight lamp) {
    return BRUME_AREA_LIGHTS && lamp.kind < BRUME_GLOW;
}

bool brume_is_glow(BrumeLight lamp) {
    return BRUME_BOUNCES && lamp.kind == BRUME_GLOW;
}

vec3 brume_along_axes(BrumeArea area, vec3 offset) {
    return vec3(dot(area.right, offset), dot(area.up, offset), dot(area.normal, offset));
}

// An area light's falloff times phase, in fog that is seen along `direction`.
float brume_area_light(BrumeLight lamp, vec3 from_lamp, vec3 direction, float anisotropy,
                       float panel_width) {
    BrumeArea area = brume_load_area(lamp.kind);
    BrumeReceiver fog;
    fog.direction = brume_along_axes(area, direction);
    fog.anisotropy = anisotropy;
    fog.is_surface = false;
    return brume_rectangle_light(brume_along_axes(area, from_lamp),
                                 vec2(area.half_width, area.half_height), area.range,
                                 lamp.half_decay, fog, 1.5 * clamp(panel_width, 0.4, 1.2));
}

// Falloff with distance times phase, at two places `x` along a flyby. A glow's phase is in its
// filter.
vec2 brume_lamp_light(BrumeLight lamp, BrumeRay ray, BrumeFlyby flyby, vec2 x, BrumeLampRule rule) {
    vec2 distance_squared = x * x + (flyby.miss_squared + 1e-12);
    vec2 cosine = -x * inversesqrt(distance_squared);
    vec2 light = vec2(brume_lamp_falloff(lamp, distance_squared.x),
                      brume_lamp_falloff(lamp, distance_squared.y));
    if (!brume_is_glow(lamp)) {
        light *= vec2(brume_phase(cosine.x), brume_phase(cosine.y));
    }
    BRUME_LOOP for (int i = 0; BRUME_AREA_LIGHTS && brume_is_area(lamp) && i < 2; ++i, x = x.yx) {
        light =
            vec2(light.y, brume_area_light(lamp, flyby.offset + ray.direction * x.x, ray.direction,
                                           brume_frame.anisotropy, rule.panel_width));
    }
    if (rule.part != BRUME_WHOLE_LAMP) {
        vec2 outside = brume_share_outside_core(lamp, distance_squared);
        light *= rule.part == BRUME_OUTSIDE_CORE ? outside : 1.0 - outside;
    }
    return light;
}

// What the fog lets through from a lamp to two places `x` along a flyby.
vec2 brume_lamp_transmittance(BrumeLight lamp, BrumeRay ray, BrumeFlyby flyby, vec2 x,
                              float strength) {
    vec2 through = vec2(1.0, 1.0);
    if (BRUME_SELF_SHADOW && brume_shadows_itself() && strength > 0.0 && !brume_is_glow(lamp)) {
        BRUME_LOOP for (int i = 0; i < 2; ++i, x = x.yx) {
            float one = brume_transmittance_from_lamp(lamp, flyby.offset + ray.direction * x.x,
                                                      sqrt(x.x * x.x + flyby.miss_squared + 1e-12));
            through = vec2(through.y, pow(max(one, 1e-20), strength));
        }
    }
    return through;
}

// What colours a lamp's light at `x` along a flyby, where `through` has already dimmed it.
vec3 brume_lamp_filter(BrumeLight lamp, BrumeRay ray, BrumeFlyby flyby, float x, float through,
                       bool in_global_fog) {
    vec3 from_lamp = flyby.offset + ray.direction * x;
    vec3 share = vec3(1.0, 1.0, 1.0);
    vec3 exponents = brume_tint_exponents();
    if (BRUME_TINT) {
        share = exp(log(through) * (exponents - 1.0));
    }
    if (BRUME_BOUNCES && brume_light_bounces()) {
        float distance_m = length(from_lamp) + 1e-6;
        float cosine = -x / distance_m;
        vec3 with_halo =
            exp(log(through) * (exponents * brume_lasting_share(brume_frame.albedo) - 1.0));
        share = brume_is_glow(lamp)
                    ? brume_glow(lamp, from_lamp, distance_m, cosine)
                    : share + (with_halo - share) * brume_halo_phase(cosine) / brume_phase(cosine);
    }
    if (BRUME_TINT && in_global_fog) {
        share *= brume_tint() * exp((1.0 - exponents) * brume_frame.extinction_scale *
                                    brume_global_amount(ray, flyby.closest_m + x));
    }
    if (BRUME_COOKIES && lamp.cookie != BRUME_NONE) {
        share *=
            brume_cookie_color(brume_load_cookie(lamp.cookie), lamp.position + from_lamp, false);
    }
    return share;
}

float brume_asinh(float x) {
    float magnitude = log(abs(x) + sqrt(x * x + 1.0));
    return x < 0.0 ? -magnitude : magnitude;
}

// Places along a flyby are taken at x = scale * sinh(u), which spaces them in proportion to their
// distance from the lamp and leaves a smooth integrand for any decay. A slice outside the core is
// too short to need that, and has x = scale * u.
struct BrumeSpacing {
    float center; // The x at which u is 0.
    float scale;
    bool is_even;
};

vec2 brume_u_of(BrumeSpacing spacing, vec2 x) {
    vec2 u = (x - spacing.center) / spacing.scale;
    return spacing.is_even ? u : vec2(brume_asinh(u.x), brume_asinh(u.y));
}

// Two places, and then dx / du at each.
vec4 brume_x_of(BrumeSpacing spacing, vec2 u) {
    vec4 places = vec4(u, 1.0, 1.0);
    if (!spacing.is_even) {
        vec2 growth = 0.5 * exp(u);
        vec2 shrink = 0.25 / growth;
        places = vec4(growth - shrink, growth + shrink);
    }
    places *= spacing.scale;
    if (BRUME_AREA_LIGHTS) {
        places.xy += spacing.center;
    }
    return places;
}

// Keeps the part of `lit` that is in front of an area light, and centres the spacing where that
// passes nearest to the rectangle.
void brume_fit_to_area(BrumeLight lamp, BrumeRay ray, BrumeFlyby flyby, inout vec2 lit,
                       inout BrumeSpacing spacing) {
    BrumeArea area = brume_load_area(lamp.kind);
    vec3 origin = brume_along_axes(area, flyby.offset);
    vec3 direction = brume_along_axes(area, ray.direction);
    float crossing = -origin.z / brume_nonzero(direction.z);
    lit = brume_overlap(lit, brume_nonzero(direction.z) > 0.0 ? vec2(crossing, BRUME_FAR)
                                                              : vec2(-BRUME_FAR, crossing));
    vec3 half_size = vec3(area.half_width, area.half_height, 0.0);
    vec3 gap = vec3(0.0, 0.0, 0.0);
    BRUME_LOOP for (int i = 0; i < 4; ++i) {
        spacing.center = max(min(spacing.center - dot(gap, direction), lit.y), lit.x);
        gap = origin + direction * spacing.center;
        gap -= clamp(gap, -half_size, half_size);
    }
    spacing.scale = 0.7 * sqrt(dot(gap, gap) + lamp.radius_squared);
}

// A spot's falloff with angle, at two places `x` along a flyby.
vec2 brume_cone_at(BrumeLight lamp, BrumeRay ray, BrumeFlyby flyby, vec2 x) {
    vec2 axial = dot(lamp.direction, flyby.offset) + dot(lamp.direction, ray.direction) * x;
    return brume_cone_falloff(lamp, axial * inversesqrt(x * x + (flyby.miss_squared + 1e-12)));
}

// Two samples would miss a thin penumbra. So the cone is integrated alone over a `panel` of u, in
// which it is 1 between the `kinks`. Returns that integral, and the middle and the length of the
// even stretch that has its moments. The smooth factors are sampled in that stretch.
vec3 brume_cone_moments(BrumeLight lamp, BrumeRay ray, BrumeFlyby flyby, BrumeSpacing spacing,
                        vec2 panel, vec2 kinks) {
    vec2 ends = clamp(kinks, panel.xx, panel.yy) - panel.x;
    vec3 moments = (ends.y - ends.x) *
                   vec3(1.0, 0.5 * (ends.x + ends.y), (dot(ends, ends) + ends.x * ends.y) / 3.0);
    BRUME_UNROLL for (int i = 0; i < 2; ++i) {
        vec2 side = i == 0 ? vec2(0.0, ends.x) : vec2(ends.y, panel.y - panel.x);
        vec2 at = side.x + BRUME_GAUSS_NODES * (side.y - side.x);
        vec2 cone = 0.5 * (side.y - side.x) *
                    brume_cone_at(lamp, ray, flyby, brume_x_of(spacing, panel.x + at).xy);
        moments += vec3(cone.x + cone.y, dot(cone, at), dot(cone, at * at));
    }
    vec2 means = moments.yz / max(moments.x, 1e-30);
    return vec3(moments.x, panel.x + means.x, sqrt(12.0 * max(means.y - means.x * means.x, 0.0)));
}

// The part of `span` that is within a lamp's reach and cone, as places along the flyby.
vec2 brume_lit_span(BrumeLight lamp, BrumeRay ray, BrumeFlyby flyby, vec2 span, int part) {
    float reach = part == BRUME_CORE_ONLY ? min(lamp.core_radius, lamp.range) : lamp.range;
    vec2 lit = brume_overlap(span - flyby.closest_m, brume_span_in_ball(flyby, reach));
    if (lamp.cos_outer > 0.0 && lit.x < lit.y) {
        lit = brume_overlap(
            lit, brume_span_in_cone(flyby, ray.direction, lamp.direction, lamp.cos_outer));
    }
    return lit;
}

// The integral over `span` of a lamp's colour, brume_lamp_light, visibility and filter; and last,
// the distance of its centroid.
vec4 brume_integrate_lamp(uint index, BrumeRay ray, vec2 span, BrumeLampRule rule) {
    BrumeLight lamp = brume_load_lamp(index);
    BrumeFlyby flyby = brume_flyby(ray, lamp.position);
    vec2 lit = brume_lit_span(lamp, ray, flyby, span, rule.part);
    if (!(lit.x < lit.y)) {
        return vec4(0.0, 0.0, 0.0, 0.0);
    }

    BrumeSpacing spacing;
    spacing.center = 0.0;
    spacing.is_even = rule.part == BRUME_OUTSIDE_CORE;
    float nearest_x = spacing.is_even ? clamp(0.0, lit.x, lit.y) : 0.0;
    float softening = spacing.is_even ? 0.25 * lamp.core_radius * lamp.core_radius : 0.0;
    spacing.scale =
        sqrt(max(flyby.miss_squared + nearest_x * nearest_x + softening, lamp.radius_squared));
    if (BRUME_AREA_LIGHTS && brume_is_area(lamp)) {
        brume_fit_to_area(lamp, ray, flyby, lit, spacing);
        if (!(lit.x < lit.y)) {
            return vec4(0.0, 0.0, 0.0, 0.0);
        }
    }
    vec2 u = brume_u_of(spacing, lit);
    // A spot's light has a kink where the ray meets its inner cone.
    const float THIN_PENUMBRA = 0.4; // The inner cone's share of the solid angle.
    vec2 kinks = vec2(BRUME_FAR, BRUME_FAR);
    float cos_inner = lamp.cos_outer + 1.0 / lamp.cone_scale;
    if (lamp.cos_outer >= -1.0 && cos_inner > 0.0 &&
        1.0 - cos_inner > THIN_PENUMBRA * (1.0 - lamp.cos_outer)) {
        vec2 inner =
            brume_overlap(lit, brume_span_in_cone(flyby, ray.direction, lamp.direction, cos_inner));
        kinks = inner.x < inner.y ? brume_u_of(spacing, inner) : kinks;
    }
    // Shadows and cookies have edges that the smooth factors do not.
    bool has_cookie = BRUME_COOKIES && lamp.cookie != BRUME_NONE;
    float panel_width = rule.panel_width;
    if (has_cookie) {
        // Pixels must show each ray of a gobo, and those are finer in a narrower cone.
        float across = lamp.cos_outer > 0.0 ? sqrt(1.0 - lamp.cos_outer * lamp.cos_outer) : 1.0;
        panel_width *= spacing.is_even ? 0.8
                       : rule.part == BRUME_CORE_ONLY
                           ? min(0.06 * across * brume_frame.cookie_crowding, 0.4)
                           : 0.2;
    } else if (brume_is_shadowed(lamp)) {
        panel_width *= 0.5;
    } else if (brume_is_area(lamp)) {
        panel_width *= spacing.is_even ? max(1.0 - abs(brume_frame.anisotropy), 0.4) : 0.5;
    }
    float panels = clamp(ceil((u.y - u.x) / panel_width), 1.0, 32.0);
    // A panel is sought in one map, so it must be shorter where it may cross from face to face.
    if (lamp.shadow_map_count > 1u) {
        panels *= 2.0;
    }
    float panel_u = (u.y - u.x) / panels;

    bool is_filtered = has_cookie || BRUME_TINT || brume_light_bounces();
    float sum = 0.0;
    float moment = 0.0;
    vec3 tinted = vec3(0.0, 0.0, 0.0);
    BRUME_LOOP for (float panel = 0.0; panel < panels; ++panel) {
        vec2 piece = u.xx + (panel + vec2(0.0, 1.0)) * panel_u;
        vec2 visibility = vec2(1.0, 1.0); // In each half of the panel.
        if (brume_is_shadowed(lamp)) {
            visibility = brume_lamp_visibility(
                lamp, ray, flyby, brume_x_of(spacing, piece.x + rule.nodes * panel_u).xy,
                brume_x_of(spacing, piece).xy, rule);
        }
        BrumeLight again = brume_load_lamp(index);
        lamp.cone_falloff = again.cone_falloff;
        lamp.half_decay = again.half_decay;
        lamp.fog_map = again.fog_map;
        visibility = 1.0 + (visibility - 1.0) * again.shadow_strength;
        vec3 stretch = vec3(panel_u, 0.5 * (piece.x + piece.y), panel_u);
        if (kinks.x < kinks.y) {
            stretch = brume_cone_moments(lamp, ray, flyby, spacing, piece, kinks);
        }
        vec4 x = brume_x_of(spacing, stretch.y + (rule.nodes - 0.5) * stretch.z);
        vec2 through = brume_lamp_transmittance(lamp, ray, flyby, x.xy, rule.shade_strength);
        vec2 light = 0.5 * stretch.x * x.zw * visibility * through *
                     brume_lamp_light(lamp, ray, flyby, x.xy, rule);
        if (lamp.cos_outer >= -1.0 && !(kinks.x < kinks.y)) {
            light *= brume_cone_at(lamp, ray, flyby, x.xy);
        }
        if (rule.in_global_fog) {
            light *= vec2(brume_global_weight(ray, flyby.closest_m + x.x),
                          brume_global_weight(ray, flyby.closest_m + x.y));
        }
        sum += light.x + light.y;
        moment += dot(light, x.xy);
        if ((BRUME_COOKIES || BRUME_TINT || BRUME_BOUNCES) && is_filtered) {
            tinted +=
                light.x * brume_lamp_filter(lamp, ray, flyby, x.x, through.x, rule.in_global_fog) +
                light.y * brume_lamp_filter(lamp, ray, flyby, x.y, through.y, rule.in_global_fog);
        }
    }
    vec3 light = brume_load_lamp(index).color;
    return vec4(is_filtered ? light * tinted : light * sum,
                flyby.closest_m + moment / max(sum, 1e-30));
}

#endif

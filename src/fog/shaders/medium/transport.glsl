// The model along a stretch of ray. Every method is this, with different stretches and samples.
#ifndef BRUME_TRANSPORT_GLSL
#define BRUME_TRANSPORT_GLSL

#define BRUME_IN_PACK

#include "../base/kernel.glsl"
#include "../materials/materials.glsl"

#include <brume/shaders/distance.glsl>
#include <brume/shaders/lamps.glsl>

#include "volumes.glsl"
#include "culling.glsl"
#include "suns.glsl"
#include "lighting.glsl"
#include "shade.glsl"

// A ray, and how a method samples it.
struct Probe {
    BrumeRay ray;
    vec2 pixel;
    int lamp_part;
    SunRule sun_rule;
    vec2 nodes;
};

// Each kernel that calls `integrate` defines these two, and keeps the ray's sum where it can best
// spare the room. Slabs come front to back.

// Adds a slab's own glow and then dims what follows. Returns the transmittance in front of it.
float start_slab(vec3 glow, float transmittance);
// Adds the light that it scatters. All three are already dimmed by what is in front. `sunlight` is
// the brightness of the directional lights' part, and `scattering` is what the light was times.
void light_slab(vec3 light, float sunlight, vec3 scattering);

// For the volume that has just added `amount`.
void add_bounced_light(inout Mixture mixture, uint volume, BrumeRay ray, float amount) {
    uint map = load_volume(volume).widths.y >> 16;
    if (amount > 0.0 && map < MOST_BOUNCE_MAPS) {
        float share = 0.5 * front_share(amount * brume_frame.extinction_scale);
        float distance_m = mix(mixture.last_span.x, mixture.last_span.y, share);
        mixture.bounced += amount * bounced_light(map, ray.origin + ray.direction * distance_m);
    }
}

Mixture mixture_over(Probe probe, vec2 span, uvec2 rows, float thick) {
    float global = global_amount_in(probe.ray, span);
    Mixture mixture = global_mixture(global, span);
    if (HAS_VOLUMES) {
        uint volume;
        for (Cursor cursor = CURSOR_START; next_candidate(VOLUMES, rows, cursor, volume);) {
            float before = mixture.positive;
            add_volume(mixture, volume, probe.ray, probe.pixel, span, probe.nodes, thick,
                       HAS_LAMPS && lists[LAMPS].count > 0u);
            if (HAS_BOUNCES && brume_light_bounces()) {
                add_bounced_light(mixture, volume, probe.ray, mixture.positive - before);
            }
            ++mixture.nearby_volumes;
        }
        if (brume_frame.godot_rules != 0u) {
            cap_light(mixture, global, span.y - span.x);
        }
    }
    return mixture;
}

vec3 mean_sunlight(Probe probe, Slab slab, uvec2 rows) {
    vec3 light = vec3(0.0);
    [[dont_unroll]] for (uint i = 0u; i < brume_frame.sun_count; ++i) {
        float visibility =
            sun_visibility(brume_frame.suns[i], probe.ray, slab.seen, probe.sun_rule);
        BrumeSun sun = brume_frame.suns[i];
        vec3 share =
            sun_cookie(sun, probe.ray, slab.seen, probe.sun_rule.taps, probe.sun_rule.jitter) *
            (sun_phase(sun, probe.ray) * visibility);
        if (HAS_SELF_SHADOW && brume_shadows_itself() && visibility > 0.0) {
            share *=
                through_fog(Source(false, i), probe.ray, slab, rows, probe.sun_rule.jitter, 1.0);
        }
        light += sun.color * share;
    }
    return light;
}

// A lamp's shadows may be read this coarsely, as a share of the distance between rays.
const float SHADOW_DETAIL_SPACINGS = 0.35;

// Adds the lamps' light along `span`. It counts for weight.x + weight.y for each metre into it.
void add_lamps(inout vec3 light, Probe probe, Slab slab, vec2 span, uvec2 rows, vec2 weight,
               bool in_global_fog) {
    if (HAS_LAMPS) {
        BrumeLampRule rule =
            BrumeLampRule(probe.lamp_part, pass.medium.lamp_panel_width, probe.nodes,
                          SHADOW_DETAIL_SPACINGS * ray_spacing.y, in_global_fog, 1.0);
        uint lamp;
        for (Cursor cursor = CURSOR_START; next_candidate(LAMPS, rows, cursor, lamp);) {
            if (HAS_SELF_SHADOW && HAS_VOLUMES && !in_global_fog) {
                rule.shade_strength = 1.0 - share_like_sun(lamp, probe.ray, slab);
            }
            vec4 integral = brume_integrate_lamp(lamp, probe.ray, span, rule);
            if (HAS_SELF_SHADOW && HAS_VOLUMES && rule.shade_strength < 1.0 &&
                integral.rgb != vec3(0.0)) {
                integral.rgb *= through_fog(Source(true, lamp), probe.ray, slab, rows,
                                            probe.sun_rule.jitter, 1.0 - rule.shade_strength);
            }
            light += integral.rgb * (weight.x + weight.y * (integral.w - span.x));
        }
    }
}

// Adds the mean of the lamps' light over a slab, weighted by a ramp with the centroid of its
// transmittance. Lamps are too uneven for a plain mean.
void add_mean_lamplight(inout vec3 light, Probe probe, Slab slab, uvec2 rows) {
    vec2 span = slab.lit;
    float optical_depth = slab.optical_depth;
    // Twice that centroid, as a share of the slab. The fit is within 3%.
    float front = inversesqrt(1.0 + (0.25 + 0.19 * optical_depth) * optical_depth);
    float share = min(1.5 * front, 1.0);
    float length_m = max(share * (span.y - span.x), 1e-6 * span.x + 1e-30);
    float fade = 6.0 * (1.0 - front / share); // From end to end.
    add_lamps(light, probe, slab, span.x + vec2(0.0, length_m), rows,
              vec2(1.0 + 0.5 * fade, -fade / length_m) / length_m, false);
}

// Where in `span` the fog lies, and so where its light is sampled.
vec2 lit_span(BrumeRay ray, Mixture mixture, vec2 span) {
    vec2 lit = span;
    vec2 thinning = vec2(brume_thinning(ray, span.x), brume_thinning(ray, span.y));
    float rise = max(thinning.x, thinning.y) - max(min(thinning.x, thinning.y), 0.0);
    if (rise > 0.3 && brume_frame.density > 0.0) {
        float global_share = brume_mean_global_density(ray, span) * (span.y - span.x) /
                             (mixture.positive - mixture.patchy + 1e-30);
        float empty_m = (span.y - span.x) * rise / abs(thinning.y - thinning.x) *
                        (1.0 - front_share(rise)) * min(global_share, 1.0);
        lit += thinning.x > thinning.y ? vec2(empty_m, 0.0) : vec2(0.0, -empty_m);
    }
    if (HAS_VOLUMES && mixture.patchy > 0.0) {
        lit = mix(lit, patchy_span(mixture, span), mixture.patchy / mixture.positive);
    }
    return lit;
}

// Takes the mixture in `span` as even.
void add_slab(Probe probe, Mixture mixture, float optical_depth, vec2 span, uvec2 rows) {
    vec3 decay = brume_tinted_decay(optical_depth);
    vec3 scattering = decay * mixture.scattering *
                      brume_tinted(start_slab(decay * brume_frame.pre_exposure * mixture.emission,
                                              exp(-optical_depth)));
    if (brume_brightness(scattering) > 0.0) {
        vec2 lit = lit_span(probe.ray, mixture, span);
        Slab slab = Slab(
            lit, vec2(lit.x, max(mix(lit.x, lit.y, front_share(optical_depth)), lit.x * 1.000001)),
            optical_depth,
            mixture.scattering * brume_frame.extinction_scale / max(optical_depth, 1e-20));
        vec3 bounced = mixture.bounced / mixture.positive;
        if (HAS_BOUNCES && brume_light_bounces() && brume_frame.global_bounce_map != BRUME_NONE) {
            bounced += bounced_light(brume_frame.global_bounce_map,
                                     probe.ray.origin +
                                         probe.ray.direction * (0.5 * (slab.seen.x + slab.seen.y)));
        }
        float global_share =
            HAS_DISTANCE ? min(global_amount_in(probe.ray, span) / mixture.positive, 1.0) : 1.0;
        vec3 light = mean_sunlight(probe, slab, rows);
        float sunlight = dot(scattering, light);
        light += mean_ambient(probe.ray, slab.seen, probe.sun_rule.jitter, global_share);
        if (HAS_BOUNCES) {
            light += bounced;
        }
        add_mean_lamplight(light, probe, slab, rows);
        light_slab(scattering * max(light, 0.0), sunlight, scattering);
    }
}

// Coarser slices put up with more, or they would cut ordinary mist.
#define THICK_SLAB (48.0 / float(brume_frame.slice_count))
const int MOST_CUTS = 4; // In a slice or a step of a real-time method.

// `span` is cut, up to `max_cuts` times, at the edges of volumes whose optical depth in it is above
// `thick`, since those hide what lies behind them.
void integrate(Probe probe, vec2 span, uvec2 rows, float thick, int max_cuts) {
    vec2 slab = span;
    [[dont_unroll]] do {
        Mixture mixture = mixture_over(probe, slab, rows, thick);
        float optical_depth = settle(mixture, slab);
        if (HAS_VOLUMES && mixture.patchy > 0.0) {
            weigh_by_order(mixture, slab, optical_depth);
        }
        if (HAS_VOLUMES && slab.y == span.y && wants_cut(mixture, slab, thick) && max_cuts-- > 0) {
            slab.y = mixture.first_edge_m;
        } else {
            add_slab(probe, mixture, optical_depth, slab, rows);
            slab = vec2(slab.y, span.y);
        }
    } while (HAS_VOLUMES && slab.x < slab.y);
}

#endif

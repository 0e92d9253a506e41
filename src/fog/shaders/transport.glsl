// The model along a stretch of ray. Every method is this, with different stretches and samples.
#ifndef BRUME_TRANSPORT_GLSL
#define BRUME_TRANSPORT_GLSL

#define BRUME_IN_PACK

#include "kernel.glsl"
#include "materials/materials.glsl"

#include <brume/shaders/lamps.glsl>

#include "volumes.glsl"
#include "culling.glsl"
#include "suns.glsl"
#include "lighting.glsl"

// A ray, and how a method samples it. It is used front to back.
struct Probe {
    Tile tile;
    BrumeRay ray;
    vec2 pixel;
    float first_sun_phase;
    Cascade cascade;
    int lamp_part;
    SunRule sun_rule;
    vec2 nodes;
};

Probe make_probe(Tile tile, vec2 pixel, int lamp_part, SunRule sun_rule, vec2 nodes) {
    BrumeRay ray = brume_ray_through(pixel);
    return Probe(tile, ray, pixel, sun_phase(brume_frame.suns[0], ray), NO_CASCADE_YET, lamp_part,
                 sun_rule, nodes);
}

Mixture mixture_over(Probe probe, vec2 span, uvec2 rows, float thick) {
    float global = brume_mean_global_density(probe.ray, span) * (span.y - span.x);
    Mixture mixture = global_mixture(global, span);
    if (HAS_VOLUMES) {
        uint volume;
        for (Cursor cursor = CURSOR_START;
             next_candidate(probe.tile.volumes, rows, cursor, volume);) {
            add_volume(mixture, load_volume(volume), probe.ray, probe.pixel, span, probe.nodes,
                       thick, probe.tile.lamps.count > 0u);
            ++mixture.nearby_volumes;
        }
        if (brume_frame.godot_rules != 0u) {
            cap_light(mixture, global);
        }
    }
    return mixture;
}

vec3 mean_sunlight(inout Probe probe, vec2 span) {
    vec3 light = vec3(0.0);
    [[dont_unroll]] for (uint i = 0u; i < brume_frame.sun_count; ++i) {
        // Lamps need the registers more than this needs to remember its cascade.
        if (HAS_LAMPS || brume_frame.sun_count > 1u) {
            probe.cascade = NO_CASCADE_YET;
        }
        BrumeSun sun = brume_frame.suns[i];
        float phase = i == 0u ? probe.first_sun_phase : sun_phase(sun, probe.ray);
        sun.color *= sun_filter(sun, probe.ray, span, probe.sun_rule.taps, probe.sun_rule.jitter);
        light += sun.color *
                 (phase * sun_visibility(sun, probe.ray, span, probe.sun_rule, probe.cascade));
    }
    return light;
}

// Light counts for 1 at the middle of `span`, and for `fade_per_m` less with each metre.
vec3 integrate_lamps(Probe probe, vec2 span, uvec2 rows, float fade_per_m, bool in_global_fog) {
    vec3 light = vec3(0.0);
    if (HAS_LAMPS) {
        BrumeLampRule rule = BrumeLampRule(probe.lamp_part, pass.medium.lamp_panel_width,
                                           probe.nodes, in_global_fog);
        uint index;
        for (Cursor cursor = CURSOR_START; next_candidate(probe.tile.lamps, rows, cursor, index);) {
            BrumeLight lamp = brume_load_lamp(index);
            vec2 integral = brume_integrate_lamp(lamp, probe.ray, span, rule);
            light += lamp.color *
                     (integral.x * (1.0 - fade_per_m * (integral.y - 0.5 * (span.x + span.y))));
        }
    }
    return light;
}

// What a stretch of ray gives, as seen from its near end.
struct Stretch {
    vec4 fog;        // Light and transmittance.
    vec3 scattering; // The integral of transmittance times scattering.
    float sunlight;  // The brightness of the directional lights' part of the light.
};

// The mean of the lamps' light over a slab, weighted by a ramp with the centroid of its
// transmittance. Lamps are too uneven for a plain mean.
vec3 mean_lamplight(Probe probe, vec2 span, uvec2 rows, float optical_depth) {
    // Twice that centroid, as a share of the slab. The fit is within 3%.
    float front = inversesqrt(1.0 + (0.25 + 0.19 * optical_depth) * optical_depth);
    float share = min(1.5 * front, 1.0);
    float length_m = max(share * (span.y - span.x), 1e-6 * span.x + 1e-30);
    return integrate_lamps(probe, span.x + vec2(0.0, length_m), rows,
                           6.0 * (1.0 - front / share) / length_m, false) /
           length_m;
}

// The share of a slab, from its near end, in which most of exp(-decay * x) lies.
float front_share(float decay) {
    return inversesqrt(1.0 + 0.25 * decay * decay);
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

// Extends `stretch` through `span`, taking the mixture there as even.
void add_slab(inout Stretch stretch, inout Probe probe, Mixture mixture, float optical_depth,
              vec2 span, uvec2 rows) {
    float weight = stretch.fog.a * brume_mean_decay(optical_depth);
    stretch.fog.rgb += weight * brume_frame.pre_exposure * mixture.emission;
    stretch.fog.a *= exp(-optical_depth);
    vec3 scattering = weight * mixture.scattering;
    if (brume_brightness(scattering) > 0.0) {
        vec2 lit = lit_span(probe.ray, mixture, span);
        vec2 seen =
            vec2(lit.x, max(mix(lit.x, lit.y, front_share(optical_depth)), lit.x * 1.000001));
        vec3 sunlight = mean_sunlight(probe, seen);
        stretch.scattering += scattering;
        stretch.sunlight += dot(scattering, sunlight);
        vec3 lamplight = mean_lamplight(probe, lit, rows, optical_depth);
        stretch.fog.rgb +=
            scattering *
            max(mean_ambient(probe.ray, seen, probe.sun_rule.jitter) + sunlight + lamplight, 0.0);
    }
}

// Coarser slices put up with more, or they would cut ordinary mist.
#define THICK_SLAB (48.0 / float(brume_frame.slice_count))

// `span` is cut, up to `max_cuts` times, at the edges of volumes whose optical depth in it is above
// `thick`, since those hide what lies behind them.
Stretch integrate(inout Probe probe, vec2 span, uvec2 rows, float thick, int max_cuts) {
    Stretch stretch = Stretch(NO_FOG, vec3(0.0), 0.0);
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
            add_slab(stretch, probe, mixture, optical_depth, slab, rows);
            slab = vec2(slab.y, span.y);
        }
    } while (HAS_VOLUMES && slab.x < slab.y);
    return stretch;
}

#endif

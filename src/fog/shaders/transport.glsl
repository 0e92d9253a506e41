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

// A ray, and how a method samples it.
struct Probe {
    Tile tile;
    BrumeRay ray;
    vec2 pixel;
    float first_sun_phase;
    int lamp_part;
    int sun_taps;
    float jitter;
    vec2 nodes;
};

Probe make_probe(Tile tile, vec2 pixel, int lamp_part, int sun_taps, float jitter, vec2 nodes) {
    BrumeRay ray = brume_ray_through(pixel);
    float first_sun_phase = brume_frame.sun_count > 0u ? sun_phase(brume_lights[0], ray) : 0.0;
    return Probe(tile, ray, pixel, first_sun_phase, lamp_part, sun_taps, jitter, nodes);
}

struct Medium {
    float extinction;
    vec3 scattering;
    vec3 emission;
};

Medium mean_medium(Probe probe, vec2 span, uvec2 rows) {
    Mixture mixture = Mixture(0.0, 0.0, vec3(0.0), vec3(0.0));
    add_to(mixture, brume_mean_global_density(probe.ray, span), brume_frame.albedo, brume_frame.emission);
    float remaining = 1.0;
    if (HAS_VOLUMES) {
        uint volume;
        for (Cursor cursor = CURSOR_START; next_candidate(probe.tile.volumes, rows, cursor, volume);) {
            add_volume(mixture, volumes[volume], probe.ray, probe.pixel, span, probe.nodes);
        }
        remaining = clamp(mixture.density / max(mixture.positive, 1e-30), 0.0, 1.0);
    }
    return Medium(max(mixture.density, 0.0) * brume_frame.extinction_scale, mixture.scattering * remaining,
                  mixture.emission * brume_frame.pre_exposure);
}

vec3 mean_sunlight(Probe probe, vec2 span) {
    vec3 light = vec3(0.0);
    for (uint i = 0u; i < brume_frame.sun_count; ++i) {
        BrumeLight sun = brume_lights[i];
        float phase = i == 0u ? probe.first_sun_phase : sun_phase(sun, probe.ray);
        light += sun.color * (phase * sun_visibility(sun, probe.ray, span, pass.sun_tap_groups, probe.sun_taps, probe.jitter));
    }
    return light;
}

vec3 integrate_lamps(Probe probe, vec2 span, uvec2 rows, bool in_global_fog) {
    vec3 light = vec3(0.0);
    if (HAS_LAMPS) {
        BrumeLampRule rule = BrumeLampRule(probe.lamp_part, pass.lamp_panel_width, probe.nodes, in_global_fog);
        uint index;
        for (Cursor cursor = CURSOR_START; next_candidate(probe.tile.lamps, rows, cursor, index);) {
            BrumeLight lamp = brume_lights[index];
            light += lamp.color * brume_integrate_lamp(lamp, probe.ray, span, rule).x;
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

// Extends `stretch` through `span`, taking the medium there as even.
void add_slab(inout Stretch stretch, Probe probe, vec2 span, uvec2 rows) {
    Medium medium = mean_medium(probe, span, rows);
    float thickness = span.y - span.x;
    float optical_depth = medium.extinction * thickness;
    float weight = stretch.fog.a * thickness * brume_mean_decay(optical_depth);
    stretch.fog.rgb += weight * medium.emission;
    stretch.fog.a *= exp(-optical_depth);
    vec3 scattering = weight * medium.scattering;
    if (brume_brightness(scattering) > 0.0) {
        // A thick slab is seen only near its front. This span has about the right centroid.
        float lit_m = thickness * inversesqrt(1.0 + optical_depth * (0.33 + 0.25 * optical_depth));
        vec2 lit = vec2(span.x, max(span.x + lit_m, span.x * 1.000001));
        vec3 sunlight = mean_sunlight(probe, lit);
        vec3 lamplight = integrate_lamps(probe, lit, rows, false) / max(lit.y - lit.x, 1e-30);
        stretch.fog.rgb += scattering * max(brume_frame.ambient + sunlight + lamplight, 0.0);
        stretch.scattering += scattering;
        stretch.sunlight += dot(scattering, sunlight);
    }
}

// The first place in `span` where the ray enters or leaves a volume, or else its end.
float next_crossing(Probe probe, vec2 span, uvec2 rows) {
    float after = span.x + 1e-5 * span.y;
    float crossing = span.y;
    uint index;
    for (Cursor cursor = CURSOR_START; next_candidate(probe.tile.volumes, rows, cursor, index);) {
        Volume volume = volumes[index];
        vec2 inside = span_in_volume(volume, to_local(volume, probe.ray), span);
        if (inside.x < inside.y && inside.y > after) {
            crossing = min(crossing, inside.x > after ? inside.x : inside.y);
        }
    }
    return crossing;
}

// Where order matters, `span` is cut at volumes' surfaces into as many as `max_slabs`.
Stretch integrate(Probe probe, vec2 span, uvec2 rows, bool always_in_order, int max_slabs) {
    Stretch stretch = Stretch(NO_FOG, vec3(0.0), 0.0);
    bool in_order = HAS_VOLUMES && (always_in_order || mask_word(rows, order_word()) != 0u);
    for (int slab = 1; span.x < span.y; ++slab) {
        float end_m = in_order && slab < max_slabs ? next_crossing(probe, span, rows) : span.y;
        add_slab(stretch, probe, vec2(span.x, end_m), rows);
        span.x = end_m;
        if (!HAS_VOLUMES) {
            break;
        }
    }
    return stretch;
}

#endif

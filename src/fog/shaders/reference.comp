#version 450
// The model by brute force: thousands of steps for every pixel, each cut at volumes' surfaces and
// lamps' reach. A dispatch takes a few of the steps, so that no device times out. Paths
// then add the light that is scattered more than once.

#define BRUME_WALKS_TO_LIGHTS

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    ReferencePass pass;
};

#include "medium/whole_ray.glsl"
#include "output/band.glsl"

#include "bounces/paths.glsl"

float distance_of(uint step) {
    return brume_distance_at(brume_frame.last_slice * float(step) / float(pass.step_count));
}

void main() {
    Probe probe = band_probe();
    probe.sun_rule.taps = HAS_SELF_SHADOW ? 4 : 1; // It then takes a quarter of the steps.
    uvec2 pixel = band_pixel();
    if (!is_in_band(pixel)) {
        return;
    }
    float end_m = brume_fog_end(probe.ray, nearness_at(ivec2(pixel)));
    seed_random(pixel, 2u * pass.step_range.x + min(pass.flight_count, 1u));
    if (HAS_BOUNCES && pass.flight_count > 0u) {
        follow_paths(probe.ray, pixel, end_m);
        return;
    }
    vec2 reach = vec2(distance_of(pass.step_range.x), min(distance_of(pass.step_range.y), end_m));
    bool holds_fog = brume_frame.density > 0.0 || meets_volumes(rows_of(reach));

    vec2 span = reach.xx;
    for (uint step = pass.step_range.x; holds_fog && step < pass.step_range.y && span.y < reach.y;
         ++step) {
        span = vec2(span.y, min(distance_of(step + 1u), end_m));
        integrate(probe, span, rows_of(span), 0.0, pass.max_cuts);
    }
    uint index = band_index(pixel);
    brume_band[index] =
        pass.step_range.x == 0u ? fog_so_far : followed_by(brume_band[index], fog_so_far);
}

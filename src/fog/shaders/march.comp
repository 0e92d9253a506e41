#version 450
// Marches dithered rays to the surfaces, at a fraction of the picture's size.

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    MarchPass pass;
};

#include "medium/whole_ray.glsl"

layout(local_size_x = RAY_TILE, local_size_y = RAY_TILE) in;

// Marching stops when so little gets through that even a bright lamp beyond hardly shows.
const float OPAQUE = 1e-4;

// Jimenez, "Next generation post processing in Call of Duty: Advanced Warfare", 2014.
float interleaved_gradient_noise(vec2 position) {
    return fract(52.9829189 * fract(dot(position, vec2(0.06711056, 0.00583715))));
}

// A whole pixel, or a ray would run on through a wall that it meets at a slant.
vec2 pixel_of(uvec2 ray) {
    return min(floor((vec2(ray) + 0.5) * pass.pixels_per_ray), vec2(brume_frame.last_pixel));
}

// Steps lengthen with distance as slices do: each ends `growth` times as far from the pivot.
struct Steps {
    float pivot_m;
    float growth;
    float end_m;
    uint count;
};

Steps steps_to(float end_m, uint count) {
    float pivot_m = brume_frame.start_distance - 2.0 * brume_frame.slice_knee;
    float growth =
        pow((end_m - pivot_m) / (brume_frame.start_distance - pivot_m), 1.0 / float(count));
    return Steps(pivot_m, growth, end_m, count);
}

vec2 step_after(vec2 span, Steps steps, uint step) {
    return vec2(span.y, step + 1u == steps.count
                            ? steps.end_m
                            : steps.pivot_m + (span.y - steps.pivot_m) * steps.growth);
}

// A sun's visibility along the ray, weighted by how much the global fog shows there. Each cascade
// takes its share of the steps, four at a time so that their taps are in flight together.
float visibility_in_global_fog(BrumeSun sun, Probe probe, float end_m) {
    if (!has_shadows(sun)) {
        return 1.0;
    }
    SunRule rule = SunRule(4, probe.sun_rule.jitter, false);
    float pivot_m = brume_frame.start_distance - 2.0 * brume_frame.slice_knee;
    float per_octave = 0.25 * float(pass.step_count) /
                       max(log2((end_m - pivot_m) / (brume_frame.start_distance - pivot_m)), 1e-9);
    vec2 span = vec2(brume_frame.start_distance);
    float transmittance = 1.0;
    vec2 lit_and_total = vec2(1e-30);
    [[dont_unroll]] while (span.y < end_m && transmittance > OPAQUE) {
        Cascade cascade = cascade_at(sun, probe.ray, span.y);
        float last_m = min(cascade.ray.last_m, end_m);
        float octaves = log2((last_m - pivot_m) / (span.y - pivot_m));
        float count = max(ceil(octaves * per_octave - 0.3), 1.0);
        float growth = exp2(octaves / count);
        [[dont_unroll]] do {
            span = vec2(span.y, pivot_m + (span.y - pivot_m) * growth);
            float density = brume_global_density(probe.ray, 0.5 * (span.x + span.y));
            float half_way = exp(-0.5 * brume_frame.extinction_scale * density * (span.y - span.x));
            lit_and_total += transmittance * half_way * density *
                             vec2(lit_length(sun, probe.ray, cascade, span, rule), span.y - span.x);
            transmittance *= half_way * half_way;
        } while (--count > 0.0);
        span.y = last_m;
    }
    return mix(1.0, lit_and_total.x / lit_and_total.y, sun.shadow_strength);
}

// With no volume on the ray the medium has a closed form, so only shadows need steps, and each lamp
// can be integrated once over its whole reach.
vec4 march_global_fog(Probe probe, float end_m) {
    float amount = brume_global_amount(probe.ray, end_m);
    float optical_depth = amount * brume_frame.extinction_scale;
    vec3 weight = amount * brume_tinted_decay(optical_depth);
    vec3 light = open_air_ambient(probe.ray.direction, 1.0);
    for (uint i = 0u; i < brume_frame.sun_count; ++i) {
        BrumeSun sun = brume_frame.suns[i];
        light +=
            sun.color * (sun_phase(sun, probe.ray) * visibility_in_global_fog(sun, probe, end_m));
    }
    probe.nodes = BRUME_GAUSS_NODES;
    light *= weight;
    vec2 span = vec2(brume_frame.start_distance, end_m);
    add_lamps(light, probe, Slab(span, span, optical_depth, brume_frame.albedo), span,
              whole_ray_rows(), vec2(1.0, 0.0), true);
    return vec4(brume_frame.albedo * max(light, 0.0) +
                    weight * brume_frame.pre_exposure * brume_frame.emission,
                exp(-optical_depth));
}

vec4 march_volumes(Probe probe, float end_m) {
    Steps steps = steps_to(end_m, pass.step_count);
    vec2 span = vec2(brume_frame.start_distance);
    for (uint step = 0u; step < steps.count && fog_so_far.a > OPAQUE; ++step) {
        span = step_after(span, steps, step);
        integrate(probe, span, rows_of(span), THICK_SLAB, MOST_CUTS);
    }
    return fog_so_far;
}

void main() {
    begin_tile(gl_WorkGroupID.xy);
    barrier();
    cull(pixel_of(gl_WorkGroupID.xy * RAY_TILE),
         pixel_of(gl_WorkGroupID.xy * RAY_TILE + (RAY_TILE - 1)), 0.0);
    barrier();
    uvec2 ray = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(ray, pass.ray_count))) {
        return;
    }

    vec2 pixel = pixel_of(ray);
    float nearness = nearness_at(ivec2(pixel));
    imageStore(brume_ray_nearness_out, ivec2(ray), vec4(nearness));
    float dither = fract(interleaved_gradient_noise(vec2(ray)) + pass.jitter);
    Probe probe = Probe(brume_ray_through(pixel), pixel, BRUME_WHOLE_LAMP,
                        SunRule(1, dither, false), 0.5 * vec2(dither, 1.0 + dither));
    float end_m = brume_fog_end(probe.ray, nearness);

    vec4 fog = meets_volumes(whole_ray_rows()) || light_needs_steps()
                   ? march_volumes(probe, end_m)
                   : march_global_fog(probe, end_m);
    imageStore(brume_ray_fog_out, ivec2(ray), bounded(fog, HALF_MAX));
}

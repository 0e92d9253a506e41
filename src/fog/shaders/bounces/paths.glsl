// Traces the light that is scattered more than once, for the reference method. A pixel follows one
// path after another, a flight at a time, and keeps its place between dispatches.
#ifndef BRUME_PATHS_GLSL
#define BRUME_PATHS_GLSL

#include "arrivals.glsl"
#include "cells.glsl"
#include "walk.glsl"

struct Path {
    vec3 position;
    float count; // How many paths have begun.
    vec3 direction;
    float exponent; // Of the tint in its channel. 0: it has ended.
    vec3 weight;
    vec3 sum; // Over all paths.
};

// After the band's own values.
uint path_address(uint index) {
    return pass.band.size.x * pass.band.size.y + PATH_ROWS * index;
}

Path load_path(uint index) {
    uint first = path_address(index);
    return Path(brume_band[first].xyz, brume_band[first].w, brume_band[first + 1u].xyz,
                brume_band[first + 1u].w, brume_band[first + 2u].xyz, brume_band[first + 3u].xyz);
}

void store_path(uint index, Path path) {
    uint first = path_address(index);
    brume_band[first] = vec4(path.position, path.count);
    brume_band[first + 1u] = vec4(path.direction, path.exponent);
    brume_band[first + 2u] = vec4(path.weight, 0.0);
    brume_band[first + 3u] = vec4(path.sum, 0.0);
}

// By Henyey and Greenstein's phase function.
vec3 scattered(vec3 direction) {
    float g = brume_frame.anisotropy;
    float cosine = 2.0 * random_share() - 1.0;
    if (abs(g) > 1e-3) {
        float ratio = (1.0 - g * g) / (1.0 + g * cosine);
        cosine = clamp((1.0 + g * g - ratio * ratio) / (2.0 * g), -1.0, 1.0);
    }
    float turn = 6.2831853 * random_share();
    vec3 side = normalize(
        cross(direction, abs(direction.x) < 0.6 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0)));
    return normalize(direction * cosine + (side * cos(turn) + cross(direction, side) * sin(turn)) *
                                              sqrt(1.0 - cosine * cosine));
}

// How far a line runs before it leaves the ball in which light bounces.
float length_within_reach(vec3 position, vec3 direction) {
    BrumeFlyby flyby = brume_flyby(BrumeRay(position, direction, 1.0), vec3(0.0));
    return max(flyby.closest_m + brume_span_in_ball(flyby, brume_frame.fog_map_reach).y, 0.0);
}

// One light, picked by its brightness, that stands for them all.
Arrival pick_arrival(vec3 position, vec3 direction) {
    Arrival picked = Arrival(vec3(0.0), direction, 0.0);
    float total = 0.0;
    [[dont_unroll]] for (uint i = 0u; i < brume_frame.sun_count + pass.lamp_count; ++i) {
        Arrival arrival;
        if (!HAS_LAMPS || i < brume_frame.sun_count) {
            arrival =
                arrival_from_sun(brume_frame.suns[i], position, direction, brume_frame.anisotropy);
        } else {
            arrival = arrival_from_lamp(brume_load_lamp(i - brume_frame.sun_count), position,
                                        direction, brume_frame.anisotropy, 0.0);
        }
        float brightness = brume_brightness(abs(arrival.light));
        total += brightness;
        if (random_share() * total < brightness) {
            picked = Arrival(arrival.light / brightness, arrival.to_light, arrival.distance_m);
        }
    }
    picked.light *= total;
    return picked;
}

// Starts a path where the view ray is scattered, or takes it on to its next scattering.
// `transmittance` is that of the view ray's `span`.
void fly(inout Path path, BrumeRay view, vec2 span, float transmittance) {
    bool begins = path.exponent == 0.0;
    float scattered_share = 1.0;
    BrumeRay ray = view;
    if (begins) {
        // Under a tint each channel meets different fog, so they take turns.
        int channel = int(path.count++) % 3;
        path.exponent = channel_of(brume_tint_exponents(), uint(channel));
        scattered_share = 1.0 - channel_of(brume_tinted(transmittance), uint(channel));
        path.weight =
            brume_is_tinted() ? 3.0 * vec3(equal(ivec3(channel), ivec3(0, 1, 2))) : vec3(1.0);
        path.weight *=
            scattered_share * brume_tint() / (path.exponent * brume_frame.extinction_scale);
    } else {
        ray = BrumeRay(path.position, scattered(path.direction), 1.0);
        span = vec2(0.0, length_within_reach(ray.origin, ray.direction));
    }
    float depth = -log(1.0 - scattered_share * random_share()) / path.exponent;
    Walk walked = walk(pass.path_volumes, ray, span, depth, true);
    path.position = ray.origin + ray.direction * walked.distance_m;
    path.direction = ray.direction;
    path.weight *= begins ? walked.albedo : min(walked.albedo, 1.0);

    float strongest = max(max(path.weight.r, path.weight.g), path.weight.b);
    if (!begins && strongest > 0.0) {
        Arrival arrival = pick_arrival(path.position, path.direction);
        float length_m =
            min(arrival.distance_m, length_within_reach(path.position, arrival.to_light));
        path.sum += path.weight * arrival.light *
                    exp(-path.exponent * walk(pass.path_volumes,
                                              BrumeRay(path.position, arrival.to_light, 1.0),
                                              vec2(0.0, length_m), DARK_DEPTH, false)
                                             .depth);
    }
    // Russian roulette, with the odds that the fog gives of going on.
    float odds = begins ? float(strongest > 0.0)
                        : min(max(max(walked.albedo.r, walked.albedo.g), walked.albedo.b), 1.0);
    path.weight /= max(odds, 1e-20);
    path.exponent *= float(random_share() < odds);
}

void follow_paths(BrumeRay view, uvec2 pixel, float end_m) {
    uint index = band_index(pixel);
    Path path = Path(vec3(0.0), 0.0, vec3(0.0), 0.0, vec3(0.0), vec3(0.0));
    if (pass.step_range.x > 0u) {
        path = load_path(index);
    }
    float transmittance = brume_band[index].a;
    [[dont_unroll]] for (uint i = 0u; transmittance < 1.0 && i < pass.flight_count; ++i) {
        fly(path, view, vec2(brume_frame.start_distance, end_m), transmittance);
    }
    store_path(index, path);
    if (pass.step_range.x + pass.flight_count >= pass.step_count) {
        // The last path is about half done.
        brume_band[index].rgb += path.sum / max(path.count - 0.5 * sign(path.exponent), 1.0);
    }
}

#endif

// How much of a light the fog lets through to a slab, and the light that has bounced there.
#ifndef BRUME_SHADE_GLSL
#define BRUME_SHADE_GLSL

// A stretch of a line that is not a view ray. Volumes measure distance from the camera, for the
// world shape's UVW and for how finely a shader is sampled. So its ray starts as far back from it
// as the camera is.
struct Stretch {
    BrumeRay ray;
    vec2 span;
    vec2 pixel;
};

Stretch stretch_of(vec3 origin, vec3 direction, vec2 span) {
    float half_m = 0.5 * (span.y - span.x);
    vec4 middle = vec4(origin + direction * (span.x + half_m), 1.0);
    vec2 pixel = vec2(dot(brume_frame.pixel_x_row, middle), dot(brume_frame.pixel_y_row, middle)) /
                 max(dot(brume_frame.pixel_w_row, middle), 1e-9);
    float distance_m = brume_frame.pixel_footprint.y > 0.0 ? length(middle.xyz)
                                                           : dot(middle.xyz, brume_frame.forward);
    return Stretch(BrumeRay(middle.xyz - direction * distance_m, direction, 1.0),
                   distance_m + vec2(-half_m, half_m), pixel);
}

float global_amount_in(BrumeRay ray, vec2 span) {
    return brume_mean_global_density(ray, span) * (span.y - span.x);
}

float traced_depth(vec3 position, vec3 direction, float length_m, uvec2 rows) {
    Stretch near = stretch_of(position, direction, vec2(0.0, length_m));
    Mixture mixture = global_mixture(global_amount_in(near.ray, near.span), near.span);
    takes_fewest_samples = true;
    uint volume;
    for (Cursor cursor = CURSOR_START; next_candidate(VOLUMES, rows, cursor, volume);) {
        add_volume(mixture, volume, near.ray, near.pixel, near.span, BRUME_GAUSS_NODES, BRUME_FAR,
                   false);
    }
    takes_fewest_samples = false;
    return settle(mixture, near.span);
}

struct Source {
    bool is_lamp;
    uint index; // Among the frame's suns, or its lamps.
};

vec3 towards(Source source, vec3 position) {
    return source.is_lamp ? normalize(brume_load_lamp(source.index).position - position + 1e-9)
                          : -brume_frame.suns[source.index].direction;
}

// A fog map is too coarse for the lit skin of dense fog. So the first `traced_m` of the way are
// traced through the volumes near the slab, and the map is read beyond those.
float depth_to_source(Source source, vec3 position, float traced_m, uvec2 rows) {
    vec3 direction = towards(source, position);
    float length_m = source.is_lamp
                         ? distance(brume_load_lamp(source.index).position, position) + 1e-6
                         : brume_frame.max_distance;
    float depth = 0.0;
#ifdef BRUME_WALKS_TO_LIGHTS
    traced_m = 0.0;
    if (HAS_VOLUMES && !source.is_lamp &&
        brume_frame.suns[source.index].first_fog_map != BRUME_NONE) {
        return depth_to_light(brume_load_fog_map(brume_frame.suns[source.index].first_fog_map),
                              position, direction, length_m);
    }
#else
    traced_m = min(traced_m, 0.999 * length_m);
    if (HAS_VOLUMES && traced_m > 0.0) {
        depth = traced_depth(position, direction, traced_m, rows);
    }
#endif
    length_m -= traced_m;
    if (source.is_lamp) {
        return depth - log(max(brume_transmittance_from_lamp(brume_load_lamp(source.index),
                                                             -direction * length_m, length_m),
                               1e-30));
    }
    BrumeSun sun = brume_frame.suns[source.index];
    vec3 beyond = position + direction * traced_m;
    float factor = brume_volume_factor_from_sun(sun, beyond, max(length(position), length(beyond)));
    return depth + brume_depth_to_sun(sun, beyond, length_m, factor);
}

// The share of a slab, from its near end, in which most of exp(-decay * x) lies.
float front_share(float decay) {
    return inversesqrt(1.0 + 0.25 * decay * decay);
}

// The part of a ray in which a slab's fog lies, and what that fog is like.
struct Slab {
    vec2 lit;
    vec2 seen; // The near part, from which most of its light comes.
    float optical_depth;
    vec3 albedo;
};

// Of the most dimmed channel.
float greatest_depth(float optical_depth) {
    vec3 depths = optical_depth * brume_tint_exponents();
    return max(max(depths.r, depths.g), depths.b);
}

// Where a slab's shade is sampled, as shares of it. Under a grazing light, the optical depth to
// that rises fastest just inside the fog.
vec3 shade_nodes(float optical_depth) {
    return vec3(vec2(0.02, 0.17) * front_share(greatest_depth(optical_depth)),
                0.75 * front_share(optical_depth));
}

const float THIN_SLAB = 0.4; // One sample of shade serves a slab of less optical depth.

float traced_reach_in(BrumeRay ray, Slab slab) {
    return traced_reach(length(ray.origin + ray.direction * slab.seen.x));
}

// From 0 to 1: how much too dense a slab is for the fog maps.
float denseness(BrumeRay ray, Slab slab) {
#ifdef BRUME_WALKS_TO_LIGHTS
    return float(greatest_depth(slab.optical_depth) > THIN_SLAB);
#else
    return smoothstep(UNTRACED_DEPTH, 3.0 * UNTRACED_DEPTH,
                      traced_reach_in(ray, slab) * greatest_depth(slab.optical_depth) /
                          max(slab.lit.y - slab.lit.x, 1e-20));
#endif
}

// The optical depth to a light at a slab's near end, at its middle node and at its far end, if it
// changes evenly between those.
vec3 depths_to_source(Source source, BrumeRay ray, Slab slab, uvec2 rows, float jitter) {
    float traced_m = traced_reach_in(ray, slab) * denseness(ray, slab);
    bool is_thin = greatest_depth(slab.optical_depth) < THIN_SLAB;
    vec3 nodes = is_thin ? vec3(jitter) : shade_nodes(slab.optical_depth);
    vec3 depths = vec3(0.0);
    [[dont_unroll]] for (int i = is_thin ? 2 : 0; i < 3; ++i, nodes = nodes.yzx) {
        vec3 position = ray.origin + ray.direction * mix(slab.lit.x, slab.lit.y, nodes.x);
        depths = vec3(depths.yz, depth_to_source(source, position, traced_m, rows));
    }
    if (is_thin) {
        return depths.zzz;
    }
    vec2 rises = (depths.xz - depths.y) / (nodes.xz - nodes.y);
    vec2 ends = depths.y + rises * (vec2(0.0, 1.0) - nodes.y);
    // Deep in the shade the samples are rough, and must not foretell daylight.
    return max(vec3(ends.x, depths.y, max(ends.y, 0.5 * depths.z - 1.0)), 0.0);
}

// The mean of exp(-x), as x goes from `near` to `far`.
vec3 mean_between(vec3 near, vec3 far) {
    return exp(-min(near, far)) * brume_mean_decays(abs(far - near));
}

// The mean transmittance over a slab, whose deeper parts are dimmed by its own optical depth too.
// `scale` multiplies the depths to the light.
vec3 mean_transmittance(vec3 depths, vec3 scale, float optical_depth) {
    vec3 own = optical_depth * brume_tint_exponents();
    float share = shade_nodes(optical_depth).y;
    vec3 middle = depths.y * scale + share * own;
    return mix(mean_between(middle, depths.z * scale + own), mean_between(depths.x * scale, middle),
               share) /
           brume_mean_decays(own);
}

// What the fog lets through to a slab, if it takes `strength` times the optical depth.
vec3 through_fog(Source source, BrumeRay ray, Slab slab, uvec2 rows, float jitter, float strength) {
    vec3 depths = strength * depths_to_source(source, ray, slab, rows, jitter);
    vec3 share = mean_transmittance(depths, brume_tint_exponents(), slab.optical_depth);
    if (HAS_BOUNCES && brume_light_bounces()) {
        vec3 with_halo = mean_transmittance(
            depths, brume_tint_exponents() * brume_lasting_share(slab.albedo), slab.optical_depth);
        float cosine =
            dot(towards(source, ray.origin + ray.direction * slab.seen.x), ray.direction);
        share += (with_halo - share) * (brume_halo_phase(cosine) / brume_phase(cosine));
    }
    return share;
}

// From 0 to 1: how much of a lamp's shade is found as a sun's is, and not at each of its samples.
// Near the lamp, shade does not change evenly along a slab.
float share_like_sun(uint index, BrumeRay ray, Slab slab) {
    BrumeLight lamp = brume_load_lamp(index);
    float nearest_m =
        clamp(dot(lamp.position - ray.origin, ray.direction), slab.seen.x, slab.seen.y);
    float lengths_away = distance(lamp.position, ray.origin + ray.direction * nearest_m) /
                         (slab.seen.y - slab.seen.x);
    return lamp.fog_map == BRUME_NONE ? 0.0
                                      : denseness(ray, slab) * smoothstep(0.5, 1.5, lengths_away);
}

// The diffuse light at a point, from a map of bounced light. Its channels lie side by side.
vec3 bounced_light(uint index, vec3 position) {
    BrumeFogMap map = brume_load_fog_map(brume_frame.first_bounce_map + index);
    vec3 texel = brume_texel_in(map, position);
    vec3 light;
    [[unroll]] for (int channel = 0; channel < 3; ++channel) {
        light[channel] = brume_read_fog_map(map, texel);
        map.corner.x += float(BOUNCE_SIDE);
    }
    return light;
}

#endif

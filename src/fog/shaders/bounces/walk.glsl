// Follows any line through the medium, from one volume's edge to the next, for the reference
// method.
#ifndef BRUME_WALK_GLSL
#define BRUME_WALK_GLSL

// Jarzynski and Olano, "Hash functions for GPU rendering", 2020.
uint random_state = 0u;

float random_share() {
    random_state = random_state * 747796405u + 2891336453u;
    uint word = ((random_state >> ((random_state >> 28) + 4u)) ^ random_state) * 277803737u;
    return float(((word >> 22) ^ word) >> 8) / 16777216.0;
}

void seed_random(uvec2 pixel, uint count) {
    random_state = pixel.y << 16 | pixel.x;
    random_state =
        uint(random_share() * 16777216.0) * 2654435769u + count * 2246822507u + random_state;
}

// The volumes of a list that a line meets. When the list is long, a bit stands for a run of it.
struct Met {
    uint first; // In brume_words.
    uint count;
    uint run_shift;
    uvec4 bits;
};

Met volumes_met(uvec2 list, BrumeRay ray, vec2 span) {
    Met met = Met(list.x, list.y, uint(max(findMSB(max(list.y, 1u) - 1u) - 6, 0)), uvec4(0u));
    [[dont_unroll]] for (uint entry = 0u; entry < met.count; ++entry) {
        Volume volume = load_volume(brume_words[met.first + entry]);
        vec2 inside = span_in_volume(volume, to_local(volume, ray), span);
        uint run = entry >> met.run_shift;
        met.bits |= uvec4(equal(uvec4(run >> 5), uvec4(0u, 1u, 2u, 3u))) *
                    (uint(inside.x < inside.y) << (run & 31u));
    }
    return met;
}

// Moves `entry` on to the first that is marked, from itself.
bool find_met(Met met, inout uint entry) {
    [[dont_unroll]] while (entry < met.count) {
        uint run = entry >> met.run_shift;
        uint bits = met.bits[run >> 5] >> (run & 31u);
        if ((bits & 1u) != 0u) {
            return true;
        }
        entry = (bits != 0u ? run + uint(findLSB(bits)) : (run | 31u) + 1u) << met.run_shift;
    }
    return false;
}

// Where the piece of line that starts at `span.x` must end for its medium to count as even.
float end_of_piece(Met met, BrumeRay ray, vec2 span, float fineness) {
    const float PIECES = 8.0; // Across an uneven volume.
    float end_m = span.y;
    float least_m = span.x * 1.00001 + 1e-5;
    for (uint entry = 0u; find_met(met, entry); ++entry) {
        Volume volume = load_volume(brume_words[met.first + entry]);
        LocalRay local = to_local(volume, ray);
        vec2 inside = span_in_volume(volume, local, vec2(least_m, span.y));
        bool is_even = volume.shader == BRUME_NONE && volume.density_texture == BRUME_NONE &&
                       volume.edge_fade == 0.0 && volume.height_falloff == 0.0;
        float across_m = volume.shape == SHAPE_WORLD
                             ? 0.25 * brume_frame.max_distance
                             : 2.0 / length(local.direction / volume.half_size);
        if (inside.x < inside.y) {
            end_m = min(end_m, inside.x > least_m ? inside.x
                               : is_even          ? inside.y
                                         : min(inside.y, least_m + across_m / (PIECES * fineness)));
        }
    }
    return end_m;
}

struct Walk {
    float depth;
    float distance_m;
    vec3 albedo; // Where it ended.
};

// Ends at the end of `span`, or where the optical depth reaches `most_depth`. With `finds_place` it
// takes the shorter pieces that finding that place needs.
Walk walk(uvec2 list, BrumeRay ray, vec2 span, float most_depth, bool finds_place) {
    Met met = volumes_met(list, ray, span);
    Walk walked = Walk(0.0, span.x, vec3(0.0));
    float thinning_per_m = brume_frame.height_falloff * abs(dot(brume_frame.up, ray.direction));
    [[dont_unroll]] while (walked.distance_m < span.y) {
        vec2 piece = vec2(walked.distance_m, end_of_piece(met, ray, vec2(walked.distance_m, span.y),
                                                          finds_place ? 3.0 : 1.0));
        if (finds_place && brume_frame.density > 0.0) {
            // Far from the base of the height fog, nothing changes for a long way.
            float thinning = brume_thinning(ray, piece.x);
            piece.y = min(piece.y, piece.x + max(max(-thinning, 0.5 * thinning - 2.0), 0.25) /
                                                 (thinning_per_m + 1e-20));
        }
        piece.y = max(piece.y, piece.x * 1.00001 + 1e-5);
        Stretch stretch = stretch_of(ray.origin, ray.direction, piece);
        Mixture mixture = global_mixture(global_amount_in(stretch.ray, stretch.span), stretch.span);
        vec2 nodes = 0.5 * (random_share() + vec2(0.0, 1.0));
        for (uint entry = 0u; find_met(met, entry); ++entry) {
            add_volume(mixture, brume_words[met.first + entry], stretch.ray, stretch.pixel,
                       stretch.span, nodes, BRUME_FAR, false);
        }
        float depth = settle(mixture, stretch.span);
        if (walked.depth + depth > most_depth) {
            return Walk(most_depth, mix(piece.x, piece.y, (most_depth - walked.depth) / depth),
                        mixture.scattering * brume_frame.extinction_scale / depth);
        }
        walked.depth += depth;
        walked.distance_m = piece.y;
    }
    return walked;
}

const float DARK_DEPTH = 40.0;

float depth_to_light(BrumeFogMap map, vec3 position, vec3 to_light, float length_m) {
    return walk(uvec2(map.volumes, map.volume_count), BrumeRay(position, to_light, 1.0),
                vec2(0.0, length_m), DARK_DEPTH, false)
        .depth;
}

#endif

// All the media in a span of ray, summed in any order.
#ifndef BRUME_MIXTURE_GLSL
#define BRUME_MIXTURE_GLSL

// The sums of docs/model.md, as integrals along the span. Near fog dims far fog, and negative
// density removes only the fog at the same point, so where each part lies is kept too. Moments are
// about the span's middle, in units of its length.
struct Mixture {
    float positive;
    vec3 scattering;
    vec3 emission;
    float patchy;        // The part of `positive` that does not fill the span,
    vec2 patchy_moments; // and its first and second moments.
    vec3 scattering_moment;
    vec3 emission_moment;
    float negative;
    float nearby_volumes; // Whether or not the ray meets them.
    vec2 negative_span;
    // The volumes' part of the span, as two 16-bit shares of it: from each end to the far side of
    // them.
    uint positive_reach;
    // Where the ray first enters or leaves a volume so thick that averaging it over the span would
    // show, or else the span's end.
    float first_edge_m;
    vec2 last_span; // Where the last volume that was added lies.
    vec3 bounced;   // The volumes' amounts times the light that has bounced in them.
};

const vec2 EMPTY_SPAN = vec2(BRUME_FAR, -BRUME_FAR);

vec2 hull_of(vec2 span, vec2 other) {
    return vec2(min(span.x, other.x), max(span.y, other.y));
}

// `global` is the integral of the global fog's density over `span`.
Mixture global_mixture(float global, vec2 span) {
    return Mixture(global, global * brume_frame.albedo, global * brume_frame.emission, 0.0,
                   vec2(0.0), vec3(0.0), vec3(0.0), 0.0, 0.0, EMPTY_SPAN, 0u, span.y, span,
                   vec3(0.0));
}

// Adds an even medium that fills `where`, a part of `span`.
void add_to(inout Mixture mixture, float density, vec2 where, vec2 span, vec3 albedo,
            vec3 emission) {
    float amount = density * (where.y - where.x);
    if (amount < 0.0) {
        mixture.negative -= amount;
        mixture.negative_span = hull_of(mixture.negative_span, where);
    } else if (amount > 0.0) {
        mixture.positive += amount;
        if (brume_frame.godot_rules != 0u) {
            vec2 reach = vec2(where.y - span.x, span.y - where.x) / (span.y - span.x);
            mixture.positive_reach =
                packUnorm2x16(max(unpackUnorm2x16(mixture.positive_reach), reach + 0.5 / 65535.0));
        }
        mixture.scattering += amount * albedo;
        mixture.emission += amount * emission;
        if (where != span) {
            vec2 ends = (where - span.x) / (span.y - span.x) - 0.5;
            float moment = 0.5 * amount * (ends.x + ends.y);
            mixture.patchy += amount;
            mixture.patchy_moments +=
                vec2(moment, amount * (dot(ends, ends) + ends.x * ends.y) / 3.0);
            mixture.scattering_moment += moment * albedo;
            mixture.emission_moment += moment * emission;
        }
    }
}

// The middle and the length of the even layer that has these moments, in their units.
vec2 layer_like(float amount, vec2 moments) {
    moments /= max(amount, 1e-30);
    // The floor is above what rounding leaves of the difference.
    return vec2(moments.x, sqrt(12.0 * max(moments.y - moments.x * moments.x, 1e-7)));
}

vec2 patchy_span(Mixture mixture, vec2 span) {
    vec2 layer = layer_like(mixture.patchy, mixture.patchy_moments);
    float half_length = min(0.5 * layer.y, 0.5 - abs(layer.x));
    return span.x + (span.y - span.x) * (0.5 + layer.x + vec2(-half_length, half_length));
}

// Under Godot's rules, volumes together give no more light than this for each metre.
void cap_light(inout Mixture mixture, float global, float span_m) {
    const float MOST_SCATTERING = 1.0;
    const float MOST_EMISSION = 4.0;
    float covered_m =
        span_m * max(dot(unpackUnorm2x16(mixture.positive_reach), vec2(1.0)) - 1.0, 0.0);
    vec3 kept = min((global * brume_frame.albedo + MOST_SCATTERING * covered_m) /
                        max(mixture.scattering, 1e-30),
                    1.0);
    mixture.scattering *= kept;
    mixture.scattering_moment *= kept;
    kept = min((global * brume_frame.emission + MOST_EMISSION * covered_m) /
                   max(mixture.emission, 1e-30),
               1.0);
    mixture.emission *= kept;
    mixture.emission_moment *= kept;
}

// Takes from the mixture what its negative density removes, and returns its optical depth. It is
// exact for even fog with one patch and one hole in it.
float settle(inout Mixture mixture, vec2 span) {
    float remaining = 1.0;
    if (HAS_VOLUMES && mixture.negative > 0.0) {
        vec2 patches = patchy_span(mixture, span);
        vec2 both = brume_overlap(mixture.negative_span, patches);
        float both_m = max(both.y - both.x, 0.0);
        float negative_m = mixture.negative_span.y - mixture.negative_span.x;
        float negative = mixture.negative / negative_m;
        // In the hole: where it meets the patch, and elsewhere.
        vec2 density = (mixture.positive - mixture.patchy) / (span.y - span.x) +
                       vec2(mixture.patchy / max(patches.y - patches.x, 1e-30), 0.0);
        vec2 share_per_density = vec2(both_m, negative_m - both_m) / max(mixture.positive, 1e-30);
        remaining = clamp(1.0 - dot(share_per_density, min(density, negative)), 0.0, 1.0);
        if (brume_frame.godot_rules != 0u) {
            // Godot rounds towards 0, so a hole exactly as deep as the fog leaves its light.
            float present =
                clamp(1.0 - dot(share_per_density, density * step(1.001 * density, vec2(negative))),
                      0.0, 1.0);
            mixture.scattering *= present;
            mixture.scattering_moment *= present;
            mixture.emission *= present;
            mixture.emission_moment *= present;
        } else {
            mixture.scattering *= remaining;
            mixture.scattering_moment *= remaining;
        }
    }
    return mixture.positive * remaining * brume_frame.extinction_scale;
}

vec3 lead_of(float middle, vec3 color, vec3 moment) {
    return (middle * color - moment) / max(color, 1e-30);
}

// Colours that lie in front of the density's centroid get out more than the rest, and those behind
// less. This weighs them so, and asks for a cut where they are too far apart for that to hold.
void weigh_by_order(inout Mixture mixture, vec2 span, float optical_depth) {
    float even = mixture.positive - mixture.patchy;
    vec2 layer = layer_like(mixture.positive, mixture.patchy_moments + vec2(0.0, even / 12.0));
    // To first order, the factor is 1 for a smooth gradient and 0.87 for two sheets. The cap
    // keeps rounding from passing for a lead.
    float depth_per_unit = 0.92 * min(optical_depth, 100.0) / layer.y;
    vec3 scattering =
        depth_per_unit * lead_of(layer.x, mixture.scattering, mixture.scattering_moment);
    vec3 emission = depth_per_unit * lead_of(layer.x, mixture.emission, mixture.emission_moment);
    mixture.scattering *= 1.0 + scattering * inversesqrt(1.0 + scattering * scattering);
    mixture.emission *= 1.0 + emission * inversesqrt(1.0 + emission * emission);
    // In a crowd of volumes a cut costs the most, and their errors of order cancel the best.
    float crowd = max(0.12 * mixture.nearby_volumes * mixture.nearby_volumes, 1.0);
    if (dot(scattering, scattering) + dot(emission, emission) > 0.1 * crowd * crowd) {
        // At the middle, or sooner if little behind that can be seen.
        float cut = 0.5 + layer.x + layer.y * min(1.0 / optical_depth - 0.5, 0.0);
        mixture.first_edge_m = min(mixture.first_edge_m, mix(span.x, span.y, max(cut, 0.01)));
    }
}

// In a crowd of volumes, only a thick span is worth it.
bool wants_cut(Mixture mixture, vec2 span, float thick) {
    const float CROWD = 6.0;
    return mixture.first_edge_m < span.y &&
           (mixture.nearby_volumes < CROWD ||
            mixture.positive * brume_frame.extinction_scale > thick);
}

#endif

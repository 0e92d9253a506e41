// The light close to lamps, which pixels add to the grid's. GLSL and HLSL.
#ifndef BRUME_CORES_GLSL
#define BRUME_CORES_GLSL

#include "grid.glsl"
#include "lamps.glsl"

// Transmittance times scattering at a point, using no slice that ends beyond `end_m`.
vec3 brume_scattering_in_grid(vec2 pixel, float distance_m, float end_m) {
    BrumeCell cell = brume_cell_at(pixel);
    vec4 weights = brume_corner_weights(cell, pixel);
    float slice = min(brume_slice_at(distance_m), brume_slice_at(end_m) - 0.5);
    vec3 sum = vec3(0.0, 0.0, 0.0);
    BRUME_LOOP for (int i = 0; i < 4; ++i) {
        uint column = brume_column_of(cell, i);
        float surface = brume_columns[column].plane.w;
        float shift = brume_slice_shift(surface);
        float limit = slice < surface + BRUME_SKIN_SLICES ? surface : brume_slice_at(end_m);
        float last = max(ceil(limit - shift - 1e-3) - 1.0, 0.0);
        float index = clamp(slice - shift - 0.5, 0.0, last);
        sum +=
            weights.x *
            mix(brume_unpack_rgb(brume_scattering[brume_grid_address(column, uint(index))]),
                brume_unpack_rgb(brume_scattering[brume_grid_address(column, uint(ceil(index)))]),
                index - floor(index));
        weights = weights.yzwx;
    }
    return sum;
}

// The first entry of brume_words that lists a core near a pixel, and the one past the last.
uvec2 brume_cores_near(uvec2 pixel) {
    uvec2 bin = pixel / uint(BRUME_CORE_BIN_PIXELS);
    uint entry = brume_frame.core_bins + bin.y * brume_frame.core_bins_per_row + bin.x;
    return uvec2(brume_words[entry], brume_words[entry + 1u]);
}

// The grid's scattering is linear between the middles of its slices, so a piece of ray that ends at
// one is lit rightly by the scattering at its centroid. A short piece is lit well enough anyway.
float brume_end_of_piece(vec2 pixel, vec2 span) {
    const float SHORT_SLICES = 0.5;
    float middle =
        brume_slice_shift(brume_columns[brume_cell_at(pixel).first_column].plane.w) + 0.5;
    float first = brume_slice_at(span.x);
    float next = floor(first - middle + 1.01) + middle;
    return max(next, first + SHORT_SLICES) < brume_slice_at(span.y) ? brume_distance_at(next)
                                                                    : span.y;
}

vec3 brume_core_light(BrumeRay ray, vec2 pixel, float nearness) {
    vec2 span = vec2(brume_frame.start_distance, brume_fog_end(ray, nearness));
    BrumeLampRule rule;
    rule.part = BRUME_CORE_ONLY;
    rule.panel_width = brume_frame.core_panel_width;
    rule.nodes = BRUME_GAUSS_NODES;
    rule.detail_pixels = 1.5;
    rule.shade_strength = 1.0;
    rule.in_global_fog = !BRUME_HAS_VOLUMES || brume_frame.volume_count == 0u;
    vec3 light = vec3(0.0, 0.0, 0.0);
    uvec2 cores = brume_cores_near(uvec2(pixel + 0.5));
    for (uint entry = cores.x; entry < cores.y; ++entry) {
        uint index = brume_words[entry];
        // Among volumes each piece takes the scattering at one place, so a long beam has many.
        const float LONG_SHARE = 0.2; // Of its distance from the camera.
        BrumeLight lamp = brume_load_lamp(index);
        bool has_pieces = BRUME_HAS_VOLUMES && !rule.in_global_fog &&
                          lamp.core_radius > LONG_SHARE * length(lamp.position);
        vec2 left = span;
        if (BRUME_HAS_VOLUMES && has_pieces) {
            BrumeFlyby flyby = brume_flyby(ray, lamp.position);
            left = brume_lit_span(lamp, ray, flyby, span, rule.part) + flyby.closest_m;
        }
        BRUME_LOOP do {
            vec2 piece = left;
            if (BRUME_HAS_VOLUMES && has_pieces) {
                piece.y = brume_end_of_piece(pixel, left);
            }
            vec4 integral = brume_integrate_lamp(index, ray, piece, rule);
            vec3 scattering = brume_frame.albedo;
            if (BRUME_HAS_VOLUMES && !rule.in_global_fog && integral.w > 0.0) {
                scattering = brume_scattering_in_grid(pixel, integral.w, span.y);
            }
            light += integral.rgb * scattering;
            left.x = max(piece.y, left.x * 1.0001);
        }
        while (BRUME_HAS_VOLUMES && left.x < left.y)
            ;
    }
    return light;
}

// All of the fog in front of a point, for a thread that works alone.
vec4 brume_fog_before(vec2 pixel, float nearness) {
    vec4 fog = brume_grid_fog(pixel, nearness);
    if (BRUME_HAS_CORES && brume_frame.core_count > 0u) {
        fog.rgb += brume_core_light(brume_ray_through(pixel), pixel, nearness);
    }
    return fog;
}

#endif

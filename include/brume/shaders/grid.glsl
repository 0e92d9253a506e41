// Reads the grid: the fog in front of any point, without lamp cores. GLSL and HLSL.
//
// A pixel blends the four columns around it. One that ends on the pixel's own surface gives the fog
// up to that surface, which is exact however the surface slopes; the others are read between
// slices, and count for less when that reading is in doubt.
#ifndef BRUME_GRID_GLSL
#define BRUME_GRID_GLSL

#include "medium.glsl"
#include "slices.glsl"

struct BrumeReading {
    vec4 fog;
    float jump; // How many times over the fog grows within the slice that was read.
};

// Reads the slice that holds coordinate `within`, at coordinate `slice`, which may lie beyond it.
BrumeReading brume_read_column(uint column, float shift, float within, float slice) {
    float index = max(ceil(within - shift - 1e-3) - 1.0, 0.0);
    uint address = column * (brume_frame.slice_count + 1u) + uint(index);
    vec4 before = brume_unpack_halves(brume_grid[address]);
    vec4 change = brume_unpack_halves(brume_grid[address + 1u]) - before;
    float first = max(index + shift, 0.0);
    float last = min(index + shift + 1.0, brume_frame.last_slice);
    BrumeReading reading;
    reading.fog = before + change * ((slice - first) / max(last - first, 1e-3));
    reading.fog.a = max(reading.fog.a, 0.0);
    reading.jump = max(brume_brightness(change.rgb) / (brume_brightness(before.rgb) + 1e-4),
                       -change.a / (before.a + change.a + 0.02));
    return reading;
}

// Just behind a column's surface there may be a different world, such as daylight outside a dark
// room. Up to this many slices behind it, the fog in front is extended instead.
#define BRUME_SKIN_SLICES 2.0

vec4 brume_grid_fog(BrumeRay ray, vec2 pixel, float nearness) {
    BrumeCell cell = brume_cell_at(pixel);
    vec4 weights = brume_corner_weights(cell, pixel) + 1e-4;
    float tolerance = brume_same_surface_within(nearness);

    // How far the point stands in front of each column's plane, in units of what counts as on it.
    vec4 clearance = vec4(0.0, 0.0, 0.0, 0.0);
    vec2 slope = vec2(0.0, 0.0);
    float on_a_surface = 0.0;
    BRUME_UNROLL for (int i = 0; i < 4; ++i) {
        vec3 plane = brume_columns[brume_column_of(cell, i)].plane;
        float rise = dot(plane.yz, pixel - brume_pixel_of(cell, i));
        clearance[i] = (nearness - plane.x - rise) / (tolerance + 0.1 * abs(rise));
        if (abs(clearance[i]) <= 1.0) {
            slope = plane.yz;
            on_a_surface = 1.0;
        }
    }

    // Each column is read where it would meet the point's surface, extended as a plane.
    float end_m = brume_fog_end(ray, nearness);
    float slice = brume_slice_at(end_m);
    float slices_per_metre = end_m < brume_frame.max_distance
        ? 1.442695 * brume_frame.slices_per_octave / (end_m - brume_frame.start_distance + brume_frame.slice_knee)
        : 0.0;
    vec2 slices_per_pixel = slope * (-slices_per_metre * ray.stretch / (nearness * nearness));

    vec4 sum = vec4(0.0, 0.0, 0.0, 0.0);
    float total = 0.0;
    BRUME_UNROLL for (int k = 0; k < 4; ++k) {
        uint column = brume_column_of(cell, k);
        vec4 fog = brume_columns[column].fog;
        float weight = weights[k];
        if (abs(clearance[k]) > 1.0) {
            float surface = brume_columns[column].surface_slice;
            float wanted = slice + dot(slices_per_pixel, brume_pixel_of(cell, k) - pixel);
            wanted = clamp(wanted, 0.0, slice <= surface ? surface : brume_columns[column].end_slice);
            float behind = max(wanted - surface, 0.0);
            // In front of its plane yet farther away: the two surfaces meet in an inside corner.
            bool stay_in_front = behind < BRUME_SKIN_SLICES || clearance[k] > 0.0;
            BrumeReading reading = brume_read_column(
                column, brume_slice_shift(surface), stay_in_front ? min(wanted, surface) : wanted,
                stay_in_front ? min(wanted, surface + BRUME_SKIN_SLICES) : wanted);
            fog = reading.fog;
            float doubt = stay_in_front ? max(behind - BRUME_SKIN_SLICES, 0.0) : 0.0;
            doubt += on_a_surface * min(4.0 * reading.jump * reading.jump, 1e6);
            weight /= 1.0 + doubt * doubt;
        }
        sum += weight * fog;
        total += weight;
    }
    return sum / total;
}

// Restores the peak of a halo narrower than a cell, by scaling the sun's share of the light.
float brume_halo_gain(BrumeRay ray, vec2 pixel) {
    BrumeCell cell = brume_cell_at(pixel);
    vec4 weights = brume_corner_weights(cell, pixel);
    float blended_phase = 0.0;
    float from_suns = 0.0;
    BRUME_UNROLL for (int i = 0; i < 4; ++i) {
        uint column = brume_column_of(cell, i);
        float phase = weights[i] * brume_columns[column].sun_phase;
        blended_phase += phase;
        from_suns += phase * brume_columns[column].sun_share;
    }
    return 1.0 + from_suns / blended_phase * (brume_sun_phase(ray) / blended_phase - 1.0);
}

#endif

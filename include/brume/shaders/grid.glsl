// Reads the grid: the fog in front of any point, without lamp cores. GLSL and HLSL.
//
// A pixel blends the four columns around it. One that ends on the pixel's own surface gives the fog
// up to that surface, which is exact however the surface slopes; the others are read between
// slices, and count for less when that reading is in doubt.
#ifndef BRUME_GRID_GLSL
#define BRUME_GRID_GLSL

#include "medium.glsl"
#include "slices.glsl"

// What the four columns of a cell say about one surface.
struct BrumeCorners {
    uvec2 fog[4]; // Halves, to spare registers.
    vec4 trust;
    vec2 slope; // Of the surface's nearness, per pixel, if a column ends on it.
};

vec4 brume_blend(BrumeCorners corners, vec4 weights) {
    weights = (weights + 1e-4) * corners.trust;
    weights /= weights.x + weights.y + weights.z + weights.w;
    return brume_unpack_halves(corners.fog[0]) * weights.x +
           brume_unpack_halves(corners.fog[1]) * weights.y +
           brume_unpack_halves(corners.fog[2]) * weights.z +
           brume_unpack_halves(corners.fog[3]) * weights.w;
}

// Just behind a column's surface there may be a different world, such as daylight outside a dark
// room. Up to this many slices behind it, the fog in front is extended instead.
#define BRUME_SKIN_SLICES 1.5

BrumeCorners brume_read_corners(BrumeCell cell, BrumeRay ray, vec2 pixel, float nearness) {
    BrumeCorners corners;
    corners.slope = vec2(0.0, 0.0);
    float tolerance = brume_same_surface_within(nearness);
    // How far the point stands in front of each column's plane, in units of what counts as on it.
    vec4 clearance = vec4(0.0, 0.0, 0.0, 0.0);
    vec4 surfaces = vec4(0.0, 0.0, 0.0, 0.0);
    float wariness = 0.0;
    BRUME_UNROLL for (int i = 0; i < 4; ++i) {
        vec4 plane = brume_columns[brume_column_of(cell, i)].plane;
        float rise = dot(plane.yz, pixel - brume_pixel_of(cell, i));
        surfaces[i] = plane.w;
        clearance[i] = (nearness - plane.x - rise) / (tolerance + 0.1 * abs(rise));
        if (abs(clearance[i]) <= 1.0) {
            corners.slope = plane.yz;
            wariness = 2.0; // There is something better to fall back on than a doubtful reading.
        }
    }

    // Each column is read where it would meet the point's surface, extended as a plane.
    float end_m = brume_fog_end(ray, nearness);
    float slice = brume_slice_at(end_m);
    float slices_per_metre = end_m < brume_frame.max_distance
                                 ? 1.442695 * brume_frame.slices_per_octave /
                                       (end_m - brume_frame.start_distance + brume_frame.slice_knee)
                                 : 0.0;
    vec2 slices_per_pixel =
        corners.slope * (-slices_per_metre * ray.stretch / (nearness * nearness));
    // The grid is built half a slice beyond any pixel that reads it.
    float deepest = min(slice + 0.5, brume_frame.last_slice);

    // One at a time, each shifted in from the end: all four at once would take twice the registers.
    corners.trust = vec4(0.0, 0.0, 0.0, 0.0);
    corners.fog[1] = corners.fog[2] = corners.fog[3] = uvec2(0u, 0u);
    BRUME_LOOP for (int k = 0; k < 4; ++k) {
        float surface = surfaces.x;
        bool is_own = abs(clearance.x) <= 1.0;
        float shift = brume_slice_shift(surface);
        float wanted = slice + dot(slices_per_pixel, brume_pixel_of(cell, k) - pixel);
        wanted = is_own ? surface : min(wanted, slice <= surface ? surface : deepest);
        float past_skin = wanted - surface - BRUME_SKIN_SLICES;
        // In front of its plane yet farther away: the two surfaces meet in an inside corner.
        bool stays_in_front = past_skin < 0.0 || clearance.x > 0.0;
        float doubt = stays_in_front
                          ? max(past_skin, 0.0) + 0.7 * wariness * clamp(wanted - surface, 0.0, 1.0)
                          : 0.0;
        float index =
            max(ceil((stays_in_front ? min(wanted, surface) : wanted) - shift - 1.001), 0.0);

        uint address = brume_grid_address(brume_column_of(cell, k), uint(index));
        vec4 before = brume_unpack_halves(brume_grid[address]);
        vec4 change =
            brume_unpack_halves(brume_grid[address + brume_frame.columns_per_slice]) - before;
        float first = max(index + shift, 0.0);
        float last = min(index + shift + 1.0, brume_frame.last_slice);
        vec4 fog = before + change * clamp((wanted - first) / (last - first + 1e-6), 0.0,
                                           1.0 + BRUME_SKIN_SLICES);

        // Where the fog changes many times over within a slice, the reading may be of what lies
        // behind the point.
        float jump = max(brume_brightness(change.rgb) / (brume_brightness(before.rgb) + 1e-4),
                         -change.a / (before.a + change.a + 0.02));
        jump = is_own ? 0.0 : min(wariness * jump, 1e3);
        doubt += jump * jump;

        corners.fog[0] = corners.fog[1];
        corners.fog[1] = corners.fog[2];
        corners.fog[2] = corners.fog[3];
        corners.fog[3] = brume_pack_halves(vec4(fog.rgb, clamp(fog.a, 0.0, 1.0)));
        corners.trust = vec4(corners.trust.yzw, 1.0 / (1.0 + doubt * doubt));
        surfaces = surfaces.yzwx;
        clearance = clearance.yzwx;
    }
    return corners;
}

// Restores the peak of a halo narrower than a cell, by scaling the sun's share of the light.
float brume_halo_gain(BrumeCell cell, vec2 pixel) {
    vec4 weights = brume_corner_weights(cell, pixel);
    float blended_phase = 0.0;
    float from_suns = 0.0;
    BRUME_LOOP for (int i = 0; i < 4; ++i) {
        uint column = brume_column_of(cell, i);
        float phase = weights.x * brume_columns[column].sun_phase;
        weights = weights.yzwx;
        blended_phase += phase;
        from_suns += phase * brume_columns[column].sun_share;
    }
    return 1.0 + from_suns / blended_phase *
                     (brume_sun_phase(brume_ray_through(pixel)) / blended_phase - 1.0);
}

#endif

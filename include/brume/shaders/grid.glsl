// Reads the grid: the fog in front of any point, without lamp cores. GLSL and HLSL.
//
// A pixel blends the four columns around it. One that ends on the pixel's own surface gives the fog
// up to that surface, which is exact however the surface slopes; the others are read between
// slices, and count for less when that reading is in doubt.
#ifndef BRUME_GRID_GLSL
#define BRUME_GRID_GLSL

#include "detail.glsl"
#include "medium.glsl"
#include "slices.glsl"

// One of a cell's columns.
struct BrumeCorner {
    uint column;
    vec2 pixel;
    vec4 plane;
    vec4 fog;
};

BrumeCorner brume_corner(BrumeCell cell, int index) {
    BrumeCorner corner;
    corner.column = brume_column_of(cell, index);
    corner.pixel = brume_pixel_of(cell, index);
    corner.plane = brume_columns[corner.column].plane;
    corner.fog = brume_columns[corner.column].fog;
    return corner;
}

// How far a point stands in front of a column's plane, in units of what counts as on it.
float brume_clearance(BrumeCorner corner, vec2 pixel, float nearness) {
    float rise = dot(corner.plane.yz, pixel - corner.pixel);
    return (nearness - corner.plane.x - rise) /
           (brume_same_surface_within(nearness) + 0.1 * abs(rise));
}

// A column that ends on a point's surface knows its slope.
vec3 brume_vote(BrumeCorner corner, float clearance) {
    return abs(clearance) <= 1.0 ? vec3(corner.plane.yz, 1.0) : vec3(0.0, 0.0, 0.0);
}

// The plane through a point.
struct BrumeSurface {
    vec2 pixel;
    float nearness;
    vec2 slope;     // Of nearness, per pixel.
    float wariness; // 1 if there is something better to fall back on than a doubtful reading.
};

// `votes` is the sum of the four columns'.
BrumeSurface brume_surface(vec2 pixel, float nearness, vec3 votes) {
    BrumeSurface surface;
    surface.pixel = pixel;
    surface.nearness = nearness;
    surface.slope = votes.xy / max(votes.z, 1.0);
    surface.wariness = min(votes.z, 1.0);
    return surface;
}

// What one or more columns say of the fog in front of a surface.
struct BrumeReading {
    vec4 fog;
    float trust;
};

// Even right on a column, the other counts for a little if it is trusted more.
BrumeReading brume_mix_readings(BrumeReading one, BrumeReading other, float share) {
    share = clamp(share + 0.01 * (other.trust - one.trust), 0.0, 1.0);
    vec2 weights = vec2(one.trust * (1.0 - share), other.trust * share);
    one.trust = weights.x + weights.y;
    one.fog = one.fog * (weights.x / one.trust) + other.fog * (weights.y / one.trust);
    return one;
}

// A row of a cell leans on the other if that is trusted far more. Between the two, fog is linear.
vec4 brume_row_fog(BrumeReading row, BrumeReading other) {
    float own = min(2.0 * row.trust / other.trust, 1.0);
    return row.fog * own + other.fog * (1.0 - own);
}

// Just behind a column's surface there may be a different world, such as daylight outside a dark
// room. Up to this many slices behind it, the fog in front is extended instead.
#define BRUME_SKIN_SLICES 1.5

// Reads a column that does not end on the surface, as far along as `ray` would meet that plane.
BrumeReading brume_read_slices(BrumeCorner corner, float clearance, BrumeSurface surface,
                               BrumeRay ray) {
    float slice = brume_slice_at(brume_fog_end(ray, surface.nearness));
    float extended = surface.nearness + dot(surface.slope, corner.pixel - surface.pixel);
    float own_end = corner.plane.w;
    // The grid is built half a slice beyond any pixel that reads it.
    float wanted = min(brume_slice_at(brume_fog_end(ray, max(extended, 1e-20))),
                       slice <= own_end ? own_end : slice + 0.5);
    float past_skin = wanted - own_end - BRUME_SKIN_SLICES;
    // In front of its plane yet farther away: the two surfaces meet in an inside corner.
    bool stays_in_front = past_skin < 0.0 || clearance > 0.0;
    float doubt = stays_in_front ? max(past_skin, 0.0) +
                                       1.4 * surface.wariness * clamp(wanted - own_end, 0.0, 1.0)
                                 : 0.0;
    float shift = brume_slice_shift(own_end);
    float index = max(ceil((stays_in_front ? min(wanted, own_end) : wanted) - shift - 1.001), 0.0);

    uint address = brume_grid_address(corner.column, uint(index));
    vec4 before = brume_unpack_halves(brume_grid[address]);
    vec4 change = brume_unpack_halves(brume_grid[address + brume_frame.columns_per_slice]) - before;
    float first = max(index + shift, 0.0);
    float last = min(index + shift + 1.0, brume_frame.last_slice);
    vec4 fog = before + change * clamp((wanted - first) / (last - first + 1e-6), 0.0,
                                       1.0 + BRUME_SKIN_SLICES);

    // Where the fog changes many times over within a slice, the reading may be of what lies behind
    // the point.
    float jump = max(brume_brightness(change.rgb) / (brume_brightness(before.rgb) + 1e-4),
                     -change.a / (before.a + change.a + 0.02));
    jump = min(0.8 * surface.wariness * jump, 1e3);
    doubt += jump * jump;
    BrumeReading reading;
    reading.trust = 1.0 / (1.0 + doubt * doubt);
    reading.fog = vec4(fog.rgb, clamp(fog.a, 0.0, 1.0));
    return reading;
}

BrumeReading brume_read_column(BrumeCorner corner, float clearance, BrumeSurface surface,
                               BrumeRay ray) {
    if (!(abs(clearance) <= 1.0)) {
        return brume_read_slices(corner, clearance, surface, ray);
    }
    BrumeReading reading;
    reading.fog = corner.fog;
    reading.trust = 1.0;
    return reading;
}

struct BrumeCorners {
    BrumeSurface surface;
    BrumeReading readings[4];
};

// For a thread that works alone.
BrumeCorners brume_read_corners(BrumeCell cell, vec2 pixel, float nearness) {
    vec3 votes = vec3(0.0, 0.0, 0.0);
    BRUME_UNROLL for (int i = 0; i < 4; ++i) {
        BrumeCorner corner = brume_corner(cell, i);
        votes += brume_vote(corner, brume_clearance(corner, pixel, nearness));
    }
    BrumeCorners corners;
    corners.surface = brume_surface(pixel, nearness, votes);
    BRUME_UNROLL for (int k = 0; k < 4; ++k) {
        BrumeCorner corner = brume_corner(cell, k);
        corners.readings[k] = brume_read_column(corner, brume_clearance(corner, pixel, nearness),
                                                corners.surface, brume_ray_through(pixel));
    }
    return corners;
}

vec4 brume_blend(BrumeCorners corners, BrumeCell cell, vec2 pixel) {
    vec2 place = brume_place_in_cell(cell, pixel);
    BrumeReading upper = brume_mix_readings(corners.readings[0], corners.readings[1], place.x);
    BrumeReading lower = brume_mix_readings(corners.readings[2], corners.readings[3], place.x);
    return mix(brume_row_fog(upper, lower), brume_row_fog(lower, upper), place.y);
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

// Adds to the blended fog what is finer than a cell: a sun's halo, and each lattice whose bit is
// set.
vec4 brume_refined(vec4 fog, vec2 pixel, float nearness, uint lattices) {
    if (brume_frame.has_sharp_phase != 0u) {
        fog.rgb *= brume_halo_gain(brume_cell_at(pixel), pixel);
    }
    int mark = brume_mark_of(nearness);
    BRUME_LOOP for (uint i = 0u; (lattices >> i) != 0u; ++i) {
        if (((lattices >> i) & 1u) != 0u) {
            fog = brume_with_detail(fog, brume_frame.lattices[i], pixel, mark);
        }
    }
    return fog;
}

// The fog in front of a point, without lamp cores, for a thread that works alone.
vec4 brume_grid_fog(vec2 pixel, float nearness) {
    BrumeCell cell = brume_cell_at(pixel);
    return brume_refined(brume_blend(brume_read_corners(cell, pixel, nearness), cell, pixel), pixel,
                         nearness, (1u << brume_frame.lattice_count) - 1u);
}

#endif

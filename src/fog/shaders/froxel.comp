#version 450
// Builds the grid in one pass. A group owns a few columns: it finds how deep they must go, culls
// lamps and volumes for them, evaluates their slices side by side, and sums those front to back.

#define BRUME_GRID_ACCESS writeonly

#include "transport.glsl"

#include <brume/shaders/slices.glsl>

#include "history.glsl"

layout(local_size_x = GROUP_THREADS) in;

const uvec2 TILE_COLUMNS = uvec2(TILE_COLUMNS_X, TILE_COLUMNS_Y);
const uint COLUMNS = TILE_COLUMNS.x * TILE_COLUMNS.y;
const uint SLICES_AT_ONCE = GROUP_THREADS / COLUMNS;

shared uint farthest_nearness_bits; // Positive floats order as their bits do.
shared float surface_slices[COLUMNS];
shared uint slice_counts[COLUMNS];
shared vec4 history_gains[COLUMNS];
shared vec4 slice_fog[MAX_SLICES * COLUMNS]; // Each slice's own, then the sum up to its far side.
shared float slice_sunlight[MAX_SLICES * COLUMNS];
shared uint slice_scattering[MAX_SLICES * COLUMNS];

ivec2 pixel_of(uvec2 column) {
    return min(ivec2(column) * int(brume_frame.cell_pixels), brume_frame.last_pixel);
}

uvec2 column_in_tile(uint lane) {
    return gl_WorkGroupID.xy * TILE_COLUMNS + uvec2(lane % TILE_COLUMNS.x, lane / TILE_COLUMNS.x);
}

// This thread's part in finding the farthest surface among the pixels that read the group's columns.
float farthest_nearness(ivec2 first_pixel, ivec2 last_pixel) {
    if (brume_frame.has_depth == 0u) {
        return brume_frame.least_nearness;
    }
    ivec2 first = max(first_pixel - int(brume_frame.cell_pixels), 0);
    ivec2 last = max(min(last_pixel + int(brume_frame.cell_pixels) - 1, brume_frame.last_pixel) - 1, 0);
    ivec2 quads = (last - first + 1) / 2 + 1;
    vec2 texel_size = depth_texel_size();
    float quads_to_row = 1.0 / float(quads.x);
    int last_quad = quads.x * quads.y - 1;
    vec4 lowest = vec4(BRUME_FAR);
    vec4 highest = vec4(-BRUME_FAR);
    vec4 sum = vec4(0.0); // Keeps a NaN that min and max may drop.
    for (int batch = int(gl_LocalInvocationIndex); batch <= last_quad; batch += 4 * GROUP_THREADS) {
        [[unroll]] for (int i = 0; i < 4; ++i) {
            int quad = min(batch + i * GROUP_THREADS, last_quad);
            int row = int((float(quad) + 0.5) * quads_to_row);
            vec4 texels = depth_quad(min(first + 2 * ivec2(quad - row * quads.x, row), last), texel_size);
            lowest = min(lowest, texels);
            highest = max(highest, texels);
            sum += texels;
        }
    }
    if (int(gl_LocalInvocationIndex) > last_quad) {
        return BRUME_FAR;
    }
    // With an oblique near plane, the same texel lies farthest off in one corner.
    vec2 corner = mix(vec2(first), vec2(last + 1),
                      lessThan(brume_frame.depth_numerator.yz * sign(brume_frame.depth_denominator.y), vec2(0.0)));
    float nearness = min(nearness_of(min(min(lowest.x, lowest.y), min(lowest.z, lowest.w)), corner),
                         nearness_of(max(max(highest.x, highest.y), max(highest.z, highest.w)), corner));
    return any(isnan(sum)) ? brume_frame.least_nearness : nearness;
}

// The gentler of the slopes to either side, since the steeper may be a step to another surface.
float surface_slope(ivec2 pixel, float nearness, ivec2 axis) {
    ivec2 before = max(pixel - axis, 0);
    ivec2 after = min(pixel + axis, brume_frame.last_pixel);
    float behind = nearness - nearness_at(before);
    float ahead = nearness_at(after) - nearness;
    return after == pixel || (before != pixel && abs(behind) < abs(ahead)) ? behind : ahead;
}

vec3 surface_plane(ivec2 pixel) {
    float nearness = nearness_at(pixel);
    return vec3(nearness, surface_slope(pixel, nearness, ivec2(1, 0)), surface_slope(pixel, nearness, ivec2(0, 1)));
}

bool stores_scattering() {
    return HAS_LAMPS && HAS_VOLUMES && brume_frame.core_count > 0u && brume_frame.volume_count > 0u;
}

// Turns a column's slices into running sums. Returns the sunlight in the first `surface_count`.
float accumulate(uint lane, uint count, uint surface_count) {
    vec4 sum = NO_FOG;
    for (uint slice = 0u; slice < count; slice += 4u) {
        // Loading several before storing any hides shared memory's latency. Any past `count` hold
        // rubbish, which no one reads.
        vec4 own[4];
        [[unroll]] for (uint i = 0u; i < 4u; ++i) {
            own[i] = slice_fog[(slice + i) * COLUMNS + lane];
        }
        [[unroll]] for (uint i = 0u; i < 4u; ++i) {
            sum = followed_by(sum, own[i]);
            slice_fog[(slice + i) * COLUMNS + lane] = sum;
        }
    }
    float sunlight = 0.0;
    if (brume_frame.has_sharp_phase != 0u) {
        for (uint slice = 0u; slice < surface_count; ++slice) {
            sunlight += slice_sunlight[slice * COLUMNS + lane] * (slice > 0u ? slice_fog[(slice - 1u) * COLUMNS + lane].a : 1.0);
        }
    }
    return sunlight;
}

vec4 fog_to_boundary(uint lane, uint boundary) {
    return boundary > 0u ? slice_fog[(boundary - 1u) * COLUMNS + lane] : NO_FOG;
}

uint index_of(uvec2 column) {
    return column.y * brume_frame.column_count.x + column.x;
}

// Neighbouring threads write neighbouring boundaries of one column.
void write_boundaries() {
    uint lane = gl_LocalInvocationIndex / SLICES_AT_ONCE;
    uint count = slice_counts[lane];
    uint column = index_of(column_in_tile(lane));
    for (uint boundary = gl_LocalInvocationIndex % SLICES_AT_ONCE; count > 0u && boundary <= count; boundary += SLICES_AT_ONCE) {
        vec4 fog = fog_to_boundary(lane, boundary);
        vec4 stored = bounded(vec4(fog.rgb * history_gains[lane].rgb, fog.a), HALF_MAX);
        brume_grid[column * (brume_frame.slice_count + 1u) + boundary] = uvec2(packHalf2x16(stored.rg), packHalf2x16(stored.ba));
        if (stores_scattering() && boundary < count) {
            vec3 scattering = brume_unpack_scattering(slice_scattering[boundary * COLUMNS + lane]);
            brume_scattering[column * brume_frame.slice_count + boundary] = brume_pack_scattering(scattering * fog.a);
        }
    }
}

void main() {
    uint lane = gl_LocalInvocationIndex % COLUMNS;
    bool leads_column = gl_LocalInvocationIndex < COLUMNS;
    uvec2 column = column_in_tile(lane);
    ivec2 pixel = pixel_of(column);
    ivec2 first_pixel = pixel_of(column_in_tile(0u));
    ivec2 last_pixel = pixel_of(column_in_tile(COLUMNS - 1u));

    Tile tile = begin_tile(gl_WorkGroupID.xy);
    if (gl_LocalInvocationIndex == 0u) {
        farthest_nearness_bits = floatBitsToUint(BRUME_FAR);
    }
    barrier();

    Probe probe = make_probe(tile, vec2(pixel), BRUME_OUTSIDE_CORE, 4, pass.jitter, pass.nodes);
    vec3 plane = leads_column ? surface_plane(pixel) : vec3(1.0);
    atomicMin(farthest_nearness_bits, floatBitsToUint(farthest_nearness(first_pixel, last_pixel)));
    if (leads_column) {
        surface_slices[lane] = brume_slice_at(brume_fog_end(probe.ray, plane.x));
    }
    cull(tile, vec2(first_pixel), vec2(last_pixel));
    barrier();

    float surface_slice = surface_slices[lane];
    float shift = brume_slice_shift(surface_slice);
    // The margin allows for the longer rays of pixels farther from the centre of the picture.
    float needed = brume_slice_at(brume_fog_end(probe.ray, 0.98 * uintBitsToFloat(farthest_nearness_bits)));
    bool exists = all(lessThan(column, brume_frame.column_count));
    uint count = exists ? clamp(uint(ceil(max(needed, surface_slice) - shift)), 1u, brume_frame.slice_count) : 0u;
    for (uint slice = gl_LocalInvocationIndex / COLUMNS; slice < count; slice += SLICES_AT_ONCE) {
        vec2 bounds = clamp(vec2(slice, slice + 1u) + shift, 0.0, brume_frame.last_slice);
        vec2 span = vec2(brume_distance_at(bounds.x), brume_distance_at(bounds.y));
        Stretch stretch = integrate(probe, span, uvec2(bounds), false, 6);
        slice_fog[slice * COLUMNS + lane] = stretch.fog;
        if (brume_frame.has_sharp_phase != 0u) {
            slice_sunlight[slice * COLUMNS + lane] = stretch.sunlight;
        }
        if (stores_scattering()) {
            slice_scattering[slice * COLUMNS + lane] = brume_pack_scattering(stretch.scattering / max(span.y - span.x, 1e-20));
        }
    }
    barrier();

    if (leads_column) {
        slice_counts[lane] = count;
    }
    if (leads_column && exists) {
        uint surface_boundary = uint(ceil(surface_slice));
        float sunlight = accumulate(lane, count, surface_boundary);
        vec4 fog = bounded(fog_to_boundary(lane, surface_boundary), BRUME_FAR);
        float sun_share = clamp(sunlight / max(brume_brightness(fog.rgb), 1e-20), 0.0, 1.0);
        vec3 gain = history_gain(probe.ray, plane.x, fog.rgb);
        history_gains[lane] = vec4(gain, 1.0);
        brume_columns[index_of(column)] = BrumeColumn(
            vec4(fog.rgb * gain, fog.a), plane, surface_slice, min(float(count) + shift, brume_frame.last_slice), sun_share,
            brume_frame.has_sharp_phase != 0u ? brume_sun_phase(probe.ray) : 1.0, 0.0);
    }
    barrier();

    write_boundaries();
}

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
const uint THREADS_PER_COLUMN = GROUP_THREADS / COLUMNS;
// Slices are taken in batches, of which each thread sums a run.
const uint RUN = 4u;
const uint BATCH = RUN * THREADS_PER_COLUMN;
const uint ENTRIES = BATCH * COLUMNS;

shared uint farthest_nearness_bits; // Positive floats order as their bits do.
shared vec2 surfaces[COLUMNS];      // Slice coordinate and nearness.
// For each slice of the batch, and for all before it. Light and sunlight are halves.
shared uvec2 slice_light[ENTRIES + COLUMNS];
shared float slice_transmittance[ENTRIES + COLUMNS];
shared uint slice_scattering[HAS_LAMPS && HAS_VOLUMES ? ENTRIES : 1u];

// A stretch without its scattering.
struct Sum {
    vec4 light; // The last is the brightness of the directional lights' part.
    float transmittance;
};

const Sum EMPTY_SUM = Sum(vec4(0.0), 1.0);

Sum followed_by(Sum near, Sum far) {
    return Sum(near.light + near.transmittance * far.light, near.transmittance * far.transmittance);
}

uvec2 pack_halves(vec4 value) {
    value = min(value, HALF_MAX);
    return uvec2(packHalf2x16(value.xy), packHalf2x16(value.zw));
}

void store_sum(uint entry, Sum sum) {
    slice_light[entry] = pack_halves(sum.light);
    slice_transmittance[entry] = sum.transmittance;
}

Sum load_sum(uint entry) {
    return Sum(brume_unpack_halves(slice_light[entry]), slice_transmittance[entry]);
}

ivec2 pixel_of(uvec2 column) {
    return min(ivec2(column) * int(brume_frame.cell_pixels), brume_frame.last_pixel);
}

// This thread's part in finding the farthest surface among the pixels that read the group's columns.
float farthest_nearness(vec2 first_pixel, vec2 last_pixel) {
    if (brume_frame.has_depth == 0u) {
        return brume_frame.least_nearness;
    }
    // The corners of the first and last quads of pixels.
    vec2 first = max(first_pixel - brume_frame.cell_pixels, 0.0);
    vec2 last = max(min(last_pixel + brume_frame.cell_pixels - 1.0, vec2(brume_frame.last_pixel)) - 1.0, 0.0);
    vec2 texel_size = depth_texel_size();
    vec2 to_uv = (vec2(brume_frame.depth_offset) + 1.0) * texel_size;
    const vec2 stride = 2.0 * vec2(32.0, GROUP_THREADS / 32);
    vec2 start = first + 2.0 * vec2(gl_LocalInvocationIndex % 32u, gl_LocalInvocationIndex / 32u);
    uvec2 range = uvec2(BRUME_NONE, 0u);
    [[dont_unroll]] for (float top = start.y; top < last.y + 2.0 || top == start.y; top += 4.0 * stride.y) {
        [[dont_unroll]] for (float left = start.x; left < last.x + 2.0 || left == start.x; left += 2.0 * stride.x) {
            [[unroll]] for (int i = 0; i < 8; ++i) {
                vec2 quad = min(vec2(left, top) + stride * vec2(i & 1, i >> 1), last);
                range = range_of(range, range_of(textureGather(depth_image, quad * texel_size + to_uv)));
            }
        }
    }
    // With an oblique near plane, the same texel lies farthest off in one corner.
    vec2 ends = nearness_of(range, mix(first, last + 1.0, lessThan(brume_frame.depth_numerator.yz, vec2(0.0))));
    return min(ends.x, ends.y);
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

// What a thread knows of its column.
struct Column {
    uint lane; // Within the group.
    uint index;
    float shift;
    uint surface_boundary;
    uint slice_count; // 0 past the grid's edge.
};

void evaluate_slices(inout Probe probe, Column column, uint batch_start, uint thread) {
    uint count = min(column.slice_count - min(batch_start, column.slice_count), BATCH);
    // Lamps and volumes cluster in depth, so threads take turns. Without them, a thread does better
    // to stay in one cascade.
    const bool takes_turns = HAS_LAMPS || HAS_VOLUMES;
    uint share = (count + THREADS_PER_COLUMN - 1u) / THREADS_PER_COLUMN;
    uint end = takes_turns ? count : min(count, (thread + 1u) * share);
    [[dont_unroll]] for (uint i = takes_turns ? thread : thread * share; i < end; i += takes_turns ? THREADS_PER_COLUMN : 1u) {
        uint slice = batch_start + i;
        float near_side = float(slice) + column.shift;
        vec2 span = vec2(brume_distance_at(near_side), brume_distance_at(near_side + 1.0));
        Stretch stretch = integrate(probe, span, uvec2(slice), THICK_SLAB, 4);
        uint entry = i * COLUMNS + column.lane;
        store_sum(entry, Sum(vec4(stretch.fog.rgb, stretch.sunlight), stretch.fog.a));
        if (stores_scattering()) {
            slice_scattering[entry] = brume_pack_scattering(stretch.scattering / max(span.y - span.x, 1e-20));
        }
    }
}

void write_surface(Probe probe, Column column, Sum sum) {
    vec3 light = with_history(probe.ray, surfaces[column.lane].y, sum.light.rgb);
    brume_columns[column.index].fog = vec4(light, sum.transmittance);
    if (brume_frame.has_sharp_phase != 0u) {
        brume_columns[column.index].sun_share = clamp(sum.light.a / max(brume_brightness(sum.light.rgb), 1e-20), 0.0, 1.0);
        brume_columns[column.index].sun_phase = brume_sun_phase(probe.ray);
    }
}

// Sums the batch front to back and writes it. Each thread totals its run, and then adds the runs
// before it. Returns the sum so far.
Sum write_slices(Probe probe, Column column, uint batch_start, uint thread) {
    uint first_entry = thread * RUN * COLUMNS + column.lane;
    uint first_slice = batch_start + thread * RUN;
    Sum own[RUN];
    [[unroll]] for (uint i = 0u; i < RUN; ++i) {
        Sum slice = first_slice + i < column.slice_count ? load_sum(first_entry + i * COLUMNS) : EMPTY_SUM;
        own[i] = i == 0u ? slice : followed_by(own[max(i, 1u) - 1u], slice);
    }
    store_sum(first_entry, own[RUN - 1u]);
    barrier();

    if (first_slice >= column.slice_count) {
        return EMPTY_SUM;
    }
    Sum before = load_sum(ENTRIES + column.lane);
    [[dont_unroll]] for (uint run = 0u; run < thread; ++run) {
        before = followed_by(before, load_sum(run * RUN * COLUMNS + column.lane));
    }
    Sum sum = before;
    Sum at_surface = before;
    [[unroll]] for (uint i = 0u; i < RUN; ++i) {
        uint slice = first_slice + i;
        if (stores_scattering() && slice < column.slice_count) {
            vec3 scattering = brume_unpack_scattering(slice_scattering[first_entry + i * COLUMNS]);
            brume_scattering[brume_grid_address(column.index, slice)] = brume_pack_scattering(scattering * sum.transmittance);
        }
        sum = followed_by(before, own[i]);
        if (slice < column.slice_count) {
            brume_grid[brume_grid_address(column.index, slice + 1u)] = pack_halves(vec4(sum.light.rgb, sum.transmittance));
        }
        if (slice < column.surface_boundary) {
            at_surface = sum;
        }
    }
    if (column.surface_boundary - 1u - first_slice < RUN) {
        write_surface(probe, column, at_surface);
    }
    return sum;
}

void main() {
    uint lane = gl_LocalInvocationIndex % COLUMNS;
    uint thread = gl_LocalInvocationIndex / COLUMNS;
    uvec2 first_column = gl_WorkGroupID.xy * TILE_COLUMNS;
    uvec2 place = first_column + uvec2(lane % TILE_COLUMNS.x, lane / TILE_COLUMNS.x);
    bool exists = all(lessThan(place, brume_frame.column_count));
    uint index = place.y * brume_frame.column_count.x + place.x;
    ivec2 pixel = pixel_of(place);
    vec2 first_pixel = vec2(pixel_of(first_column));
    vec2 last_pixel = vec2(pixel_of(first_column + TILE_COLUMNS - 1u));

    Tile tile = begin_tile(gl_WorkGroupID.xy);
    if (gl_LocalInvocationIndex == 0u) {
        farthest_nearness_bits = floatBitsToUint(BRUME_FAR);
    }
    barrier();

    atomicMin(farthest_nearness_bits, floatBitsToUint(farthest_nearness(first_pixel, last_pixel)));
    Probe probe = make_probe(tile, vec2(pixel), BRUME_OUTSIDE_CORE, 4, pass.jitter, pass.nodes);
    if (thread == 0u) {
        vec3 plane = surface_plane(pixel);
        float surface_slice = max(brume_slice_at(brume_fog_end(probe.ray, plane.x)), 1e-5);
        surfaces[lane] = vec2(surface_slice, plane.x);
        store_sum(ENTRIES + lane, EMPTY_SUM);
        if (exists) {
            brume_columns[index].plane = vec4(plane, surface_slice);
            brume_grid[brume_grid_address(index, 0u)] = pack_halves(NO_FOG);
        }
    }
    cull(tile, first_pixel, last_pixel, 1u); // A shifted slice reaches into the row before.
    barrier();

    // As deep as the farthest surface would lie along the longest ray, and half a slice more.
    BrumeRay longest = brume_ray_through(0.5 * (first_pixel + last_pixel));
    longest.stretch += (0.5 * distance(first_pixel, last_pixel) + 1.5 * brume_frame.cell_pixels) * brume_frame.pixel_footprint.y;
    float deepest = brume_slice_at(brume_fog_end(longest, uintBitsToFloat(farthest_nearness_bits))) + 0.501;
    deepest = min(deepest, brume_frame.last_slice);
    float surface_slice = surfaces[lane].x;
    float shift = brume_slice_shift(surface_slice);
    Column column = Column(lane, index, shift, uint(ceil(surface_slice)),
                           exists ? min(uint(ceil(deepest - shift)), brume_frame.slice_count) : 0u);

    uint most_slices = uint(ceil(deepest)) + 1u;
    [[dont_unroll]] for (uint batch_start = 0u;; batch_start += BATCH) {
        evaluate_slices(probe, column, batch_start, thread);
        barrier();
        Sum sum = write_slices(probe, column, batch_start, thread);
        if (batch_start + BATCH >= most_slices) {
            break;
        }
        barrier();
        if (thread == THREADS_PER_COLUMN - 1u) {
            store_sum(ENTRIES + lane, sum);
        }
    }
}

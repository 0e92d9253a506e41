#version 450
// Builds the grid in one pass. A group owns a few columns: it finds how deep they must go, culls
// lamps and volumes for them, evaluates their slices side by side, and sums those front to back.
//
// The pass is so short that fetching its code is a large part of its time, so loops stay rolled.

#define BRUME_GRID_ACCESS writeonly
#define CULLING_THREADS GRID_THREADS

#include "transport.glsl"

#include <brume/shaders/slices.glsl>

layout(local_size_x = GRID_THREADS) in;

const uvec2 TILE_COLUMNS = uvec2(TILE_COLUMNS_X, TILE_COLUMNS_Y);
const uint COLUMNS = TILE_COLUMNS.x * TILE_COLUMNS.y;
const uint THREADS_PER_COLUMN = GRID_THREADS / COLUMNS;
const uint BATCH = 32u; // Slices that shared memory holds at once.
const uint ENTRIES = BATCH * COLUMNS;
const uint RUN_TOTALS = ENTRIES;                  // Then an entry for each thread,
const uint BEFORE_BATCH = ENTRIES + GRID_THREADS; // and one for each column.

shared uint farthest_nearness_bits; // Positive floats order as their bits do.
// At each column's pixel, and one to the left, right, above and below.
shared float cross_nearness[5][COLUMNS];
shared uvec2 slice_light[BEFORE_BATCH + COLUMNS]; // Halves.
shared float slice_transmittance[BEFORE_BATCH + COLUMNS];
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

void store_sum(uint entry, Sum sum) {
    slice_light[entry] = brume_pack_halves(sum.light);
    slice_transmittance[entry] = sum.transmittance;
}

Sum load_sum(uint entry) {
    return Sum(brume_unpack_halves(slice_light[entry]), slice_transmittance[entry]);
}

ivec2 pixel_of(uvec2 column) {
    return clamp(ivec2(vec2(column) * brume_frame.cell_pixels - brume_frame.grid_offset), ivec2(0),
                 brume_frame.last_pixel);
}

// This thread's part in finding the farthest surface among the pixels that read the group's
// columns.
float farthest_nearness(vec2 first_pixel, vec2 last_pixel) {
    if (brume_frame.has_depth == 0u) {
        return brume_frame.least_nearness;
    }
    // The corners of the first and last quads of pixels.
    vec2 first = max(first_pixel - brume_frame.cell_pixels, 0.0);
    vec2 last = max(
        min(last_pixel + brume_frame.cell_pixels - 1.0, vec2(brume_frame.last_pixel)) - 1.0, 0.0);
    vec2 texel_size = depth_texel_size();
    vec2 to_uv = (vec2(brume_frame.depth_offset) + 1.0) * texel_size;
    vec2 quads = ceil(0.5 * (last - first)) + 1.0;
    uvec2 range = uvec2(BRUME_NONE, 0u);
    const int at_once = 4;
    float quad = float(gl_LocalInvocationIndex);
    [[dont_unroll]] do {
        [[unroll]] for (int i = 0; i < at_once; ++i, quad += float(GRID_THREADS)) {
            float row = floor((quad + 0.5) / quads.x);
            vec2 corner = min(first + 2.0 * vec2(quad - row * quads.x, row), last);
            range =
                range_of(range, range_of(textureGather(depth_image, corner * texel_size + to_uv)));
        }
    } while (quad < quads.x * quads.y);
    // With an oblique near plane, the same texel lies farthest off in one corner.
    vec2 ends = nearness_of(
        range, mix(first, last + 1.0, lessThan(brume_frame.depth_numerator.yz, vec2(0.0))));
    return min(ends.x, ends.y);
}

ivec2 arm_of(ivec2 pixel, uint arm) {
    ivec2 offset = ivec2(int(arm == 2u) - int(arm == 1u), int(arm == 4u) - int(arm == 3u));
    return clamp(pixel + offset, ivec2(0), brume_frame.last_pixel);
}

// The gentler of the slopes to either side, since the steeper may be a step to another surface.
vec2 surface_slope(ivec2 pixel, uint lane) {
    vec2 before = cross_nearness[0][lane] - vec2(cross_nearness[1][lane], cross_nearness[3][lane]);
    vec2 after = vec2(cross_nearness[2][lane], cross_nearness[4][lane]) - cross_nearness[0][lane];
    before = mix(before, after, equal(pixel, ivec2(0)));
    after = mix(after, before, equal(pixel, brume_frame.last_pixel));
    // When they disagree in sign, as across a wire or a slit, both may be.
    return max(min(before, after), 0.0) + min(max(before, after), 0.0);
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

// A thread's part of a batch.
struct Batch {
    uint first_slice;
    uint count;
    uint thread;
    uvec2 run; // The neighbouring slices that it sums, counted from first_slice.
};

Batch batch_of(Column column, uint first_slice, uint thread) {
    uint count = min(column.slice_count - min(first_slice, column.slice_count), BATCH);
    uint share = (count + THREADS_PER_COLUMN - 1u) / THREADS_PER_COLUMN;
    return Batch(first_slice, count, thread, min(uvec2(thread, thread + 1u) * share, count));
}

void evaluate_slices(inout Probe probe, Column column, Batch batch) {
    // Lamps and volumes cluster in depth, so threads take turns. Without them, a thread does better
    // to stay in one cascade.
    const bool takes_turns = HAS_LAMPS || HAS_VOLUMES;
    uvec2 own = takes_turns ? uvec2(batch.thread, batch.count) : batch.run;
    [[dont_unroll]] for (uint i = own.x; i < own.y; i += takes_turns ? THREADS_PER_COLUMN : 1u) {
        uint slice = batch.first_slice + i;
        float near_side = float(slice) + column.shift;
        vec2 span = vec2(brume_distance_at(near_side), brume_distance_at(near_side + 1.0));
        Stretch stretch = integrate(probe, span, uvec2(slice), THICK_SLAB, 4);
        uint entry = i * COLUMNS + column.lane;
        store_sum(entry, Sum(vec4(stretch.fog.rgb, stretch.sunlight), stretch.fog.a));
        if (stores_scattering()) {
            slice_scattering[entry] =
                brume_pack_scattering(stretch.scattering / max(span.y - span.x, 1e-20));
        }
    }
}

void write_surface(Probe probe, Column column, Sum sum) {
    brume_columns[column.index].fog = vec4(min(sum.light.rgb, HALF_MAX), sum.transmittance);
    if (brume_frame.has_sharp_phase != 0u) {
        brume_columns[column.index].sun_share =
            clamp(sum.light.a / max(brume_brightness(sum.light.rgb), 1e-20), 0.0, 1.0);
        brume_columns[column.index].sun_phase = brume_sun_phase(probe.ray);
    }
}

// Sums the batch front to back and writes it. Each thread totals its run, and then adds the runs
// before it. Returns the sum so far.
Sum write_slices(Probe probe, Column column, Batch batch) {
    Sum sum = EMPTY_SUM;
    [[dont_unroll]] for (uint i = batch.run.x; i < batch.run.y; ++i) {
        sum = followed_by(sum, load_sum(i * COLUMNS + column.lane));
    }
    store_sum(RUN_TOTALS + gl_LocalInvocationIndex, sum);
    barrier();

    sum = load_sum(BEFORE_BATCH + column.lane);
    [[dont_unroll]] for (uint run = 0u; run < batch.thread; ++run) {
        sum = followed_by(sum, load_sum(RUN_TOTALS + run * COLUMNS + column.lane));
    }
    Sum at_surface = sum;
    [[dont_unroll]] for (uint i = batch.run.x; i < batch.run.y; ++i) {
        uint entry = i * COLUMNS + column.lane;
        uint slice = batch.first_slice + i;
        if (stores_scattering()) {
            vec3 scattering = brume_unpack_scattering(slice_scattering[entry]);
            brume_scattering[brume_grid_address(column.index, slice)] =
                brume_pack_scattering(scattering * sum.transmittance);
        }
        sum = followed_by(sum, load_sum(entry));
        brume_grid[brume_grid_address(column.index, slice + 1u)] =
            brume_pack_halves(vec4(sum.light.rgb, sum.transmittance));
        if (slice < column.surface_boundary) {
            at_surface = sum;
        }
    }
    if (column.surface_boundary - 1u - batch.first_slice - batch.run.x <
        batch.run.y - batch.run.x) {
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
    if (thread == 0u) {
        farthest_nearness_bits = floatBitsToUint(BRUME_FAR);
        store_sum(BEFORE_BATCH + lane, EMPTY_SUM);
    }
    ivec2 arm = arm_of(pixel, thread);
    float arm_texel = depth_texel(arm);
    float farthest = farthest_nearness(first_pixel, last_pixel);
    if (thread < 5u) {
        cross_nearness[thread][lane] = nearness_of(arm_texel, vec2(arm));
    }
    barrier();

    atomicMin(farthest_nearness_bits, floatBitsToUint(farthest));
    Probe probe = make_probe(tile, vec2(pixel), BRUME_OUTSIDE_CORE, GRID_SUN_TAPS, 0.5, pass.nodes);
    float surface_slice =
        max(brume_slice_at(brume_fog_end(probe.ray, cross_nearness[0][lane])), 1e-5);
    if (thread == 0u && exists) {
        brume_columns[index].plane =
            vec4(cross_nearness[0][lane], surface_slope(pixel, lane), surface_slice);
        brume_grid[brume_grid_address(index, 0u)] = brume_pack_halves(NO_FOG);
    }
    cull(tile, first_pixel, last_pixel, 1u); // A shifted slice reaches into the row before.
    barrier();

    // As deep as the farthest surface would lie along the longest ray, and half a slice more.
    BrumeRay longest = brume_ray_through(0.5 * (first_pixel + last_pixel));
    longest.stretch += length((0.5 * vec2(TILE_COLUMNS) + 0.5) * brume_frame.cell_pixels) *
                       brume_frame.pixel_footprint.y;
    float deepest =
        brume_slice_at(brume_fog_end(longest, uintBitsToFloat(farthest_nearness_bits))) + 0.501;
    deepest = min(deepest, brume_frame.last_slice);
    float shift = brume_slice_shift(surface_slice);
    Column column = Column(lane, index, shift, uint(ceil(surface_slice)),
                           exists ? min(uint(ceil(deepest - shift)), brume_frame.slice_count) : 0u);

    uint most_slices = uint(ceil(deepest)) + 1u;
    [[dont_unroll]] for (uint first_slice = 0u;; first_slice += BATCH) {
        Batch batch = batch_of(column, first_slice, thread);
        evaluate_slices(probe, column, batch);
        barrier();
        Sum sum = write_slices(probe, column, batch);
        if (first_slice + BATCH >= most_slices) {
            break;
        }
        barrier();
        if (thread == THREADS_PER_COLUMN - 1u) {
            store_sum(BEFORE_BATCH + lane, sum);
        }
    }
}

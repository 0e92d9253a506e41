#version 450
// Builds the grid in one pass. A group owns a few columns: it finds how deep they must go, culls
// lamps and volumes for them, evaluates their slices side by side, and sums those front to back.
//
// The pass is so short that fetching its code is a large part of its time, so loops stay rolled.

#define CULLING_THREADS GRID_THREADS
#define SHARED_RAYS (TILE_COLUMNS_X * TILE_COLUMNS_Y)

#include "kernel.glsl"

layout(push_constant) uniform Constants {
    GridPass pass;
};

#include "transport.glsl"
#include "tile_surfaces.glsl"

#include <brume/shaders/slices.glsl>

layout(local_size_x = GRID_THREADS) in;

const uint THREADS_PER_COLUMN = GRID_THREADS / COLUMNS;
const uint BATCH = 32u; // Slices that shared memory holds at once.
const uint ENTRIES = BATCH * COLUMNS;
const uint BEFORE_BATCH = ENTRIES; // Then an entry for each column.

shared uint farthest_nearness_bits;               // Positive floats order as their bits do.
shared uvec2 slice_light[BEFORE_BATCH + COLUMNS]; // Halves.
shared float slice_transmittance[BEFORE_BATCH + COLUMNS];
shared uint slice_scattering[ENTRIES];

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

bool stores_scattering() {
    return HAS_LAMPS && HAS_VOLUMES && brume_frame.core_count > 0u && brume_frame.volume_count > 0u;
}

// What a thread knows of its column.
struct Column {
    uint lane; // Within the group.
    uint index;
    bool exists; // It is not past the grid's edge.
    float shift;
    uint surface_boundary;
};

// How many of a column's slices from `first_slice` reach `deepest`, up to a batch.
uint count_to(float deepest, Column column, uint first_slice) {
    int count = min(int(ceil(deepest - column.shift)), int(brume_frame.slice_count));
    return column.exists ? uint(clamp(count - int(first_slice), 0, int(BATCH))) : 0u;
}

void evaluate_slice(inout Probe probe, Column column, uint slice) {
    float near_side = float(slice) + column.shift;
    vec2 span = vec2(brume_distance_at(near_side), brume_distance_at(near_side + 1.0));
    Stretch stretch = integrate(probe, span, rows_of_slices(uvec2(slice)), THICK_SLAB, 4);
    uint entry = slice % BATCH * COLUMNS + column.lane;
    store_sum(entry, Sum(vec4(stretch.fog.rgb, stretch.sunlight), stretch.fog.a));
    if (stores_scattering()) {
        slice_scattering[entry] = brume_pack_rgb(stretch.scattering / max(span.y - span.x, 1e-20));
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

// Sums a batch front to back and writes it. Each thread sums a run of slices in place, and then
// adds the runs before it. Returns the sum so far.
Sum write_slices(Probe probe, Column column, uint first_slice, uint count, uint thread) {
    uint share = (count + THREADS_PER_COLUMN - 1u) / THREADS_PER_COLUMN;
    uvec2 run = min(uvec2(thread, thread + 1u) * share, count);
    Sum sum = EMPTY_SUM;
    [[dont_unroll]] for (uint i = run.x; i < run.y; ++i) {
        sum = followed_by(sum, load_sum(i * COLUMNS + column.lane));
        store_sum(i * COLUMNS + column.lane, sum);
    }
    barrier();

    Sum before = load_sum(BEFORE_BATCH + column.lane);
    [[dont_unroll]] for (uint i = share - 1u; i < run.x; i += share) {
        before = followed_by(before, load_sum(i * COLUMNS + column.lane));
    }
    sum = before;
    [[dont_unroll]] for (uint i = run.x; i < run.y; ++i) {
        uint entry = i * COLUMNS + column.lane;
        uint slice = first_slice + i;
        if (stores_scattering()) {
            vec3 scattering = brume_unpack_rgb(slice_scattering[entry]);
            brume_scattering[brume_grid_address(column.index, slice)] =
                brume_pack_rgb(scattering * sum.transmittance);
        }
        sum = followed_by(before, load_sum(entry));
        brume_grid[brume_grid_address(column.index, slice + 1u)] =
            brume_pack_halves(vec4(sum.light.rgb, sum.transmittance));
    }
    uint last = column.surface_boundary - 1u - first_slice;
    if (last - run.x < run.y - run.x) {
        write_surface(probe, column, followed_by(before, load_sum(last * COLUMNS + column.lane)));
    }
    return sum;
}

void main() {
    uint lane = gl_LocalInvocationIndex % COLUMNS;
    uint thread = gl_LocalInvocationIndex / COLUMNS;
    uvec2 place =
        gl_WorkGroupID.xy * TILE_COLUMNS + uvec2(lane % TILE_COLUMNS.x, lane / TILE_COLUMNS.x);
    ivec2 pixel = pixel_of(place);
    ivec2 arm = arm_of(pixel, thread);
    float arm_texel = depth_texel(arm);
    bool has_depth = brume_frame.has_depth != 0u;
    Tile tile = begin_tile(gl_WorkGroupID.xy);
    if (gl_LocalInvocationIndex == 0u) {
        farthest_nearness_bits =
            floatBitsToUint(has_depth ? BRUME_FAR : brume_frame.least_nearness);
    }
    if (thread == 0u) {
        store_sum(BEFORE_BATCH + lane, EMPTY_SUM);
    }
    barrier();

    Probe probe =
        make_probe(tile, vec2(pixel), BRUME_OUTSIDE_CORE,
                   SunRule(GRID_SUN_TAPS, 0.5, pass.finds_shadow_edges != 0u), BRUME_GAUSS_NODES);
    if (has_depth && gl_LocalInvocationIndex < DEPTH_THREADS) {
        atomicMin(farthest_nearness_bits,
                  floatBitsToUint(farthest_nearness(tile_pixels().xy, tile_pixels().zw)));
    }
    if (thread < min(pass.cascade_count, SHARED_CASCADES)) {
        share_cascade(thread, probe.ray);
    }
    // A shifted slice starts in the one before.
    cull(tile, tile_pixels().xy, tile_pixels().zw, 1.0);
    if (thread < 5u) {
        cross_nearness[thread][lane] = nearness_of(arm_texel, vec2(arm));
    }
    barrier();

    float surface_slice =
        max(brume_slice_at(brume_fog_end(probe.ray, cross_nearness[0][lane])), 1e-5);
    Column column = Column(lane, place.y * brume_frame.column_count.x + place.x,
                           all(lessThan(place, brume_frame.column_count)),
                           brume_slice_shift(surface_slice), uint(ceil(surface_slice)));
    if (thread == 0u && column.exists) {
        brume_columns[column.index].plane =
            vec4(cross_nearness[0][lane], surface_slope(pixel, lane), surface_slice);
        brume_grid[brume_grid_address(column.index, 0u)] = brume_pack_halves(NO_FOG);
    }

    float deepest = deepest_slice(farthest_nearness_bits);
    // Far slices hold the most, and are best taken while there is still code to wait for. With
    // long lists that order is a tenth slower.
    const uint LONG_LIST_WORDS = 16u;
    bool far_first = pass.medium.lamp_mask_words + pass.medium.volume_mask_words < LONG_LIST_WORDS;
    uint last_slice = uint(ceil(deepest)); // Of any column, however it is shifted.
    // WGSL allows barriers only where it can tell that all threads meet them, so the count of
    // batches cannot come from shared memory.
    [[dont_unroll]] for (uint first_slice = 0u;; first_slice += BATCH) {
        uint count = count_to(deepest, column, first_slice);
        // Lamps and volumes cluster in depth, so threads take turns.
        uint last_turn =
            min(last_slice - min(first_slice, last_slice), BATCH - 1u) / THREADS_PER_COLUMN;
        [[dont_unroll]] for (uint i = thread + (far_first ? last_turn * THREADS_PER_COLUMN : 0u);
                             i < BATCH; i += far_first ? -THREADS_PER_COLUMN : THREADS_PER_COLUMN) {
            if (i < count) {
                evaluate_slice(probe, column, first_slice + i);
            }
        }
        barrier();
        Sum sum = write_slices(probe, column, first_slice, count, thread);
        if (first_slice + BATCH >= brume_frame.slice_count) {
            break;
        }
        barrier();
        if (thread == THREADS_PER_COLUMN - 1u) {
            store_sum(BEFORE_BATCH + lane, sum);
        }
    }
}

// How a group shares out its rays. Each is a column, whose slices its threads take in turns, a
// batch at a time, and leave in shared memory.
#ifndef BRUME_COLUMNS_GLSL
#define BRUME_COLUMNS_GLSL

#include "../medium/transport.glsl"

#include <brume/shaders/slices.glsl>

const uvec2 TILE_COLUMNS = uvec2(TILE_COLUMNS_X, TILE_COLUMNS_Y);
const uint COLUMNS = TILE_COLUMNS.x * TILE_COLUMNS.y;
const uint THREADS_PER_COLUMN = GRID_THREADS / COLUMNS;
const uint BATCH = 32u; // Slices that shared memory holds at once.
const uint ENTRIES = BATCH * COLUMNS;
const uint BEFORE_BATCH = ENTRIES; // Then an entry for each column.

#if GRID_THREADS < 5 * TILE_COLUMNS_X * TILE_COLUMNS_Y
#error "A column needs five threads, to read the depth at its pixel and at four beside it."
#endif
#if 32 % (GRID_THREADS / (TILE_COLUMNS_X * TILE_COLUMNS_Y)) != 0
#error "A batch must be a whole number of turns."
#endif
#if TILE_COLUMNS_X != 4 || TILE_COLUMNS_Y != 4
#error "A tile must be the size of a lattice's block, which is BRUME_BLOCK_NODES."
#endif

shared uvec2 slice_light[BEFORE_BATCH + COLUMNS]; // Halves.
shared float slice_transmittance[BEFORE_BATCH + COLUMNS];
shared uint slice_scattering[ENTRIES];

// This thread's column within the group, and its place among that column's threads.
uint own_lane() {
    return gl_LocalInvocationIndex % COLUMNS;
}

uint own_rank() {
    return gl_LocalInvocationIndex / COLUMNS;
}

uvec2 offset_of_lane(uint lane) {
    return uvec2(lane % TILE_COLUMNS.x, lane / TILE_COLUMNS.x);
}

// A stretch without its scattering.
struct Sum {
    vec4 light; // The last is the brightness of the directional lights' part.
    float transmittance;
};

const Sum EMPTY_SUM = Sum(vec4(0.0), 1.0);

Sum followed_by(Sum near, Sum far) {
    return Sum(near.light + vec4(brume_tinted(near.transmittance), near.transmittance) * far.light,
               near.transmittance * far.transmittance);
}

uint entry_of(uint slice_in_batch) {
    return slice_in_batch * COLUMNS + own_lane();
}

void store_sum(uint entry, Sum sum) {
    slice_light[entry] = brume_pack_halves(sum.light);
    slice_transmittance[entry] = sum.transmittance;
}

Sum load_sum(uint entry) {
    return Sum(brume_unpack_halves(slice_light[entry]), slice_transmittance[entry]);
}

bool builds_grid() {
    return pass.job == TRACE_TILES;
}

bool stores_scattering() {
    return HAS_LAMPS && HAS_VOLUMES && builds_grid() && brume_frame.core_count > 0u &&
           brume_frame.volume_count > 0u;
}

struct Rays {
    ivec2 pixel; // This thread's.
    vec4 bounds; // The group's first and last pixel.
    uvec2 tile;  // Whose lists of lamps and volumes hold all that they can meet.
};

// What the threads of a column share, so that it takes no registers while they trace it.
struct Column {
    BrumeRay ray;
    vec2 pixel;
    float surface_slice; // Counting parts of slices. Its boundaries are shifted to meet this.
    uint slice_count;
};

shared Column columns[COLUMNS];

// A barrier must come between begin_tile and this, and another after it.
void start_columns(Rays rays) {
    if (own_rank() < min(pass.cascade_count, SHARED_CASCADES)) {
        share_cascade(own_rank(), brume_ray_through(vec2(rays.pixel)));
    }
    if (own_rank() == 0u) {
        store_sum(BEFORE_BATCH + own_lane(), EMPTY_SUM);
    }
    // A shifted slice starts in the one before.
    cull(rays.bounds.xy, rays.bounds.zw, 1.0);
}

// How many of this column's slices are in the batch that starts at `first_slice`.
uint count_in_batch(uint first_slice) {
    uint slice_count = columns[own_lane()].slice_count;
    return min(slice_count - min(first_slice, slice_count), BATCH);
}

// The slice that this thread is working on sums its slabs in its entry.
uint own_entry;

float start_slab(vec3 glow, float transmittance) {
    Sum sum = load_sum(own_entry);
    store_sum(own_entry, followed_by(sum, Sum(vec4(glow, 0.0), transmittance)));
    return sum.transmittance;
}

void light_slab(vec3 light, float sunlight, vec3 scattering) {
    slice_light[own_entry] =
        brume_pack_halves(brume_unpack_halves(slice_light[own_entry]) + vec4(light, sunlight));
    if (stores_scattering()) {
        slice_scattering[own_entry] =
            brume_pack_rgb(brume_unpack_rgb(slice_scattering[own_entry]) + scattering);
    }
}

// In the grid's unshifted slices.
vec2 ends_of_slice(uint slice) {
    return (float(slice) + brume_slice_shift(columns[own_lane()].surface_slice) + vec2(0.0, 1.0)) /
           pass.slice_parts;
}

vec2 span_of_slice(uint slice) {
    vec2 ends = ends_of_slice(slice);
    return vec2(brume_distance_at(ends.x), brume_distance_at(ends.y));
}

// Culling marks a slice further than anything reaches, so a slice's near end needs no row.
uvec2 rows_of_slice(uint slice) {
    vec2 ends = ends_of_slice(slice);
    return rows_of_slices(
        uvec2(clamp(vec2(min(ends.x + 1.0, ends.y), ends.y), 0.0, brume_frame.last_slice)));
}

void evaluate_batch(uint first_slice) {
    // Far slices hold the most, and are best taken while there is still code to wait for. With
    // long lists that order is a tenth slower.
    const uint LONG_LIST_WORDS = 16u;
    const uint TURNS = BATCH / THREADS_PER_COLUMN;
    bool far_first = pass.medium.lamp_mask_words + pass.medium.volume_mask_words < LONG_LIST_WORDS;
    // Lamps and volumes cluster in depth, so threads take turns.
    [[dont_unroll]] for (uint turn = 0u; turn < TURNS; ++turn) {
        uint i = (far_first ? TURNS - 1u - turn : turn) * THREADS_PER_COLUMN + own_rank();
        if (i < count_in_batch(first_slice)) {
            own_entry = entry_of(i);
            store_sum(own_entry, EMPTY_SUM);
            if (stores_scattering()) {
                slice_scattering[own_entry] = 0u;
            }
            Probe probe = Probe(
                columns[own_lane()].ray, columns[own_lane()].pixel, BRUME_OUTSIDE_CORE,
                SunRule(GRID_SUN_TAPS, 0.5, pass.finds_shadow_edges != 0u), BRUME_GAUSS_NODES);
            integrate(probe, span_of_slice(first_slice + i), rows_of_slice(first_slice + i),
                      THICK_SLAB, MOST_CUTS);
        }
    }
}

// This thread's part of a batch of `count` slices: the first, and the one past the last.
uvec2 own_run(uint count) {
    return min(uvec2(own_rank(), own_rank() + 1u) *
                   ((count + THREADS_PER_COLUMN - 1u) / THREADS_PER_COLUMN),
               count);
}

// Sums each thread's run front to back, in place. Returns the sum of all that lies before it.
Sum sum_runs(uint count) {
    uvec2 run = own_run(count);
    Sum sum = EMPTY_SUM;
    [[dont_unroll]] for (uint i = run.x; i < run.y; ++i) {
        sum = followed_by(sum, load_sum(entry_of(i)));
        store_sum(entry_of(i), sum);
    }
    barrier();
    uint run_length = max((count + THREADS_PER_COLUMN - 1u) / THREADS_PER_COLUMN, 1u);
    sum = load_sum(BEFORE_BATCH + own_lane());
    [[dont_unroll]] for (uint start = 0u; start < run.x; start += run_length) {
        sum = followed_by(sum, load_sum(entry_of(min(start + run_length, run.x) - 1u)));
    }
    return sum;
}

Sum sum_through_run(uint count, Sum before) {
    uvec2 run = own_run(count);
    return run.x < run.y ? followed_by(before, load_sum(entry_of(run.y - 1u))) : before;
}

#endif

#version 450
// Builds the grid in one pass. A group owns a few columns: it finds how deep they must go, culls
// lamps and volumes for them, evaluates their slices side by side, and sums those front to back.
//
// The pass is so short that fetching its code is a large part of its time, so loops stay rolled.

#define BRUME_GRID_ACCESS writeonly
#define CULLING_THREADS GRID_THREADS
#define SHARED_RAYS (TILE_COLUMNS_X * TILE_COLUMNS_Y)

#include "transport.glsl"

#include <brume/shaders/slices.glsl>

layout(local_size_x = GRID_THREADS) in;

const uvec2 TILE_COLUMNS = uvec2(TILE_COLUMNS_X, TILE_COLUMNS_Y);
const uint COLUMNS = TILE_COLUMNS.x * TILE_COLUMNS.y;
const uint THREADS_PER_COLUMN = GRID_THREADS / COLUMNS;
// The others cull lamps and volumes while these wait for depth.
const uint DEPTH_THREADS = HAS_LAMPS || HAS_VOLUMES ? GRID_THREADS - 32u : GRID_THREADS;
// All groups start by waiting for depth, and would then all wait for the slices' code. So the first
// few skip depth and take every slice, which fetches that code meanwhile.
const uint SCOUT_GROUPS = 192u;
const uint BATCH = 32u; // Slices that shared memory holds at once.
const uint ENTRIES = BATCH * COLUMNS;
const uint BEFORE_BATCH = ENTRIES; // Then an entry for each column.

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
    // The corners of the first and last quads of pixels.
    vec2 first = max(first_pixel - brume_frame.cell_pixels, 0.0);
    vec2 last = max(
        min(last_pixel + brume_frame.cell_pixels - 1.0, vec2(brume_frame.last_pixel)) - 1.0, 0.0);
    vec2 texel_size = depth_texel_size();
    vec2 to_uv = (vec2(brume_frame.depth_offset) + 1.0) * texel_size;
    // Threads take the quads in turn, row after row.
    float width = 2.0 * ceil(0.5 * (last.x - first.x)) + 2.0;
    vec2 along = 2.0 * vec2(gl_LocalInvocationIndex, DEPTH_THREADS);
    vec2 rows = floor((along + 1.0) / width);
    along -= rows * width;
    vec2 corner = first + vec2(along.x, 2.0 * rows.x);
    uvec2 range = uvec2(BRUME_NONE, 0u);
    const int at_once = 5;
    [[dont_unroll]] do {
        [[unroll]] for (int i = 0; i < at_once; ++i) {
            vec4 texels = textureGather(depth_image, min(corner, last) * texel_size + to_uv);
            range = range_of(range, range_of(texels));
            corner += vec2(along.y, 2.0 * rows.y);
            corner += corner.x >= first.x + width ? vec2(-width, 2.0) : vec2(0.0);
        }
    } while (corner.y < last.y + 2.0);
    // With an oblique near plane, the same texel lies farthest off in one corner.
    vec2 ends = nearness_of(
        range, mix(first, last + 1.0, lessThan(brume_frame.depth_numerator.yz, vec2(0.0))));
    return min(ends.x, ends.y);
}

// An arm that would leave the viewport reaches two pixels the other way.
ivec2 arm_of(ivec2 pixel, uint arm) {
    ivec2 offset = ivec2(int(arm == 2u) - int(arm == 1u), int(arm == 4u) - int(arm == 3u));
    bvec2 leaves = greaterThan(uvec2(pixel + offset), uvec2(brume_frame.last_pixel));
    return clamp(pixel + offset * mix(ivec2(1), ivec2(-2), leaves), ivec2(0),
                 brume_frame.last_pixel);
}

// The gentler of the slopes to either side, since the steeper may be a step to another surface.
vec2 surface_slope(ivec2 pixel, uint lane) {
    vec2 back = vec2(cross_nearness[1][lane], cross_nearness[3][lane]);
    vec2 ahead = vec2(cross_nearness[2][lane], cross_nearness[4][lane]);
    vec2 before = mix(cross_nearness[0][lane] - back, back - ahead, equal(pixel, ivec2(0)));
    vec2 after =
        mix(ahead - cross_nearness[0][lane], back - ahead, equal(pixel, brume_frame.last_pixel));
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

// The pixels of a group's first and last columns.
vec4 tile_pixels() {
    uvec2 first_column = gl_WorkGroupID.xy * TILE_COLUMNS;
    return vec4(pixel_of(first_column), pixel_of(first_column + TILE_COLUMNS - 1u));
}

// As deep as a surface would lie along the group's longest ray, and half a slice more.
float deepest_slice(uint nearness_bits) {
    BrumeRay longest = brume_ray_through(0.5 * (tile_pixels().xy + tile_pixels().zw));
    longest.stretch += length((0.5 * vec2(TILE_COLUMNS) + 0.5) * brume_frame.cell_pixels) *
                       brume_frame.pixel_footprint.y;
    return min(brume_slice_at(brume_fog_end(longest, uintBitsToFloat(nearness_bits))) + 0.501,
               brume_frame.last_slice);
}

void main() {
    uint lane = gl_LocalInvocationIndex % COLUMNS;
    uint thread = gl_LocalInvocationIndex / COLUMNS;
    uvec2 place =
        gl_WorkGroupID.xy * TILE_COLUMNS + uvec2(lane % TILE_COLUMNS.x, lane / TILE_COLUMNS.x);
    ivec2 pixel = pixel_of(place);
    ivec2 arm = arm_of(pixel, thread);
    float arm_texel = depth_texel(arm);
    bool is_scout = brume_frame.has_depth == 0u ||
                    gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x < SCOUT_GROUPS;
    Tile tile = begin_tile(gl_WorkGroupID.xy);
    if (thread == 0u) {
        farthest_nearness_bits = floatBitsToUint(is_scout ? brume_frame.least_nearness : BRUME_FAR);
        store_sum(BEFORE_BATCH + lane, EMPTY_SUM);
    }
    barrier();

    Probe probe =
        make_probe(tile, vec2(pixel), BRUME_OUTSIDE_CORE,
                   SunRule(GRID_SUN_TAPS, 0.5, pass.finds_shadow_edges != 0u), pass.nodes);
    if (!is_scout && gl_LocalInvocationIndex < DEPTH_THREADS) {
        atomicMin(farthest_nearness_bits,
                  floatBitsToUint(farthest_nearness(tile_pixels().xy, tile_pixels().zw)));
    }
    if (thread < min(pass.cascade_count, SHARED_CASCADES)) {
        share_cascade(thread, probe.ray);
    }
    cull(tile, tile_pixels().xy, tile_pixels().zw,
         1.0); // A shifted slice starts in the one before.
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
    // lists of thousands that order is a tenth slower.
    bool far_first = pass.lamp_mask_words + pass.volume_mask_words < 16u;
    uint last_slice = uint(ceil(deepest)); // Of any column, however it is shifted.
    [[dont_unroll]] for (uint first_slice = 0u;; first_slice += BATCH) {
        uint count = count_to(deepest, column, first_slice);
        // Lamps and volumes cluster in depth, so threads take turns.
        uint last_turn = min(last_slice - first_slice, BATCH - 1u) / THREADS_PER_COLUMN;
        [[dont_unroll]] for (uint i = thread + (far_first ? last_turn * THREADS_PER_COLUMN : 0u);
                             i < BATCH; i += far_first ? -THREADS_PER_COLUMN : THREADS_PER_COLUMN) {
            if (i < count) {
                evaluate_slice(probe, column, first_slice + i);
            }
        }
        barrier();
        Sum sum = write_slices(probe, column, first_slice, count, thread);
        if (first_slice + BATCH > last_slice) {
            break;
        }
        barrier();
        if (thread == THREADS_PER_COLUMN - 1u) {
            store_sum(BEFORE_BATCH + lane, sum);
        }
    }
}

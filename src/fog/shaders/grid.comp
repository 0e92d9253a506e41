#version 450
// Traces a few rays side by side, each in slices. That builds a tile of the grid, or a block of one
// of the lattices between its columns. docs/kernels.md has the whole picture.
//
// The passes are so short that fetching their code is much of their time. So one kernel does both
// jobs, and its loops stay rolled.

#define BRUME_INDEXES_FRAME
#define CUTS_UNEVEN_FOG true
#define CULLING_THREADS GRID_THREADS
#define SHARED_RAYS (TILE_COLUMNS_X * TILE_COLUMNS_Y)

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    GridPass pass;
};

uint brume_frame_index() {
    return HIDES_FRAME ? pass.job >> 31 : 0u;
}

layout(local_size_x = GRID_THREADS) in;

#include "grid/blocks.glsl"
#include "grid/tiles.glsl"

void main() {
    Errand errand;
    Rays rays;
    if (builds_grid()) {
        rays = rays_of_tile();
    } else {
        errand = find_errand();
        if (errand.weight == 0.0) {
            return;
        }
        rays = rays_of_block(errand);
    }
    ivec2 arm = arm_of(rays.pixel, own_rank());
    float arm_texel = depth_texel(arm);
    begin_tile(rays.tile);
    if (builds_grid()) {
        start_tile();
    }
    barrier();

    if (builds_grid()) {
        find_farthest_surface();
    }
    start_columns(rays);
    if (own_rank() < ARMS) {
        cross_nearness[own_rank()][own_lane()] = nearness_of(arm_texel, vec2(arm));
    }
    barrier();

    if (own_rank() == 0u) {
        Column column = Column(brume_ray_through(vec2(rays.pixel)), vec2(rays.pixel), 0.0, 0u);
        column.surface_slice =
            max(brume_slice_at(brume_fog_end(column.ray, cross_nearness[0][own_lane()])), 1e-5) *
            pass.slice_parts;
        column.slice_count = builds_grid() ? start_column(rays.pixel, column.surface_slice)
                                           : start_node(errand, column.surface_slice);
        columns[own_lane()] = column;
    }
    // WGSL allows barriers only where it can tell that all threads meet them, so the number of
    // batches cannot come from the depth.
    [[dont_unroll]] for (uint first_slice = 0u;
                         float(first_slice) < float(brume_frame.slice_count) * pass.slice_parts;
                         first_slice += BATCH) {
        barrier();
        evaluate_batch(first_slice);
        barrier();
        uint count = count_in_batch(first_slice);
        Sum sum = sum_runs(count);
        if (builds_grid()) {
            write_run(first_slice, count, sum);
        }
        sum = sum_through_run(count, sum);
        barrier();
        if (own_rank() == THREADS_PER_COLUMN - 1u) {
            store_sum(BEFORE_BATCH + own_lane(), sum);
        }
    }
    if (!builds_grid() && own_rank() == THREADS_PER_COLUMN - 1u) {
        write_node(load_sum(BEFORE_BATCH + own_lane()));
    }
}

// What is particular to building a tile of the grid: how deep its columns must go, and keeping the
// sum at each of their slices.
#ifndef BRUME_TILES_GLSL
#define BRUME_TILES_GLSL

#include "columns.glsl"
#include "queue.glsl"
#include "tile_surfaces.glsl"

shared uint farthest_nearness_bits; // Positive floats order as their bits do.

uvec2 own_place() {
    return gl_WorkGroupID.xy * TILE_COLUMNS + offset_of_lane(own_lane());
}

uint own_column() {
    return own_place().y * brume_frame.column_count.x + own_place().x;
}

void write_surface(BrumeRay ray, Sum sum) {
    brume_columns[own_column()].fog = vec4(min(sum.light.rgb, HALF_MAX), sum.transmittance);
    if (brume_frame.has_sharp_phase != 0u) {
        brume_columns[own_column()].sun_share =
            clamp(sum.light.a / max(brume_brightness(sum.light.rgb), 1e-20), 0.0, 1.0);
        brume_columns[own_column()].sun_phase = brume_sun_phase(ray);
    }
}

Rays rays_of_tile() {
    ray_spacing = brume_frame.cell_pixels;
    return Rays(pixel_of(own_place()), tile_pixels(), gl_WorkGroupID.xy);
}

// The lattices are cleared here, while the group would only wait for depth.
void start_tile() {
    if (gl_LocalInvocationIndex == 0u) {
        farthest_nearness_bits =
            floatBitsToUint(pass.stops_at_surfaces != 0u ? BRUME_FAR : brume_frame.least_nearness);
    }
    uint thread = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * GRID_THREADS +
                  gl_LocalInvocationIndex;
    empty_queue(thread);
    [[dont_unroll]] for (uint node = thread; node < pass.spatial_node_count;
                         node += gl_NumWorkGroups.x * gl_NumWorkGroups.y * GRID_THREADS) {
        brume_details[node] = uvec2(0u);
    }
}

// A barrier must come before it and after it.
void find_farthest_surface() {
    if (pass.stops_at_surfaces != 0u && gl_LocalInvocationIndex < DEPTH_THREADS) {
        atomicMin(farthest_nearness_bits,
                  floatBitsToUint(farthest_nearness(tile_pixels().xy, tile_pixels().zw)));
    }
}

// Returns how many slices the column needs: those that any pixel around it may read.
uint start_column(ivec2 pixel, float surface_slice) {
    if (any(greaterThanEqual(own_place(), brume_frame.column_count))) {
        return 0u;
    }
    brume_columns[own_column()].plane =
        vec4(cross_nearness[0][own_lane()], surface_slope(pixel, own_lane()), surface_slice);
    brume_grid[brume_grid_address(own_column(), 0u)] = brume_pack_halves(NO_FOG);
    float shift = brume_slice_shift(surface_slice);
    float count =
        min(ceil(deepest_slice(farthest_nearness_bits) - shift), float(brume_frame.slice_count));
    brume_columns[own_column()].reach = count + shift;
    return uint(count);
}

// Writes this thread's run of a batch, after sum_runs has given what lies `before` it.
void write_run(uint first_slice, uint count, Sum before) {
    uvec2 run = own_run(count);
    Sum sum = before;
    [[dont_unroll]] for (uint i = run.x; i < run.y; ++i) {
        uint slice = first_slice + i;
        if (stores_scattering()) {
            vec2 span = span_of_slice(slice);
            vec3 scattering =
                brume_unpack_rgb(slice_scattering[entry_of(i)]) / max(span.y - span.x, 1e-20);
            brume_scattering[brume_grid_address(own_column(), slice)] =
                brume_pack_rgb(scattering * brume_tinted(sum.transmittance));
        }
        sum = followed_by(before, load_sum(entry_of(i)));
        brume_grid[brume_grid_address(own_column(), slice + 1u)] =
            brume_pack_halves(vec4(sum.light.rgb, sum.transmittance));
        if (slice + 1u == uint(ceil(columns[own_lane()].surface_slice))) {
            write_surface(columns[own_lane()].ray, sum);
        }
    }
}

#endif

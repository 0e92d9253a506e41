// What is particular to tracing a block of a lattice: which block it is, and keeping its nodes.
#ifndef BRUME_BLOCKS_GLSL
#define BRUME_BLOCKS_GLSL

#include "columns.glsl"
#include "queue.glsl"
#include "tile_surfaces.glsl"

#include <brume/shaders/grid.glsl>

Errand find_errand() {
    if (pass.job == TRACE_QUEUED_BLOCKS) {
        return take_block(gl_WorkGroupID.x, pass.block_budget);
    }
    uvec2 block = gl_WorkGroupID.xy * BRUME_SETTLING_PERIOD + pass.settling_turn;
    return Errand(
        BRUME_SETTLED_LATTICE, block,
        float(all(lessThan(block, brume_frame.lattices[BRUME_SETTLED_LATTICE].block_count))));
}

uvec2 node_of(Errand errand, uint lane) {
    return errand.block * BRUME_BLOCK_NODES + offset_of_lane(lane);
}

vec2 pixel_of(Errand errand, uint lane) {
    return min(vec2(node_of(errand, lane)) * brume_frame.lattices[errand.lattice].spacing,
               vec2(brume_frame.last_pixel));
}

Rays rays_of_block(Errand errand) {
    ray_spacing = brume_frame.lattices[errand.lattice].spacing;
    vec2 last = pixel_of(errand, COLUMNS - 1u);
    // The lists of the tile that holds its last node reach back to its first.
    return Rays(ivec2(pixel_of(errand, own_lane())), vec4(pixel_of(errand, 0u), last),
                uvec2((last + 0.01) * brume_frame.cells_per_pixel) / TILE_COLUMNS);
}

// Where each column's node goes, and what it holds besides its fog.
struct NodeStub {
    uint address;
    int mark;
    float weight;
};

shared NodeStub node_stubs[COLUMNS];

// Returns how many slices the column needs: those up to its own surface.
uint start_node(Errand errand, float surface_slice) {
    float nearness = cross_nearness[0][own_lane()];
    int mark = brume_mark_of(nearness);
    if (pass.job == TRACE_SETTLING_BLOCKS) {
        mark = brume_mark_of_fog(brume_grid_fog(pixel_of(errand, own_lane()), nearness));
    }
    node_stubs[own_lane()] = NodeStub(
        brume_node_address(brume_frame.lattices[errand.lattice], node_of(errand, own_lane())), mark,
        errand.weight);
    return uint(ceil(surface_slice));
}

void write_node(Sum whole) {
    NodeStub stub = node_stubs[own_lane()];
    brume_details[stub.address] = brume_pack_node(
        bounded(vec4(whole.light.rgb, whole.transmittance), HALF_MAX), stub.weight, stub.mark);
}

#endif

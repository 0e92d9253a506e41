#version 450
// Picks one depth for each pixel. A target with one sample takes the nearest, so that fog never
// spills over a foreground edge. The draw takes the farthest, and has its edges marked for
// edges.comp.

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    SamplesPass pass;
};

#include "output/depth_samples.glsl"

layout(local_size_x = EDGE_TILE, local_size_y = EDGE_TILE) in;

shared uint edge_bits[EDGE_BIT_WORDS];

void mark_edges(bool is_edge) {
    uint place = gl_LocalInvocationIndex;
    if (place < EDGE_BIT_WORDS) {
        edge_bits[place] = 0u;
    }
    barrier();
    if (is_edge) {
        atomicOr(edge_bits[place / 32u], 1u << place % 32u);
    }
    barrier();
    if (place < EDGE_BIT_WORDS) {
        brume_edges[edge_bits_address(own_tile(), place)] = edge_bits[place];
    }
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    bool is_edge = false;
    if (all(lessThanEqual(pixel, brume_frame.last_pixel))) {
        DepthEnds ends = depth_ends(pixel);
        is_edge = !is_one_surface(ends.nearest, ends.farthest);
        imageStore(brume_resolved_depth_out, pixel,
                   vec4(DRAWS_SAMPLES ? ends.farthest.texel : ends.nearest.texel));
    }
    if (DRAWS_SAMPLES) {
        mark_edges(is_edge);
    }
}

// The rays between the grid's columns, which take its place where it is too coarse. GLSL and HLSL.
//
// A node holds the fog up to its pixel's surface, and a weight. Most nodes were not traced and have
// none, so refined and plain fog fade into each other without a seam.
#ifndef BRUME_DETAIL_GLSL
#define BRUME_DETAIL_GLSL

#include "medium.glsl"
#include "slices.glsl"

// A node's first word is its light. The second has, from the top, its mark, its weight and its
// transmittance. A mark is a logarithm that tells where the node holds, and wraps round.
#define BRUME_MARK_SHIFT 20
#define BRUME_MARK_STEPS 128.0 // To an octave.
#define BRUME_FULL_WEIGHT 15.0

// In its place in the word.
int brume_mark_of(float value) {
    return int(floor(log2(value) * BRUME_MARK_STEPS)) << BRUME_MARK_SHIFT;
}

uvec2 brume_pack_node(vec4 fog, float weight, int mark) {
    return uvec2(brume_pack_roots(fog.rgb), uint(mark) |
                                                (uint(weight * BRUME_FULL_WEIGHT + 0.5) << 16) |
                                                uint(min(fog.a, 1.0) * 65535.0 + 0.5));
}

// With the square roots of its light.
vec4 brume_node_fog(uvec2 node) {
    return vec4(brume_unpack_roots(node.x), float(node.y & 0xFFFFu) / 65535.0);
}

float brume_node_weight(uvec2 node) {
    return float((node.y >> 16) & 15u) / BRUME_FULL_WEIGHT;
}

// From `mark` to the node's, in octaves.
float brume_mark_distance(uvec2 node, int mark) {
    return float((int(node.y) - mark) >> BRUME_MARK_SHIFT) / BRUME_MARK_STEPS;
}

vec4 brume_mix_with_roots(vec4 fog, vec4 roots, float share) {
    return mix(fog, vec4(roots.rgb * roots.rgb, roots.a), share);
}

uint brume_node_address(BrumeLattice lattice, uvec2 node) {
    return lattice.first_node + node.y * lattice.nodes_per_row + node.x;
}

uvec2 brume_node_before(BrumeLattice lattice, vec2 pixel) {
    return uvec2((pixel + 0.01) * lattice.nodes_per_pixel);
}

// A spatial lattice's nodes are marked with their nearness. One counts for less as it lies deeper
// or shallower than the pixel, and a pixel that they all miss keeps its coarser fog.
vec4 brume_with_detail(vec4 fog, BrumeLattice lattice, vec2 pixel, int nearness_mark) {
    // Fitted to the benchmark's scenes, in octaves of depth.
    const float ALIKE = 0.08;
    const float UNLIKE = 0.16;
    // Roots blend as they are seen, so a bright edge does not spread, but a thin line loses light.
    const float LINEAR_SHARE = 0.4;
    uvec2 first = brume_node_before(lattice, pixel);
    uint address = brume_node_address(lattice, first);
    uvec2 nodes[4] = {brume_details[address], brume_details[address + 1u],
                      brume_details[address + lattice.nodes_per_row],
                      brume_details[address + lattice.nodes_per_row + 1u]};
    vec2 far_side = clamp(pixel * lattice.nodes_per_pixel - vec2(first), 0.002, 0.998);
    vec4 roots = vec4(0.0, 0.0, 0.0, 0.0);
    vec3 light = vec3(0.0, 0.0, 0.0);
    float traced = 0.0;
    float offset = 0.0; // On a slope, the nodes' offsets cancel.
    float total = 1e-20;
    BRUME_UNROLL for (int i = 0; i < 4; ++i) {
        float weight = ((i & 1) != 0 ? far_side.x : 1.0 - far_side.x) *
                       (i >= 2 ? far_side.y : 1.0 - far_side.y) * brume_node_weight(nodes[i]);
        traced += weight;
        float octaves = brume_mark_distance(nodes[i], nearness_mark);
        float unlikeness = 1.0 + octaves * octaves / (ALIKE * ALIKE);
        weight /= unlikeness * unlikeness;
        vec4 node = brume_node_fog(nodes[i]);
        roots += weight * node;
        light += weight * node.rgb * node.rgb;
        offset += weight * octaves;
        total += weight;
    }
    roots /= total;
    return mix(fog, vec4(mix(roots.rgb * roots.rgb, light / total, LINEAR_SHARE), roots.a),
               traced * clamp(2.0 - 2.0 / UNLIKE * abs(offset) / total, 0.0, 1.0));
}

// The temporal option's nodes are marked with the fog that the other passes gave when they were
// traced. Where that has since changed, as under a moving shadow, they no longer count.
int brume_mark_of_fog(vec4 fog) {
    return brume_mark_of(brume_brightness(fog.rgb) + 0.01 * (1.0 - fog.a) + 1e-5);
}

vec4 brume_settled(vec4 fog, uvec2 pixel) {
    const float CHANGED_OCTAVES = 0.04;
    uvec2 block = pixel / BRUME_BLOCK_NODES % BRUME_SETTLING_PERIOD;
    uint bit = block.y * BRUME_SETTLING_PERIOD + block.x;
    uint settled = bit < 32u ? brume_frame.settled_blocks.x : brume_frame.settled_blocks.y;
    if (((settled >> (bit & 31u)) & 1u) == 0u) {
        return fog;
    }
    uvec2 node =
        brume_details[brume_node_address(brume_frame.lattices[BRUME_SETTLED_LATTICE], pixel)];
    float change = abs(brume_mark_distance(node, brume_mark_of_fog(fog)));
    return brume_mix_with_roots(fog, brume_node_fog(node),
                                clamp(2.0 - 2.0 / CHANGED_OCTAVES * change, 0.0, 1.0));
}

#endif

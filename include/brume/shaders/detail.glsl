// What the temporal option adds to the grid's fog. GLSL and HLSL.
//
// History is kept at nodes half a cell apart, for the fog up to the surface there. A node's detail
// is by how much that differs from what this frame's grid gives.
#ifndef BRUME_DETAIL_GLSL
#define BRUME_DETAIL_GLSL

vec2 brume_node_at(vec2 pixel) {
    return 2.0 * pixel * brume_frame.cells_per_pixel;
}

uint brume_node_address(uint first_node, uvec2 node) {
    return first_node + uint(BRUME_NODE_ENTRIES) * (node.y * brume_frame.node_count.x + node.x);
}

// From 1 to 0, as two surfaces lie farther apart. A level is the logarithm of a nearness.
float brume_likeness(float level, float other) {
    return clamp(2.0 - 8.0 * abs(level - other), 0.0, 1.0);
}

float brume_node_likeness(uint address, float nearness) {
    return brume_likeness(brume_unpack_halves(brume_grid[address + uint(BRUME_NODE_LEVEL)]).x,
                          log2(nearness));
}

vec4 brume_detail_at(vec2 pixel, float nearness) {
    vec2 place = brume_node_at(pixel);
    vec4 detail = vec4(0.0, 0.0, 0.0, 0.0);
    BRUME_UNROLL for (uint i = 0u; i < 4u; ++i) {
        uvec2 node = uvec2(place + 0.001) + uvec2(i & 1u, i >> 1);
        uint address =
            brume_node_address(brume_frame.first_node, min(node, brume_frame.node_count - 1u));
        vec2 near = max(1.0 - abs(place - vec2(node)), 0.0);
        detail += near.x * near.y * brume_node_likeness(address, nearness) *
                  brume_unpack_halves(brume_grid[address + uint(BRUME_NODE_DETAIL)]);
    }
    return detail;
}

// Detail at most doubles the light, so none spills into the dark.
vec4 brume_with_detail(vec4 fog, vec4 detail) {
    return vec4(fog.rgb + clamp(detail.rgb, -fog.rgb, fog.rgb), clamp(fog.a + detail.a, 0.0, 1.0));
}

#endif

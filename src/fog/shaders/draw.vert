#version 450
// One triangle covers the picture, for each pixel's farthest surface. Under MSAA, a square follows
// for each tile and each layer of nearer surfaces. Those that have no samples collapse.

#extension GL_EXT_multiview : require

#include "output/edge_records.glsl"

layout(push_constant) uniform Constants {
    DrawPass pass;
};

layout(location = 0) flat out uint layer;

void main() {
    uint vertex = uint(gl_VertexIndex);
    vec2 corner = vec2(vertex == 1u ? 3.0 : -1.0, vertex == 2u ? 3.0 : -1.0);
    if (DRAWS_SAMPLES) {
        layer = 0u;
        if (vertex >= 3u) {
            uint square = (vertex - 3u) / 6u;
            uint tile = square / EDGE_LAYERS;
            layer = 1u + square % EDGE_LAYERS;
            // Bit i of each tells whether vertex i is on the far side.
            uvec2 side = uvec2(0x1Au, 0x34u) >> (vertex - 3u) % 6u & 1u;
            uvec2 place = uvec2(tile % pass.tile_count.x, tile / pass.tile_count.x) + side;
            corner = layer <= brume_edges[edge_layers_address(tile)]
                         ? vec2(place * EDGE_TILE) * pass.clip_scale + pass.clip_offset
                         : vec2(0.0);
        }
    }
    if (IS_MULTIVIEW) {
        corner *= float(pass.view_mask >> gl_ViewIndex & 1u);
    }
    gl_Position = vec4(corner, 0.5, 1.0);
}

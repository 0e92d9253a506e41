#version 450
// Hands the blender the fog of one surface, for the samples that lie on it. It runs once for each
// pixel, so the samples of a pixel with no edge stay alike, and the target stays compressed.

#include "output/edge_records.glsl"

layout(push_constant) uniform Constants {
    DrawPass pass;
};

layout(location = 0) flat in uint layer;
layout(location = 0) out vec4 result;

uint level_of(uint levels, uint index) {
    return levels >> index * bits_per_level(pass.sample_count) & top_level(pass.sample_count);
}

uint samples_at(uint levels, uint level) {
    uint mask = 0u;
    for (uint i = 0u; i < pass.sample_count; ++i) {
        mask |= uint(level_of(levels, i) == level) << i;
    }
    return mask;
}

// Layer 0 takes level 0, and each later one the level of the first sample that is left. Returns the
// mask of this layer's samples, and gives `fog` their level.
uint pick_samples(uvec2 pixel, inout vec4 fog) {
    uint tile = pixel.y / EDGE_TILE * pass.tile_count.x + pixel.x / EDGE_TILE;
    uint place = pixel.y % EDGE_TILE * EDGE_TILE + pixel.x % EDGE_TILE;
    if (pass.sample_count == 0u ||
        (brume_edges[edge_bits_address(tile, place / 32u)] >> place % 32u & 1u) == 0u) {
        return layer == 0u ? BRUME_NONE : 0u;
    }
    uint address = edge_record_address(tile, place);
    uvec2 record = uvec2(brume_edges[address], brume_edges[address + 1u]);
    uint level = 0u;
    uint mask = 0u;
    uint left = (1u << pass.sample_count) - 1u;
    for (uint i = 0u; i <= layer; ++i) {
        level = i == 0u ? 0u : level_of(levels_of(record), uint(max(findLSB(int(left)), 0)));
        mask = samples_at(levels_of(record), level) & left;
        left &= ~mask;
    }
    fog = mix(fog, nearest_fog_of(record), float(level) / float(top_level(pass.sample_count)));
    return mask;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy) - pass.target_offset;
    vec4 fog = texelFetch(brume_fog_image, pixel, 0);
    if (DRAWS_SAMPLES) {
        gl_SampleMask[0] = int(pick_samples(uvec2(pixel), fog));
    }
    if (BLEND == BLEND_MULTIPLY) {
        fog.rgb = brume_tinted(fog.a);
    }
    result = fog;
}

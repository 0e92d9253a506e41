// What the draw knows of pixels whose samples lie on several surfaces.
//
// The fog image holds the fog up to each pixel's farthest surface. An edge pixel also has a record
// of the fog up to its nearest, and a level for each sample, which tells where between the two its
// own fog lies. Each tile of the picture has a bit for each pixel, a count of layers, and then room
// for every pixel's record. Only those of edges are ever touched.
#ifndef BRUME_EDGE_RECORDS_GLSL
#define BRUME_EDGE_RECORDS_GLSL

#include "../base/kernel.glsl"

#include <brume/shaders/slices.glsl>

const uint EDGE_BIT_WORDS = EDGE_TILE * EDGE_TILE / 32u;

// Tiles count row by row, as do the pixels of one.
uint edge_bits_address(uint tile, uint word) {
    return tile * EDGE_TILE_WORDS + word;
}

// The most levels but 0 that any of the tile's pixels has.
uint edge_layers_address(uint tile) {
    return edge_bits_address(tile, EDGE_BIT_WORDS);
}

uint edge_record_address(uint tile, uint place) {
    return tile * EDGE_TILE_WORDS + EDGE_HEADER_WORDS + 2u * place;
}

// A pixel's levels share 16 bits.
uint bits_per_level(uint sample_count) {
    return min(EDGE_SAMPLES / sample_count, 4u);
}

// That of the nearest surface. The farthest's is 0.
uint top_level(uint sample_count) {
    return (1u << bits_per_level(sample_count)) - 1u;
}

uvec2 pack_edge(vec4 nearest_fog, uint levels) {
    return uvec2(brume_pack_roots(nearest_fog.rgb),
                 packUnorm2x16(vec2(nearest_fog.a, 0.0)) | levels << 16);
}

vec4 nearest_fog_of(uvec2 record) {
    vec3 roots = brume_unpack_roots(record.x);
    return vec4(roots * roots, unpackUnorm2x16(record.y).x);
}

uint levels_of(uvec2 record) {
    return record.y >> 16;
}

#endif

// A group takes a square of the target. Each thread works out the fog for 2x2 pixels, which share
// most of the work; the pixels are then dealt out again, so that a subgroup writes whole cache
// lines.
#ifndef BRUME_QUADS_GLSL
#define BRUME_QUADS_GLSL

#include "target.glsl"

layout(local_size_x = GROUP_THREADS) in;

const int SQUARE = BRUME_CORE_BIN_PIXELS;

shared uvec2 square_fog[SQUARE * SQUARE]; // Halves.

// Of 16x16. A subgroup of 32 takes 8x4, which fewer edges cross than a long strip.
ivec2 place_in_group() {
    uint thread = gl_LocalInvocationIndex;
    return ivec2((thread & 7u) | (thread >> 2 & 8u), (thread >> 3 & 3u) | (thread >> 4 & 12u));
}

// Left to right, then top to bottom.
ivec2 quad_offset(int index) {
    return ivec2(index & 1, index >> 1);
}

// Quads past the viewport's edge repeat the last ones, and are never written.
ivec2 quad_corner(ivec2 square) {
    return min(square * SQUARE + 2 * place_in_group(), brume_frame.last_pixel & ~1);
}

// Without depth this reads a dummy, and no texel counts as a surface.
vec4 quad_depth(ivec2 corner) {
    return depth_quad(corner, depth_texel_size());
}

int quad_entry(int index) {
    ivec2 place = 2 * place_in_group() + quad_offset(index);
    return place.y * SQUARE + place.x;
}

void set_quad_fog(int index, vec4 fog) {
    square_fog[quad_entry(index)] = uvec2(packHalf2x16(fog.rg), packHalf2x16(fog.ba));
}

vec4 quad_fog(int index) {
    return brume_unpack_halves(square_fog[quad_entry(index)]);
}

void spare_sky_in_quad(ivec2 corner) {
    [[dont_unroll]] for (int i = 0; brume_frame.sky_affect != 1.0 && i < 4; ++i) {
        set_quad_fog(i, with_sky_spared(quad_fog(i), depth_texel(min(corner + quad_offset(i),
                                                                     brume_frame.last_pixel))));
    }
}

ivec2 dealt_place(int index) {
    return place_in_group() + SQUARE / 2 * quad_offset(index);
}

// Every thread of the group must call it.
void write_square(ivec2 square) {
    mat4 scene;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        scene[i] = read_target(min(square * SQUARE + dealt_place(i), brume_frame.last_pixel));
    }
    barrier();
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 place = dealt_place(i);
        if (is_in_viewport(square * SQUARE + place)) {
            write_target(square * SQUARE + place, scene[i],
                         brume_unpack_halves(square_fog[place.y * SQUARE + place.x]));
        }
    }
}

#endif

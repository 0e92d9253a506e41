#version 450
// Finds where the grid is too coarse, and asks for the lattices' blocks there. A column's score
// is how far it lies from the mean of its neighbours, read as deep as its own surface. So a
// silhouette in even fog, which the grid draws well, scores nothing.

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    FindDetailPass pass;
};

#include "grid/queue.glsl"

#include <brume/shaders/grid.glsl>

layout(local_size_x = SCORED_COLUMNS, local_size_y = SCORED_COLUMNS) in;

shared float column_scores[SCORED_COLUMNS][SCORED_COLUMNS];

// About 8-bit display levels, for light and for the dimming of a middling background. The logarithm
// keeps detail in view under an exposure that the host applies later.
vec4 apparent(vec4 fog) {
    const float BLACK = 0.001;
    const float LEVELS_PER_OCTAVE = 3.0;
    const float LEVELS_OF_BACKGROUND = 100.0;
    vec3 light = max(fog.rgb, 0.0) + BLACK;
    vec3 octaves = log2(1.0 + light);
    return vec4(255.0 * exp2((log2(light) - octaves) / 2.2) + LEVELS_PER_OCTAVE * octaves,
                LEVELS_OF_BACKGROUND * fog.a);
}

// How far apart two fogs look, as the root mean square over the three colours.
float score_of(vec4 fog, vec4 other) {
    return 0.577 * distance(apparent(fog), apparent(other));
}

BrumeCorner column_at(ivec2 place) {
    place = max(min(place, ivec2(brume_frame.column_count) - 1), 0);
    uint column = uint(place.y) * brume_frame.column_count.x + uint(place.x);
    return BrumeCorner(column,
                       min(vec2(place) * brume_frame.cell_pixels, vec2(brume_frame.last_pixel)),
                       brume_columns[column].plane, brume_columns[column].fog);
}

float score_column(ivec2 place) {
    BrumeCorner own = column_at(place);
    BrumeSurface surface = BrumeSurface(own.pixel, own.plane.x, own.plane.yz, 0.0);
    vec4 beside[4];
    vec2 steps[4];
    [[unroll]] for (int i = 0; i < 4; ++i) {
        BrumeCorner other = column_at(place + (2 * (i & 1) - 1) * ivec2(1 - i / 2, i / 2));
        beside[i] = brume_read_column(other, brume_clearance(other, own.pixel, own.plane.x),
                                      surface, brume_ray_through(other.pixel))
                        .fog;
        steps[i] = abs(other.pixel - own.pixel);
    }
    // At the picture's edge a column is its own neighbour, and counts as a third of a cell away.
    vec2 before = max(vec2(steps[0].x, steps[2].y), 0.33 * brume_frame.cell_pixels);
    vec2 share =
        before / (before + max(vec2(steps[1].x, steps[3].y), 0.33 * brume_frame.cell_pixels));
    return max(score_of(own.fog, mix(beside[0], beside[1], share.x)),
               score_of(own.fog, mix(beside[2], beside[3], share.y)));
}

// An edge through a cell raises three or four of its corners, and one beside it only two.
float score_cell(uvec2 cell) {
    const float HIGHEST_SHARE = 0.25; // A small thing may raise only one.
    vec2 upper = vec2(column_scores[cell.y][cell.x], column_scores[cell.y][cell.x + 1u]);
    vec2 lower = vec2(column_scores[cell.y + 1u][cell.x], column_scores[cell.y + 1u][cell.x + 1u]);
    vec2 low = min(upper, lower);
    vec2 high = max(upper, lower);
    float second_lowest = min(max(low.x, low.y), min(high.x, high.y));
    return mix(second_lowest, max(high.x, high.y), HIGHEST_SHARE);
}

vec2 cell_at(vec2 pixel) {
    return min(pixel, vec2(brume_frame.last_pixel)) * brume_frame.cells_per_pixel + 0.001;
}

float score_block(vec2 first_pixel, vec2 last_pixel, uvec2 first_column) {
    uvec2 first = uvec2(cell_at(first_pixel)) - first_column;
    // A last node on a column has no need of the cell beyond.
    uvec2 last =
        min(max(uvec2(max(cell_at(last_pixel) - 0.002, 0.0)), first + first_column) - first_column,
            SCORED_COLUMNS - 2u);
    float score = 0.0;
    [[dont_unroll]] for (uint y = first.y; y <= last.y; ++y) {
        [[dont_unroll]] for (uint x = first.x; x <= last.x; ++x) {
            score = max(score, score_cell(uvec2(x, y)));
        }
    }
    return score;
}

// A group takes the blocks, of every lattice, that start in a square of its own.
void main() {
    vec2 side = float(SCORED_BLOCKS * BRUME_BLOCK_NODES) * brume_frame.lattices[0].spacing;
    vec2 corner = vec2(gl_WorkGroupID.xy) * side;
    uvec2 first_column = uvec2(cell_at(corner));
    uvec2 own = gl_LocalInvocationID.xy;
    if (all(lessThanEqual(first_column + own, uvec2(cell_at(corner + side)) + 2u))) {
        column_scores[own.y][own.x] = score_column(ivec2(first_column + own));
    }
    barrier();

    // The threads that the first lattice leaves idle go on to the second.
    uint place = gl_LocalInvocationIndex;
    [[dont_unroll]] for (uint i = 0u; i < brume_frame.lattice_count; ++i) {
        BrumeLattice lattice = brume_frame.lattices[i];
        vec2 block_pixels = float(BRUME_BLOCK_NODES) * lattice.spacing;
        uvec2 first = uvec2(ceil(corner / block_pixels - 0.001));
        uvec2 counts =
            max(min(uvec2(ceil((corner + side) / block_pixels - 0.001)), lattice.block_count),
                first) -
            first;
        [[dont_unroll]] for (; place < counts.x * counts.y;
                             place += SCORED_COLUMNS * SCORED_COLUMNS) {
            uvec2 block = first + uvec2(place % counts.x, place / counts.x);
            vec2 pixel = vec2(block) * block_pixels;
            float score = score_block(pixel, pixel + block_pixels - lattice.spacing, first_column);
            ask_for_block(i, block, score / pass.thresholds[i], pass.block_budget);
        }
        place -= counts.x * counts.y;
    }
}

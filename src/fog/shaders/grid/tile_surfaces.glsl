// What a group of the grid learns from the depth image: the plane that each column ends on, and
// how deep its columns must go.
#ifndef BRUME_TILE_SURFACES_GLSL
#define BRUME_TILE_SURFACES_GLSL

#include "columns.glsl"

// The others cull lamps and volumes while these wait for depth.
const uint DEPTH_THREADS = HAS_LAMPS || HAS_VOLUMES ? GRID_THREADS - 32u : GRID_THREADS;

// At each column's pixel, and one to the left, right, above and below.
const uint ARMS = 5u;
shared float cross_nearness[ARMS][COLUMNS];

ivec2 pixel_of(uvec2 column) {
    return min(ivec2(vec2(column) * brume_frame.cell_pixels), brume_frame.last_pixel);
}

// This thread's part in finding the farthest surface among the pixels that read the group's
// columns. The columns next to them are among those, since the search for detail compares them.
float farthest_nearness(vec2 first_pixel, vec2 last_pixel) {
    // The corners of the first and last quads of pixels.
    vec2 first = max(first_pixel - brume_frame.cell_pixels, 0.0);
    vec2 last = max(
        min(last_pixel + brume_frame.cell_pixels + 1.0, vec2(brume_frame.last_pixel)) - 1.0, 0.0);
    vec2 texel_size = depth_texel_size();
    vec2 to_uv = (vec2(brume_frame.depth_offset) + 1.0) * texel_size;
    // Threads take the quads in turn, row after row.
    float width = 2.0 * ceil(0.5 * (last.x - first.x)) + 2.0;
    vec2 along = 2.0 * vec2(gl_LocalInvocationIndex, DEPTH_THREADS);
    vec2 rows = floor((along + 1.0) / width);
    along -= rows * width;
    vec2 corner = first + vec2(along.x, 2.0 * rows.x);
    uvec2 range = uvec2(BRUME_NONE, 0u);
    const int at_once = 5;
    [[dont_unroll]] do {
        [[unroll]] for (int i = 0; i < at_once; ++i) {
            vec4 texels = gather_depth(min(corner, last) * texel_size + to_uv);
            range = range_of(range, range_of(texels));
            corner += vec2(along.y, 2.0 * rows.y);
            corner += corner.x >= first.x + width ? vec2(-width, 2.0) : vec2(0.0);
        }
    } while (corner.y < last.y + 2.0);
    // With an oblique near plane, the same texel lies farthest off in one corner.
    vec2 ends = nearness_of(
        range, mix(first, last + 1.0, lessThan(brume_frame.depth_numerator.yz, vec2(0.0))));
    return min(ends.x, ends.y);
}

// An arm that would leave the viewport reaches two pixels the other way.
ivec2 arm_of(ivec2 pixel, uint arm) {
    ivec2 offset = ivec2(int(arm == 2u) - int(arm == 1u), int(arm == 4u) - int(arm == 3u));
    bvec2 leaves = greaterThan(uvec2(pixel + offset), uvec2(brume_frame.last_pixel));
    return clamp(pixel + offset * mix(ivec2(1), ivec2(-2), leaves), ivec2(0),
                 brume_frame.last_pixel);
}

// The gentler of the slopes to either side, since the steeper may be a step to another surface.
vec2 surface_slope(ivec2 pixel, uint lane) {
    vec2 back = vec2(cross_nearness[1][lane], cross_nearness[3][lane]);
    vec2 ahead = vec2(cross_nearness[2][lane], cross_nearness[4][lane]);
    vec2 before = mix(cross_nearness[0][lane] - back, back - ahead, equal(pixel, ivec2(0)));
    vec2 after =
        mix(ahead - cross_nearness[0][lane], back - ahead, equal(pixel, brume_frame.last_pixel));
    // When they disagree in sign, as across a wire or a slit, both may be.
    return max(min(before, after), 0.0) + min(max(before, after), 0.0);
}

// The pixels of a group's first and last columns.
vec4 tile_pixels() {
    uvec2 first_column = gl_WorkGroupID.xy * TILE_COLUMNS;
    return vec4(pixel_of(first_column), pixel_of(first_column + TILE_COLUMNS - 1u));
}

// As deep as a surface would lie along the group's longest ray, and half a slice more.
float deepest_slice(uint nearness_bits) {
    BrumeRay longest = brume_ray_through(0.5 * (tile_pixels().xy + tile_pixels().zw));
    longest.stretch += length((0.5 * vec2(TILE_COLUMNS) + 0.5) * brume_frame.cell_pixels) *
                       brume_frame.pixel_footprint.y;
    return min(brume_slice_at(brume_fog_end(longest, uintBitsToFloat(nearness_bits))) + 0.501,
               brume_frame.last_slice);
}

#endif

#version 450
// Applies the grid to the target. Most pixels lie on one plane with their four columns and only
// blend those, four pixels to a thread. Squares of the picture that hold lamp cores cost far more,
// so they come first, and have a thread for each pixel.

#include "target.glsl"

#include <brume/shaders/cores.glsl>

layout(local_size_x = 16, local_size_y = 16) in;

// Blends the columns' own values for a quad, if all of it lies on the plane through their surfaces.
bool composite_on_plane(ivec2 corner, vec4 texels) {
    vec4 scene[4];
    [[unroll]] for (int i = 0; i < 4; ++i) {
        scene[i] = read_target(corner + quad_offset(i));
    }
    BrumeCell cell = brume_cell_at(vec2(corner));
    vec4 column_nearness;
    mat4 column_fog;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        column_nearness[i] = brume_columns[brume_column_of(cell, i)].plane.x;
        column_fog[i] = brume_columns[brume_column_of(cell, i)].fog;
    }
    bool on_plane = true;
    vec4 weights[4];
    [[unroll]] for (int i = 0; i < 4; ++i) {
        vec2 pixel = vec2(corner + quad_offset(i));
        float nearness = nearness_of(texels[i], pixel);
        weights[i] = brume_corner_weights(cell, pixel);
        on_plane = on_plane && abs(dot(weights[i], column_nearness) - nearness) <= brume_same_surface_within(nearness);
    }
    if (on_plane) {
        [[unroll]] for (int i = 0; i < 4; ++i) {
            write_target(corner + quad_offset(i), scene[i], column_fog * weights[i], texels[i]);
        }
    }
    return on_plane;
}

void main() {
    uint core_groups = HAS_LAMPS ? 4u * pass.core_tile_count : 0u;
    uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    uint core_rows = pass.core_group_rows;
    bool has_cores = HAS_LAMPS && gl_WorkGroupID.y < core_rows;

    ivec2 corner;
    vec4 texels;
    if (has_cores) {
        if (group >= core_groups) {
            return;
        }
        uint tile = brume_bins[pass.core_tiles + group / 4u];
        corner = ivec2(tile & 0xFFFFu, tile >> 16) * BRUME_CORE_BIN_PIXELS + quad_offset(int(group % 4u)) * 16 +
                 ivec2(gl_LocalInvocationID.xy);
        if (!is_in_viewport(corner)) {
            return;
        }
        texels = vec4(depth_texel(corner));
    } else {
        // A subgroup of 32 takes 16x8 pixels, which fewer silhouettes cross than a long strip.
        uint thread = gl_LocalInvocationIndex;
        uvec2 quad = uvec2((thread & 7u) | (thread >> 2 & 8u), (thread >> 3 & 3u) | (thread >> 4 & 12u));
        corner = ivec2((gl_WorkGroupID.xy - uvec2(0u, core_rows)) * BRUME_CORE_BIN_PIXELS + 2u * quad);
        if (!is_in_viewport(corner)) {
            return;
        }
        if (HAS_LAMPS && brume_frame.core_count > 0u) {
            uvec2 cores = brume_cores_near(uvec2(corner));
            if (cores.x < cores.y) {
                return;
            }
        }
        texels = depth_quad_at(corner);
        if (brume_frame.has_sharp_phase == 0u && composite_on_plane(corner, texels)) {
            return;
        }
    }

    [[dont_unroll]] for (int i = 0; i < (has_cores ? 1 : 4); ++i) {
        ivec2 pixel = corner + quad_offset(i);
        vec4 scene = read_target(pixel);
        vec2 within = vec2(min(pixel, brume_frame.last_pixel));
        vec4 fog = brume_pixel_fog(within, nearness_of(texels.x, within), has_cores);
        write_target(pixel, scene, bounded(fog, BRUME_FAR), texels.x);
        texels = texels.yzwx;
    }
}

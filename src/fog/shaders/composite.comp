#version 450
// Applies the grid to the target. Most pixels lie on one plane with their four columns and only
// blend those, four pixels to a thread. Squares of the picture that hold lamp cores cost far more,
// so they come first, and have a thread for each pixel.

#include "quads.glsl"

#include <brume/shaders/cores.glsl>
#include <brume/shaders/detail.glsl>

// Whether pixels about `centre`, with this range of depth, lie on the plane through the surfaces of
// the cell's columns. `spread` is how many pixels from the centre they are.
bool is_on_plane(BrumeCell cell, vec2 centre, float spread, uvec2 depth_range) {
    vec4 first = brume_columns[cell.first_column].plane;
    vec4 nearness = vec4(first.x, brume_columns[brume_column_of(cell, 1)].plane.x,
                         brume_columns[brume_column_of(cell, 2)].plane.x,
                         brume_columns[brume_column_of(cell, 3)].plane.x);
    vec2 place = (centre - cell.corner) / cell.size;
    vec2 rows = mix(nearness.xz, nearness.yw, place.x);
    float expected = mix(rows.x, rows.y, place.y);
    vec2 miss = abs(nearness_of(depth_range, centre) - expected);
    // A blend of two surfaces can match a third by chance, but not the first one's own slope too.
    float bend = 0.25 * abs(first.x + dot(first.yz, centre - cell.corner) - expected);
    return max(max(miss.x, miss.y), bend) <=
           brume_same_surface_within(expected) + spread * (abs(first.y) + abs(first.z));
}

mat4 surface_fog(BrumeCell cell) {
    return mat4(brume_columns[cell.first_column].fog, brume_columns[brume_column_of(cell, 1)].fog,
                brume_columns[brume_column_of(cell, 2)].fog,
                brume_columns[brume_column_of(cell, 3)].fog);
}

// Bilinear blends of a cell's four corners, at the four pixels of a quad. `place` is the first and
// the last pixel's, each from 0 to 1 across the cell.
mat4 blend_for_quad(mat4 corners, vec4 place) {
    mat4 blends;
    [[unroll]] for (int i = 0; i < 2; ++i) {
        vec4 upper = corners[0] + (corners[1] - corners[0]) * place[2 * i];
        vec4 down = corners[2] + (corners[3] - corners[2]) * place[2 * i] - upper;
        blends[i] = upper + down * place.y;
        blends[i + 2] = upper + down * place.w;
    }
    return blends;
}

vec4 place_in_cell(ivec2 corner, BrumeCell cell) {
    return clamp((vec4(corner, corner + 1) - cell.corner.xyxy) / cell.size.xyxy, 0.0, 1.0);
}

// Reads the columns once for each surface that the quad shows. Each turn starts afresh from one of
// its pixels: what the turns could share would take more registers than all the rest.
void fog_off_plane(ivec2 corner, vec4 texels) {
    vec4 nearness;
    [[unroll]] for (int i = 0; i < 4; ++i) { nearness[i] = nearness_of(texels[i], vec2(corner)); }
    int left = (corner.x < brume_frame.last_pixel.x ? 15 : 5) &
               (corner.y < brume_frame.last_pixel.y ? 15 : 3);
    [[dont_unroll]] do {
        int first = findLSB(left);
        ivec2 own = corner + quad_offset(first);
        vec2 pixel = vec2(own);
        BrumeCell cell = brume_cell_at(pixel);
        vec2 pair = first < 2 ? nearness.xy : nearness.zw;
        float surface = (first & 1) == 0 ? pair.x : pair.y;
        BrumeCorners corners = brume_read_corners(cell, brume_ray_through(pixel), pixel, surface);
        float tolerance =
            brume_same_surface_within(surface) + abs(corners.slope.x) + abs(corners.slope.y);
        [[unroll]] for (int i = 0; i < 4; ++i) {
            if ((left & 1 << i) != 0 && (i == first || abs(nearness[i] - surface) <= tolerance)) {
                left &= ~(1 << i);
                set_quad_fog(i, brume_blend(corners, brume_corner_weights(
                                                         cell, vec2((own & ~1) + quad_offset(i)))));
            }
        }
    } while (left != 0);
}

// Pixels on one surface share their detail. Depth is read again, so that no register holds it in
// views without history.
void add_detail_to_quad(ivec2 corner) {
    vec4 texels = quad_depth(corner);
    vec4 detail = vec4(0.0);
    float surface = 0.0;
    [[dont_unroll]] for (int i = 0; i < 4; ++i, texels = texels.yzwx) {
        float nearness = nearness_of(texels.x, vec2(corner));
        if (abs(nearness - surface) > 0.1 * nearness) {
            surface = nearness;
            detail = brume_detail_at(vec2(corner) + 0.5, nearness);
        }
        set_quad_fog(i, min(brume_with_detail(quad_fog(i), detail), HALF_MAX));
    }
}

void composite_with_cores(ivec2 own) {
    vec4 scene = read_target(own);
    float texel = depth_texel(own);
    vec2 pixel = vec2(own);
    float nearness = nearness_of(texel, pixel);
    BrumeRay ray = brume_ray_through(pixel);
    BrumeCell cell = brume_cell_at(pixel);
    vec4 weights = brume_corner_weights(cell, pixel);
    vec4 fog = is_on_plane(cell, pixel, 0.0, uvec2(floatBitsToUint(texel)))
                   ? surface_fog(cell) * weights
                   : brume_blend(brume_read_corners(cell, ray, pixel, nearness), weights);
    if (brume_frame.first_node != 0u) {
        fog = brume_with_detail(fog, brume_detail_at(pixel, nearness));
    }
    if (brume_frame.has_sharp_phase != 0u) {
        fog.rgb *= brume_halo_gain(cell, pixel);
    }
    fog.rgb += bounded(vec4(brume_core_light(ray, pixel, nearness), 0.0), BRUME_FAR).rgb;
    write_target(own, scene, with_sky_spared(fog, texel));
}

void main() {
    uint core_rows = HAS_LAMPS ? pass.core_group_rows : 0u;
    if (gl_WorkGroupID.y < core_rows) {
        uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
        if (group < 4u * pass.core_tile_count) {
            uint tile = brume_bins[pass.core_tiles + group / 4u];
            uvec2 corner = uvec2(tile & 0xFFFFu, tile >> 16) * BRUME_CORE_BIN_PIXELS +
                           uvec2(group & 1u, group >> 1 & 1u) * 16u;
            ivec2 pixel = ivec2(corner) + place_in_group();
            if (is_in_viewport(pixel)) {
                composite_with_cores(pixel);
            }
        }
        return;
    }

    ivec2 square = ivec2(gl_WorkGroupID.xy - uvec2(0u, core_rows));
    if (core_rows > 0u) {
        uvec2 cores = brume_cores_near(uvec2(square * SQUARE));
        if (cores.x < cores.y) {
            return;
        }
    }
    ivec2 corner = quad_corner(square);
    vec4 texels = quad_depth(corner);
    BrumeCell cell = brume_cell_at(vec2(corner));
    mat4 fog = blend_for_quad(surface_fog(cell), place_in_cell(corner, cell));
    [[unroll]] for (int i = 0; i < 4; ++i) { set_quad_fog(i, fog[i]); }
    if (!is_on_plane(cell, vec2(corner) + 0.5, 0.5, range_of(texels))) {
        fog_off_plane(corner, texels);
    }
    if (brume_frame.first_node != 0u) {
        add_detail_to_quad(corner);
    }
    [[dont_unroll]] for (int i = 0; brume_frame.has_sharp_phase != 0u && i < 4; ++i) {
        vec2 pixel = vec2(min(corner + quad_offset(i), brume_frame.last_pixel));
        float gain = brume_halo_gain(brume_cell_at(pixel), pixel);
        set_quad_fog(i, min(quad_fog(i) * vec4(vec3(gain), 1.0), HALF_MAX));
    }
    spare_sky_in_quad(corner);
    write_square(square);
}

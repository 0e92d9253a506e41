#version 450
// Applies the grid to the target. Most pixels lie on one plane with their four columns and only
// blend those, four pixels to a thread. Squares of the picture that hold lamp cores cost far more,
// so they come first, and have a thread for each pixel.

#include "target.glsl"

#include <brume/shaders/cores.glsl>

layout(local_size_x = GROUP_THREADS) in;

// Whether pixels about `centre`, with this range of depth, lie on the plane through the surfaces of
// the cell's columns. `spread` is how many pixels from the centre they are.
bool is_on_plane(BrumeCell cell, vec2 centre, float spread, uvec2 depth_range) {
    vec4 first = brume_columns[cell.first_column].plane;
    vec4 nearness = vec4(first.x, brume_columns[brume_column_of(cell, 1)].plane.x,
                         brume_columns[brume_column_of(cell, 2)].plane.x, brume_columns[brume_column_of(cell, 3)].plane.x);
    vec2 place = (centre - cell.corner) / cell.size;
    vec2 rows = mix(nearness.xz, nearness.yw, place.x);
    float expected = mix(rows.x, rows.y, place.y);
    vec2 miss = abs(nearness_of(depth_range, centre) - expected);
    return max(miss.x, miss.y) <= brume_same_surface_within(expected) + spread * (abs(first.y) + abs(first.z));
}

mat4 surface_fog(BrumeCell cell) {
    return mat4(brume_columns[cell.first_column].fog, brume_columns[brume_column_of(cell, 1)].fog,
                brume_columns[brume_column_of(cell, 2)].fog, brume_columns[brume_column_of(cell, 3)].fog);
}

// Returns false, having written nothing, unless the quad lies on its columns' plane.
bool composite_on_plane(Quad quad, BrumeCell cell) {
    mat4 corners = surface_fog(cell);
    bool on_plane = is_on_plane(cell, vec2(quad.near) + 0.5, 0.5, range_of(quad.depth_texels));
    if (!on_plane || brume_frame.has_sharp_phase != 0u) {
        return false;
    }
    vec2 near = (vec2(quad.near) - cell.corner) / cell.size;
    vec2 far = (vec2(quad.far) - cell.corner) / cell.size;
    vec4 top = corners[1] - corners[0];
    vec4 bottom = corners[3] - corners[2];
    vec4 fog[4];
    [[unroll]] for (int i = 0; i < 2; ++i) {
        float across = i == 0 ? near.x : far.x;
        vec4 upper = corners[0] + top * across;
        vec4 down = corners[2] + bottom * across - upper;
        fog[i] = upper + down * near.y;
        fog[i + 2] = upper + down * far.y;
    }
    write_quad(quad, fog);
    return true;
}

// Reads the columns once for each surface that the quad shows. The target is read again, from the
// cache, since holding it would take registers from every pixel.
void composite_off_plane(Quad quad, BrumeCell cell) {
    vec4 nearness;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        nearness[i] = nearness_of(quad.depth_texels[i], vec2(quad.near));
    }
    vec4 halo_gains = vec4(1.0);
    [[dont_unroll]] for (int i = 0; brume_frame.has_sharp_phase != 0u && i < 4; ++i) {
        halo_gains = vec4(halo_gains.yzw, brume_halo_gain(cell, vec2(pixel_in(quad, i))));
    }
    int left = (quad.far.x > quad.near.x ? 15 : 5) & (quad.far.y > quad.near.y ? 15 : 3);
    [[dont_unroll]] do {
        int first = findLSB(left);
        vec2 pixel = vec2(pixel_in(quad, first));
        float surface = first < 2 ? (first == 0 ? nearness.x : nearness.y) : (first == 2 ? nearness.z : nearness.w);
        BrumeCorners corners = brume_read_corners(cell, brume_ray_through(pixel), pixel, surface);
        float tolerance = brume_same_surface_within(surface) + abs(corners.slope.x) + abs(corners.slope.y);
        [[unroll]] for (int i = 0; i < 4; ++i) {
            if ((left & 1 << i) != 0 && (i == first || abs(nearness[i] - surface) <= tolerance)) {
                left &= ~(1 << i);
                ivec2 own = pixel_in(quad, i);
                vec4 fog = brume_blend(corners, brume_corner_weights(cell, vec2(own)));
                fog.rgb *= halo_gains[i];
                write_target(own, read_target(own), spares_sky() ? with_sky_spared(fog, quad.depth_texels[i]) : fog);
            }
        }
    } while (left != 0);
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
    if (brume_frame.has_sharp_phase != 0u) {
        fog.rgb *= brume_halo_gain(cell, pixel);
    }
    fog.rgb += bounded(vec4(brume_core_light(ray, pixel, nearness), 0.0), BRUME_FAR).rgb;
    write_target(own, scene, with_sky_spared(fog, texel));
}

// A subgroup of 32 takes 8x4 of these, which fewer edges cross than a long strip.
uvec2 place_in_group() {
    uint thread = gl_LocalInvocationIndex;
    return uvec2((thread & 7u) | (thread >> 2 & 8u), (thread >> 3 & 3u) | (thread >> 4 & 12u));
}

void main() {
    uint core_rows = HAS_LAMPS ? pass.core_group_rows : 0u;
    if (gl_WorkGroupID.y < core_rows) {
        uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
        if (group < 4u * pass.core_tile_count) {
            uint tile = brume_bins[pass.core_tiles + group / 4u];
            uvec2 corner = uvec2(tile & 0xFFFFu, tile >> 16) * BRUME_CORE_BIN_PIXELS + uvec2(group & 1u, group >> 1 & 1u) * 16u;
            ivec2 pixel = ivec2(corner + place_in_group());
            if (is_in_viewport(pixel)) {
                composite_with_cores(pixel);
            }
        }
        return;
    }

    ivec2 corner = ivec2((gl_WorkGroupID.xy - uvec2(0u, core_rows)) * BRUME_CORE_BIN_PIXELS + 2u * place_in_group());
    if (!is_in_viewport(corner)) {
        return;
    }
    if (core_rows > 0u) {
        uvec2 cores = brume_cores_near(uvec2(corner));
        if (cores.x < cores.y) {
            return;
        }
    }
    Quad quad = read_quad(corner);
    BrumeCell cell = brume_cell_at(vec2(corner));
    if (!composite_on_plane(quad, cell)) {
        composite_off_plane(quad, cell);
    }
}

#version 450
// Writes the maps of bounced light. Fog scatters a share of the diffuse light straight on, so each
// cell gathers what comes from behind it towards the camera. A group takes one layer of one map, in
// one channel.

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    BouncePass pass;
};

#include "bounces/cells.glsl"
#include "output/atlas.glsl"

layout(local_size_x = BOUNCE_SIDE, local_size_y = BOUNCE_SIDE) in;

// As halves: the radiance that each cell scatters times its optical depth, and that depth.
shared uint sources[BOUNCE_CELLS];

vec2 source_at(vec3 texel) {
    vec3 first = floor(texel);
    vec2 sum = vec2(0.0);
    [[unroll]] for (int i = 0; i < 8; ++i) {
        vec3 corner = first + vec3(i & 1, i >> 1 & 1, i >> 2);
        vec3 weights = 1.0 - abs(texel - corner);
        sum += weights.x * weights.y * weights.z *
               unpackHalf2x16(sources[cell_index(uvec3(clamp(corner, 0.0, BOUNCE_SIDE - 1.0)))]);
    }
    return sum;
}

Equation solved(uvec3 cell) {
    return unpack_equation(
        brume_cells[equation_address(pass.cell_rows, gl_WorkGroupID.z, gl_WorkGroupID.y, cell)]);
}

// A thick volume's outline is a staircase of cells, whose light would mottle it. Cells count by
// what they lose, which is most at the skin, so the dark inside does not dim that.
struct Smoothed {
    float diffuse;
    float direct;
    float depth;
};

Smoothed smoothed(uvec3 cell) {
    vec4 sum = vec4(0.0, 0.0, 0.0, 1e-20);
    [[dont_unroll]] for (int z = -1; z <= 1; ++z) {
        [[unroll]] for (int i = 0; i < 9; ++i) {
            ivec3 offset = ivec3(i % 3 - 1, i / 3 - 1, z);
            uvec3 other = uvec3(clamp(ivec3(cell) + offset, 0, BOUNCE_SIDE - 1));
            Equation equation = solved(other);
            float depth = unpackHalf2x16(sources[cell_index(other)]).y;
            sum += exp2(-0.5 * dot(vec3(offset), vec3(offset))) * (equation.loss + 0.01 * depth) *
                   vec4(equation.source, equation.direct, depth, 1.0);
        }
    }
    sum /= sum.w;
    return Smoothed(sum.x, sum.y, sum.z);
}

void main() {
    uint channel = gl_WorkGroupID.y;
    BrumeFogMap map = brume_load_fog_map(brume_frame.first_bounce_map + gl_WorkGroupID.z);
    vec3 size_m = cell_size_m(map);
    float unit_m = min(min(size_m.x, size_m.y), size_m.z);
    [[unroll]] for (uint z = 0u; z < BOUNCE_SIDE; ++z) {
        uvec3 cell = uvec3(gl_LocalInvocationID.xy, z);
        Cell medium = load_cell(gl_WorkGroupID.z, channel, cell, size_m);
        float radiance = medium.albedo * (solved(cell).source + solved(cell).direct);
        sources[cell_index(cell)] =
            brume_pack_halves(medium.thinned * unit_m * vec4(radiance, 1.0, 0.0, 0.0)).x;
    }
    barrier();

    uvec3 cell = uvec3(gl_LocalInvocationID.xy, gl_WorkGroupID.x);
    vec3 sight = brume_frame.pixel_footprint.y > 0.0
                     ? position_in(map, vec3(cell)) + 1e-6 * brume_frame.forward
                     : brume_frame.forward;
    Line line = line_along(cells_per_m(map, normalize(sight)));
    // The first half stride is the cell's own. Each after it fades out past the map's side.
    vec2 behind = vec2(0.0, 1.0);
    vec3 texel = vec3(cell);
    [[dont_unroll]] for (float share = 0.5; share > 0.0;) {
        vec2 source = source_at(texel) * (share * line.stride_m / unit_m);
        behind = vec2(behind.x + behind.y * source.x * brume_mean_decay(source.y),
                      behind.y * exp(-source.y));
        texel += line.stride;
        vec3 inside = 0.5 * BOUNCE_SIDE + 0.5 - abs(texel - 0.5 * (BOUNCE_SIDE - 1));
        share = min(min(min(inside.x, inside.y), inside.z), 1.0);
    }

    // In thick fog, all that is behind is close by.
    Smoothed near = smoothed(cell);
    float albedo = load_cell(gl_WorkGroupID.z, channel, cell, size_m).albedo;
    behind.x = mix(behind.x, albedo * (near.diffuse + near.direct * brume_mean_decay(near.depth)),
                   smoothstep(0.4, 1.2, near.depth));

    // Clear cells hold no light, so they count for little when the map is read between cells.
    float weight = min(8.0 * unpackHalf2x16(sources[cell_index(cell)]).y, 1.0) + 1.0 / 1024.0;
    map.corner.x += float(channel * BOUNCE_SIDE);
    store_in_atlas(map, cell, mix(near.diffuse, behind.x, brume_forward_share()), weight);
}

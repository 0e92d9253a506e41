// The cells of the maps of bounced light. brume_cells has the medium of every map's cells, as an
// albedo and an extinction, and then an equation for each cell and channel, whose source gives way
// to its solution.
#ifndef BRUME_CELLS_GLSL
#define BRUME_CELLS_GLSL

#include <brume/shaders/bounces.glsl>

const uint BOUNCE_CELLS = BOUNCE_SIDE * BOUNCE_SIDE * BOUNCE_SIDE;

// A cell's diffuse light J obeys  loss * J + sum of conductance * (J - a neighbour's J) = source.
struct Equation {
    vec3 conductances; // To the next cell along x, y and z.
    float direct;      // The mean radiance of the beams and their halos.
    float loss;
    float source;
};

// Godot's SPIR-V reader logs an error for a value that is indexed by a variable.
float channel_of(vec3 color, uint channel) {
    return channel == 0u ? color.r : channel == 1u ? color.g : color.b;
}

uint cell_index(uvec3 cell) {
    return (cell.z * BOUNCE_SIDE + cell.y) * BOUNCE_SIDE + cell.x;
}

uint medium_address(uint map, uvec3 cell) {
    return map * BOUNCE_CELLS + cell_index(cell);
}

uint equation_address(uint first, uint map, uint channel, uvec3 cell) {
    return first + (3u * map + channel) * BOUNCE_CELLS + cell_index(cell);
}

uvec4 pack_equation(Equation equation) {
    return uvec4(brume_pack_halves(vec4(equation.conductances, equation.direct)),
                 floatBitsToUint(vec2(equation.loss, equation.source)));
}

Equation unpack_equation(uvec4 words) {
    vec4 halves = brume_unpack_halves(words.xy);
    return Equation(halves.xyz, halves.w, uintBitsToFloat(words.z), uintBitsToFloat(words.w));
}

vec3 cell_size_m(BrumeFogMap map) {
    return 1.0 / vec3(length(map.u_row.xyz), length(map.v_row.xyz), length(map.w_row.xyz));
}

// The inverse of brume_texel_in. A map's rows are at right angles.
vec3 position_in(BrumeFogMap map, vec3 texel) {
    vec3 size_m = cell_size_m(map);
    return mat3(map.u_row.xyz, map.v_row.xyz, map.w_row.xyz) *
           ((texel - vec3(map.u_row.w, map.v_row.w, map.w_row.w)) * size_m * size_m);
}

vec3 cells_per_m(BrumeFogMap map, vec3 direction) {
    return direction * mat3(map.u_row.xyz, map.v_row.xyz, map.w_row.xyz);
}

// A line from a cell's centre, in strides that each cross one layer of cells.
struct Line {
    vec3 stride;
    float stride_m;
};

Line line_along(vec3 cells_per_m) {
    float stride_m = 1.0 / max(max(abs(cells_per_m.x), abs(cells_per_m.y)), abs(cells_per_m.z));
    return Line(cells_per_m * stride_m, stride_m);
}

// A cell's medium in one channel, less what is scattered straight on.
struct Cell {
    float extinction;
    // Thick fog reflects the same light however thick it is. So for light on its way in or out, a
    // cell is thinned until it can be crossed, which keeps the fog's skin from falling between
    // cells.
    float thinned;
    float albedo;
};

Cell load_cell(uint map, uint channel, uvec3 cell, vec3 size_m) {
    const float THICKEST = 2.0;
    vec4 medium = uintBitsToFloat(brume_cells[medium_address(map, cell)]);
    float lasting = channel_of(brume_lasting_share(medium.rgb), channel);
    float extinction = medium.a * lasting * channel_of(brume_tint_exponents(), channel);
    float excess = extinction * min(min(size_m.x, size_m.y), size_m.z) / THICKEST;
    return Cell(extinction, extinction * inversesqrt(1.0 + excess * excess),
                medium[channel] * (1.0 - brume_forward_share()) / lasting);
}

// Light bounces only within fog_map_reach of the camera. This is the share of a cell that is.
float share_within_reach(BrumeFogMap map, vec3 position) {
    vec3 size_m = cell_size_m(map);
    float distance_m = length(position) + 1e-9;
    vec3 outwards =
        (brume_texel_in(map, position) - brume_texel_in(map, vec3(0.0))) * size_m / distance_m;
    return clamp(0.5 +
                     (brume_frame.fog_map_reach - distance_m) / (dot(abs(outwards), size_m) + 1e-9),
                 0.0, 1.0);
}

#endif

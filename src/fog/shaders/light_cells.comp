#version 450
// Sets up the equation of each cell in the maps of bounced light. A group takes one layer of one
// map, in one channel. docs/light.md derives the equations.

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    BouncePass pass;
};

#include <brume/shaders/lamps.glsl>

#include "materials/linked_visibility.glsl"
#include "medium/suns.glsl"

#include "bounces/arrivals.glsl"
#include "bounces/cells.glsl"

layout(local_size_x = BOUNCE_SIDE, local_size_y = BOUNCE_SIDE) in;

// Of the map's cells, thinned.
shared float extinctions[BOUNCE_CELLS];

uint own_channel() {
    return gl_WorkGroupID.y;
}

float extinction_at(vec3 texel) {
    return extinctions[cell_index(uvec3(texel))];
}

// The optical depth beyond the cell. A `lean` moves the line sideways, by a share of a cell.
float depth_along(vec3 cell, Line line, float length_m, float lean) {
    float sum = 0.0;
    vec3 start = cell + lean + 0.5;
    // With the count known first, the loads need not wait for each other.
    vec3 room = mix(start, BOUNCE_SIDE - start, greaterThan(line.stride, vec3(0.0))) /
                (abs(line.stride) + 1e-9);
    float left =
        min(floor(min(min(room.x, room.y), room.z) - 1e-3), length_m / line.stride_m - 0.5);
    [[dont_unroll]] for (float first = 0.0; first < left; first += 4.0) {
        [[unroll]] for (int i = 0; i < 4; ++i) {
            float taken = first + float(i);
            uvec3 place = uvec3(max(start + (taken + 1.0) * line.stride, 0.0));
            sum += extinctions[cell_index(place) % BOUNCE_CELLS] * clamp(left - taken, 0.0, 1.0);
        }
    }
    return sum * line.stride_m;
}

// The mean over the cell of what gets along a line.
float transmittance_along(vec3 cell, Line line, float length_m, float lean) {
    return brume_mean_decay(extinction_at(cell) * min(line.stride_m, length_m)) *
           exp(-depth_along(cell, line, length_m, lean));
}

// The share of the light scattered in a cell that leaves the map untouched.
float escaping_share(vec3 cell, vec3 size_m) {
    // Gauss's two-point rule for each half of the sphere, and four ways round.
    float sum = 0.0;
    [[dont_unroll]] for (int i = 0; i < 16; ++i) {
        float z = (i & 4) == 0 ? BRUME_GAUSS_NODES.x : BRUME_GAUSS_NODES.y;
        vec2 level = (i & 4) == 0 ? vec2(float(i & 1), float(~i & 1))
                                  : vec2(0.70710678, (i & 1) == 0 ? 0.70710678 : -0.70710678);
        vec3 direction =
            vec3(level * ((i & 2) == 0 ? 1.0 : -1.0) * sqrt(1.0 - z * z), i < 8 ? z : -z);
        sum += transmittance_along(cell, line_along(direction / size_m), BRUME_FAR, 0.0);
    }
    return sum / 16.0;
}

// How fast diffuse light fades with optical depth. Conductances and losses are fitted to that
// exponential, so they hold however thick a cell is.
vec2 fading_rate(vec2 albedo) {
    return sqrt(3.0 * max(1.0 - albedo, 0.0));
}

// Diffusion across a cell's far face. Light crosses only as far as there is fog on one side to send
// it and on the other to take it, which two streams give.
float conductance(uint index, Cell own_cell, vec3 cell, vec3 axis, vec3 size_m) {
    const float LEAST_DEPTH = 0.08; // Clear air would conduct without limit, and stall the solver.
    float stride_m = dot(axis, size_m);
    float own = extinction_at(cell) * stride_m;
    vec2 sides = sqrt(3.0) * vec2(depth_along(cell, Line(axis, stride_m), BRUME_FAR, 0.0),
                                  depth_along(cell, Line(-axis, stride_m), BRUME_FAR, 0.0) + own);
    vec2 taken = 1.0 - exp(-sides);
    vec2 moments = max(taken - sides * exp(-sides), 0.0);
    Cell next = load_cell(index, own_channel(), uvec3(min(cell + axis, BOUNCE_SIDE - 1.0)), size_m);
    vec2 depths = 0.5 * stride_m * vec2(own_cell.extinction, next.extinction);
    float depth = max(depths.x + depths.y, LEAST_DEPTH);
    float fading = dot(depths, fading_rate(vec2(own_cell.albedo, next.albedo)));
    return 0.5 * dot(taken, moments.yx) / (3.0 * depth * stride_m) * exp(-fading) /
           brume_mean_decay(2.0 * fading);
}

vec2 span_in_map(BrumeFogMap map, vec3 position, vec3 direction) {
    return brume_span_in_box(brume_texel_in(map, position), cells_per_m(map, direction), vec3(-0.5),
                             vec3(BOUNCE_SIDE - 0.5));
}

// The optical depth of the other maps' cells on the way to a light. Volumes in this map's own box
// are among its cells, unless it is the global fog's.
float depth_in_others(BrumeFogMap own, vec3 position, Arrival arrival) {
    const float STEPS = 12.0;
    float leaves_m =
        own.kind == BRUME_MAP_OF_VOLUMES ? span_in_map(own, position, arrival.to_light).y : 0.0;
    float sum = 0.0;
    [[dont_unroll]] for (uint index = 0u; index < pass.map_count; ++index) {
        BrumeFogMap map = brume_load_fog_map(brume_frame.first_bounce_map + index);
        vec2 span = brume_overlap(
            span_in_map(map, position, arrival.to_light),
            vec2(map.kind == BRUME_MAP_OF_VOLUMES ? leaves_m : 0.0, arrival.distance_m));
        float step_m = (span.y - span.x) / STEPS;
        [[dont_unroll]] for (float i = 0.5; index != gl_WorkGroupID.z && step_m > 0.0 && i < STEPS;
                             ++i) {
            vec3 texel = brume_texel_in(map, position + arrival.to_light * (span.x + i * step_m));
            sum += step_m * load_cell(index, own_channel(),
                                      uvec3(clamp(texel + 0.5, 0.0, BOUNCE_SIDE - 1.0)),
                                      cell_size_m(map))
                                .thinned;
        }
    }
    return sum;
}

// The mean radiance of the beams and their halos in a cell.
float direct_light(BrumeFogMap map, vec3 cell, vec3 size_m) {
    vec3 position = position_in(map, cell);
    float blur_m = 0.45 * pow(size_m.x * size_m.y * size_m.z, 1.0 / 3.0);
    float sum = 0.0;
    [[dont_unroll]] for (uint i = 0u; i < brume_frame.sun_count + map.lamp_count; ++i) {
        Arrival arrival;
        if (!HAS_LAMPS || i < brume_frame.sun_count) {
            arrival = arrival_from_sun(brume_frame.suns[i], position, brume_frame.up, 0.0);
        } else {
            uint lamp = brume_words[map.edges + map.step_count + 1u + i - brume_frame.sun_count];
            arrival =
                arrival_from_lamp(brume_load_lamp(lamp), position, brume_frame.up, 0.0, blur_m);
        }
        if (arrival.light[own_channel()] != 0.0) {
            Line line = line_along(cells_per_m(map, arrival.to_light));
            // Two lines, so that the steps of the cells' outline do not shade them in stripes.
            float through = 0.5 * (transmittance_along(cell, line, arrival.distance_m, -0.25) +
                                   transmittance_along(cell, line, arrival.distance_m, 0.25));
            sum += arrival.light[own_channel()] * through *
                   exp(-depth_in_others(map, position, arrival));
        }
    }
    return max(sum, 0.0);
}

void main() {
    uint index = gl_WorkGroupID.z;
    BrumeFogMap map = brume_load_fog_map(brume_frame.first_bounce_map + index);
    vec3 size_m = cell_size_m(map);
    [[unroll]] for (uint z = 0u; z < BOUNCE_SIDE; ++z) {
        uvec3 cell = uvec3(gl_LocalInvocationID.xy, z);
        extinctions[cell_index(cell)] = load_cell(index, own_channel(), cell, size_m).thinned;
    }
    barrier();

    uvec3 cell = uvec3(gl_LocalInvocationID.xy, gl_WorkGroupID.x);
    // Equations are scaled by this, which brings their conductances within a half's range.
    float unit_m = min(min(size_m.x, size_m.y), size_m.z);
    Cell own = load_cell(index, own_channel(), cell, size_m);
    float depth = own.thinned * unit_m;
    Equation equation = Equation(vec3(0.0), 0.0, 0.0, 0.0);
    [[dont_unroll]] for (int i = 0; i < 3; ++i) {
        vec3 axis = vec3(equal(ivec3(i), ivec3(0, 1, 2)));
        equation.conductances +=
            axis * (unit_m * conductance(index, own, vec3(cell), axis, size_m));
    }
    if (depth > 0.0) {
        float escaping = escaping_share(vec3(cell), size_m);
        float fading = own.extinction * unit_m * fading_rate(vec2(own.albedo)).x;
        float absorbed = own.extinction * unit_m * (1.0 - own.albedo) * 2.0 *
                         brume_mean_decay(fading) / (1.0 + exp(-fading));
        equation.direct = direct_light(map, vec3(cell), size_m);
        equation.loss = absorbed + depth * own.albedo * escaping;
        equation.source = depth * own.albedo * (1.0 - escaping) * equation.direct;
    }
    brume_cells[equation_address(pass.cell_rows, index, own_channel(), cell)] =
        pack_equation(equation);
}

#version 450
// Solves the equations of a map of bounced light, in one channel, within one group. Each thread
// solves its line of cells exactly, given its neighbours' light. The lines take turns as the
// squares of a chessboard do, and overshoot.

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    BouncePass pass;
};

#include "bounces/cells.glsl"

layout(local_size_x = BOUNCE_SIDE * BOUNCE_SIDE) in;

// The best for the slowest case, a full box of thick white fog, whose error it cuts by 0.6 a sweep.
const float OVERSHOOT = 1.6;
const uint SWEEPS = 12u;

shared float light[BOUNCE_CELLS];

uint address_of(uvec2 line, uint z) {
    return equation_address(pass.cell_rows, gl_WorkGroupID.y, gl_WorkGroupID.x, uvec3(line, z));
}

Equation equation_of(uvec2 line, uint z) {
    return unpack_equation(brume_cells[address_of(line, z)]);
}

void main() {
    // The threads of one colour come together, so that whole subgroups rest.
    const uint HALF = BOUNCE_SIDE / 2;
    uint color = gl_LocalInvocationIndex / (HALF * BOUNCE_SIDE);
    uint y = gl_LocalInvocationIndex / HALF % BOUNCE_SIDE;
    uvec2 line = uvec2(gl_LocalInvocationIndex % HALF * 2u + (y + color) % 2u, y);
    // The last cells conduct nothing onwards, so the map's sides can wrap round.
    uvec2 before = (line + (BOUNCE_SIDE - 1)) % BOUNCE_SIDE;
    uvec2 after = (line + 1u) % BOUNCE_SIDE;

    // What Thomas's algorithm needs that does not change from sweep to sweep.
    uvec2 sideways[BOUNCE_SIDE];
    float sources[BOUNCE_SIDE];
    float inverse_pivots[BOUNCE_SIDE];
    float onwards[BOUNCE_SIDE];
    float left_over = 0.0;
    [[unroll]] for (uint z = 0u; z < BOUNCE_SIDE; ++z) {
        Equation equation = equation_of(line, z);
        vec4 sides =
            vec4(equation.conductances.xy, equation_of(uvec2(before.x, y), z).conductances.x,
                 equation_of(uvec2(line.x, before.y), z).conductances.y);
        sideways[z] = brume_pack_halves(sides);
        sources[z] = equation.source;
        float leak = equation.loss + dot(sides, vec4(1.0)) + left_over + 1e-12;
        inverse_pivots[z] = 1.0 / (leak + equation.conductances.z);
        onwards[z] = equation.conductances.z * inverse_pivots[z];
        left_over = leak * onwards[z];
        light[cell_index(uvec3(line, z))] = 0.0;
    }

    [[dont_unroll]] for (uint turn = 0u; turn < 2u * SWEEPS; ++turn) {
        barrier();
        if (turn % 2u == color) {
            float partial[BOUNCE_SIDE];
            float carried = 0.0;
            [[unroll]] for (uint z = 0u; z < BOUNCE_SIDE; ++z) {
                vec4 beside = vec4(light[cell_index(uvec3(after.x, y, z))],
                                   light[cell_index(uvec3(line.x, after.y, z))],
                                   light[cell_index(uvec3(before.x, y, z))],
                                   light[cell_index(uvec3(line.x, before.y, z))]);
                carried += sources[z] + dot(brume_unpack_halves(sideways[z]), beside);
                partial[z] = carried * inverse_pivots[z];
                carried *= onwards[z];
            }
            // Overshooting first or last would leave a chessboard in the light.
            float gain = turn < 2u || turn >= 2u * SWEEPS - 2u ? 1.0 : OVERSHOOT;
            float solved = 0.0;
            [[unroll]] for (int z = BOUNCE_SIDE - 1; z >= 0; --z) {
                solved = partial[z] + onwards[z] * solved;
                uint own = cell_index(uvec3(line, z));
                light[own] += gain * (solved - light[own]);
            }
        }
    }

    [[dont_unroll]] for (uint z = 0u; z < BOUNCE_SIDE; ++z) {
        brume_cells[address_of(line, z)].w =
            floatBitsToUint(max(light[cell_index(uvec3(line, z))], 0.0));
    }
}

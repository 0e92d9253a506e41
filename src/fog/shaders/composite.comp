#version 450
// Applies the grid to the target. A strip lies in one cell, whose columns are read once for each
// surface that the strip shows.

#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_vote : require

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    CompositePass pass;
};

#include "output/strips.glsl"
#include "output/core_light.glsl"

#include <brume/shaders/grid.glsl>

// A key orders as a pixel's nearness does, and ends in its place in the quad's strip.
const uint PLACE_BITS = 31u;
const uint DONE = 0x7F000000u;

// The farthest pixel leads, since the grid may go no deeper than it needs.
uint leader_of(uint keys[STRIP_STEPS]) {
    uint key = keys[0];
    [[unroll]] for (int i = 1; i < STRIP_STEPS; ++i) { key = min(key, keys[i]); }
    return key | uint(thread_index() & 3);
}

vec2 pixel_of_key(ivec2 origin, uint key) {
    return vec2(origin + ivec2(key & 1u, (key & PLACE_BITS) >> 1));
}

// The fog in front of one surface, along the top and the bottom of a cell, at this thread's x.
struct CellRows {
    BrumeSurface surface;
    BrumeReading upper;
    BrumeReading lower;
};

CellRows read_alone(BrumeCell cell, ivec2 origin, uint leader, float across) {
    BrumeCorners corners =
        brume_read_corners(cell, pixel_of_key(origin, leader), uintBitsToFloat(leader));
    return CellRows(corners.surface,
                    brume_mix_readings(corners.readings[0], corners.readings[1], across),
                    brume_mix_readings(corners.readings[2], corners.readings[3], across));
}

// Without a branch.
BrumeReading either(bool is_first, BrumeReading first, BrumeReading second) {
    return BrumeReading(mix(second.fog, first.fog, bvec4(is_first)),
                        mix(second.trust, first.trust, is_first));
}

// Each thread of the quad reads one column. Vulkan does not promise that threads which part ever
// come together again, so here and in the loop around it, a subgroup takes each branch as one.
CellRows read_with_quad(BrumeCell cell, ivec2 origin, uint leader, float across) {
    leader = min(leader, subgroupQuadSwapHorizontal(leader));
    leader = min(leader, subgroupQuadSwapVertical(leader));
    vec2 pixel = pixel_of_key(origin, leader);
    float nearness = uintBitsToFloat(leader);
    ivec2 side = quad_offset(thread_index());
    BrumeCorner corner = brume_corner(cell, thread_index() & 3);
    float clearance = brume_clearance(corner, pixel, nearness);
    vec3 votes = brume_vote(corner, clearance);
    votes += subgroupQuadSwapHorizontal(votes);
    BrumeSurface surface = brume_surface(pixel, nearness, votes + subgroupQuadSwapVertical(votes));

    BrumeReading own = BrumeReading(corner.fog, 1.0);
    bool is_on_surface = abs(clearance) <= 1.0;
    if (!subgroupAll(is_on_surface)) {
        own =
            either(is_on_surface, own,
                   brume_read_slices(corner, clearance, surface, brume_ray_through(corner.pixel)));
    }
    BrumeReading beside =
        BrumeReading(subgroupQuadSwapHorizontal(own.fog), subgroupQuadSwapHorizontal(own.trust));
    own = brume_mix_readings(own, beside, side.x == 0 ? across : 1.0 - across);
    BrumeReading other =
        BrumeReading(subgroupQuadSwapVertical(own.fog), subgroupQuadSwapVertical(own.trust));
    return CellRows(surface, either(side.y == 0, own, other), either(side.y == 0, other, own));
}

// Gives the pixels that lie on the rows' surface their fog, and marks their keys as done.
void fill_surface(CellRows rows, BrumeCell cell, vec2 first, float leniency,
                  inout uint keys[STRIP_STEPS], inout vec4 fog[STRIP_STEPS]) {
    vec4 top = brume_row_fog(rows.upper, rows.lower);
    vec4 per_row = (brume_row_fog(rows.lower, rows.upper) - top) / cell.size.y;
    BrumeSurface surface = rows.surface;
    float expected = surface.nearness + dot(surface.slope, first - surface.pixel);
    float tolerance = leniency * brume_same_surface_within(surface.nearness) +
                      abs(surface.slope.x) + abs(surface.slope.y);
    [[unroll]] for (int i = 0; i < STRIP_STEPS; ++i) {
        float miss = uintBitsToFloat(keys[i]) - (expected + surface.slope.y * float(2 * i));
        bool is_elsewhere = any(bvec2(abs(miss) > tolerance, keys[i] == DONE));
        fog[i] = mix(top + per_row * (first.y - cell.corner.y + float(2 * i)), fog[i],
                     bvec4(is_elsewhere));
        keys[i] = is_elsewhere ? keys[i] : DONE;
    }
}

// Finds the fog in front of each pixel. `origin` is the quad's first.
void read_grid(Strip strip, ivec2 origin, out vec4 fog[STRIP_STEPS]) {
    BrumeCell cell = brume_cell_at(vec2(min(origin, brume_frame.last_pixel)));
    vec2 first = vec2(strip.first);
    float across = (first.x - cell.corner.x) / cell.size.x;
    uint keys[STRIP_STEPS];
    [[unroll]] for (int i = 0; i < STRIP_STEPS; ++i) {
        float nearness = nearness_of(depth_texel(pixel_of(strip, i)), first + vec2(0, 2 * i));
        keys[i] = mix(DONE, floatBitsToUint(nearness) & ~PLACE_BITS | uint(4 * i), i < strip.count);
    }
    // A slope that no column knows would take a turn for each pixel, so later turns take in more.
    const float MOST_LENIENT = 8.0;
    float leniency = 0.5;
    uint leader = leader_of(keys);
    bool goes_on;
    [[dont_unroll]] do {
        CellRows rows;
        if (HAS_QUAD_OPERATIONS) {
            rows = read_with_quad(cell, origin, leader, across);
        } else {
            rows = read_alone(cell, origin, leader, across);
        }
        fill_surface(rows, cell, first, clamp(leniency, 1.0, MOST_LENIENT), keys, fog);
        leniency *= 2.0;
        leader = leader_of(keys);
        goes_on = leader < DONE;
        if (HAS_QUAD_OPERATIONS) {
            goes_on = subgroupAny(goes_on);
        }
    } while (goes_on);
}

// A strip lies in one square, or in two.
void add_core_light(Strip strip, inout vec4 fog[STRIP_STEPS]) {
    uvec2 first = uvec2(min(strip.first, brume_frame.last_pixel));
    uint last_row = uint(min(pixel_of(strip, STRIP_STEPS - 1).y, brume_frame.last_pixel.y));
    uvec2 entries =
        pass.core_slots + first.x / BRUME_CORE_BIN_PIXELS +
        uvec2(first.y, last_row) / BRUME_CORE_BIN_PIXELS * brume_frame.core_bins_per_row;
    uvec2 slots = uvec2(brume_words[entries.x], brume_words[entries.y]);
    if (slots == uvec2(BRUME_NONE)) {
        return;
    }
    uint bits[STRIP_STEPS];
    [[unroll]] for (int i = 0; i < STRIP_STEPS; ++i) {
        uvec2 pixel = first + uvec2(0, 2 * i);
        uint slot = (pixel.y ^ first.y) < BRUME_CORE_BIN_PIXELS ? slots.x : slots.y;
        bits[i] = slot != BRUME_NONE ? brume_core_pixels[core_light_address(slot, pixel)] : 0u;
    }
    [[unroll]] for (int i = 0; i < STRIP_STEPS; ++i) {
        vec3 roots = brume_unpack_roots(bits[i]);
        fog[i].rgb += roots * roots;
    }
}

// The first pixel of this thread's quad, and the row below its strip. No strip lies in two cells.
ivec3 corner_and_end() {
    float strip = float(gl_WorkGroupID.y);
    float cell = floor((strip + 0.5) / float(pass.strips_per_cell));
    float cell_top = cell * brume_frame.cell_pixels.y;
    float top = cell_top + (strip - cell * float(pass.strips_per_cell)) * float(2 * STRIP_STEPS);
    return ivec3(strip_x(), top,
                 min(top + float(2 * STRIP_STEPS), cell_top + brume_frame.cell_pixels.y));
}

// A bit for each lattice that has a traced block by the strip. A strip is too short to meet more
// than two blocks across and three down.
uint lattices_at(Strip strip) {
    vec2 top = vec2(min(strip.first, brume_frame.last_pixel));
    vec2 bottom = vec2(min(pixel_of(strip, max(strip.count - 1, 0)), brume_frame.last_pixel));
    uint lattices = pass.rehearsed_lattices;
    [[unroll]] for (uint i = 0u; i < BRUME_SPATIAL_LATTICES; ++i) {
        if (i < brume_frame.lattice_count) {
            BrumeLattice lattice = brume_frame.lattices[i];
            uvec2 first = brume_node_before(lattice, top);
            uint last_row = brume_node_before(lattice, bottom).y + 1u;
            uint bits = 0u;
            [[unroll]] for (uint step = 0u; step <= i + 1u; ++step) {
                uint address = brume_node_address(
                    lattice, uvec2(first.x, first.y + (last_row - first.y) * step / (i + 1u)));
                bits |= brume_details[address].y | brume_details[address + 1u].y;
            }
            lattices |= uint(bits != 0u) << i;
        }
    }
    return lattices;
}

void main() {
    ivec3 place = corner_and_end();
    Strip strip = strip_at(place.xy, place.z);
    uint lattices = lattices_at(strip);
    vec4 fog[STRIP_STEPS];
    read_grid(strip, place.xy, fog);
    bool settles = brume_frame.settled_blocks != uvec2(0u);
    bool refines = lattices != 0u || brume_frame.has_sharp_phase != 0u || settles;
    [[dont_unroll]] for (int i = 0; refines && i < STRIP_STEPS; ++i) {
        ivec2 pixel = min(pixel_of(strip, i), brume_frame.last_pixel);
        vec4 refined = brume_refined(fog[0], vec2(pixel), nearness_at(pixel), lattices);
        shift_in(fog, settles ? brume_settled(refined, uvec2(pixel)) : refined);
    }
    if (HAS_LAMPS && pass.core_slots != 0u) {
        add_core_light(strip, fog);
    }
    write_strip(strip, fog);
}

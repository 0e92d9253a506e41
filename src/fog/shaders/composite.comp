#version 450
// Applies the grid to the target. A strip lies in one cell, so the threads of its quad read one
// column each, once for each surface that the strip shows.

#extension GL_KHR_shader_subgroup_quad : require

#define CORE_LIGHT_ACCESS readonly

#include "strips.glsl"
#include "core_light.glsl"

#include <brume/shaders/grid.glsl>

uint quad_min(uint value) {
    value = min(value, subgroupQuadSwapHorizontal(value));
    return min(value, subgroupQuadSwapVertical(value));
}

vec3 quad_sum(vec3 value) {
    value += subgroupQuadSwapHorizontal(value);
    return value + subgroupQuadSwapVertical(value);
}

// A key orders as a pixel's nearness does, and ends in its place in the strip.
const uint PLACE_BITS = 31u;
const uint DONE = 0x7F000000u;

// The farthest pixel leads, since the grid may go no deeper than it needs.
uint leader_of(uint keys[STEPS]) {
    uint key = keys[0];
    [[unroll]] for (int i = 1; i < STEPS; ++i) { key = min(key, keys[i]); }
    return quad_min(key | uint(thread_index() & 3));
}

// Finds the fog in front of each pixel. `origin` is the quad's first.
void read_grid(Strip strip, ivec2 origin, out vec4 fog[STEPS]) {
    BrumeCell cell = brume_cell_at(vec2(min(origin, brume_frame.last_pixel)));
    BrumeCorner corner = brume_corner(cell, thread_index() & 3);
    // From this thread's corner of the cell towards the opposite one.
    vec2 pace = (1.0 - 2.0 * vec2(quad_offset(thread_index()))) / cell.size;
    vec2 first = vec2(strip.first);
    vec2 away = (first - corner.pixel) * pace;

    uint keys[STEPS];
    [[unroll]] for (int i = 0; i < STEPS; ++i) {
        float nearness = nearness_of(depth_texel(pixel_of(strip, i)), first + vec2(0, 2 * i));
        keys[i] = i < strip.count ? floatBitsToUint(nearness) & ~PLACE_BITS | uint(4 * i) : DONE;
    }
    uint leader = leader_of(keys);
    // A slope that no column knows would take a turn for each pixel, so later turns take in more.
    float leniency = 0.5;
    [[dont_unroll]] do {
        vec2 pixel = vec2(origin + ivec2(leader & 1u, (leader & PLACE_BITS) >> 1));
        float nearness = uintBitsToFloat(leader);
        float clearance = brume_clearance(corner, pixel, nearness);
        BrumeSurface surface =
            brume_surface(pixel, nearness, quad_sum(brume_vote(corner, clearance)));
        BrumeReading row =
            brume_read_column(corner, clearance, surface, brume_ray_through(corner.pixel));
        row = brume_mix_readings(row,
                                 BrumeReading(subgroupQuadSwapHorizontal(row.fog),
                                              subgroupQuadSwapHorizontal(row.trust)),
                                 away.x);
        BrumeReading other =
            BrumeReading(subgroupQuadSwapVertical(row.fog), subgroupQuadSwapVertical(row.trust));
        vec4 on_row = brume_row_fog(row, other);
        vec4 change = brume_row_fog(other, row) - on_row;

        float expected = nearness + dot(surface.slope, first - pixel);
        float tolerance = clamp(leniency, 1.0, 8.0) * brume_same_surface_within(nearness) +
                          abs(surface.slope.x) + abs(surface.slope.y);
        [[unroll]] for (int i = 0; i < STEPS; ++i) {
            float miss = uintBitsToFloat(keys[i]) - (expected + surface.slope.y * float(2 * i));
            bool is_elsewhere = abs(miss) > tolerance;
            fog[i] = mix(on_row + change * (away.y + pace.y * float(2 * i)), fog[i],
                         bvec4(is_elsewhere));
            keys[i] = is_elsewhere ? keys[i] : DONE;
        }
        leader = leader_of(keys);
        leniency *= 2.0;
    } while (leader < DONE);
}

// A strip lies in one square, or in two.
void add_core_light(Strip strip, inout vec4 fog[STEPS]) {
    uvec2 first = uvec2(min(strip.first, brume_frame.last_pixel));
    uint last_row = uint(min(pixel_of(strip, STEPS - 1).y, brume_frame.last_pixel.y));
    uvec2 entries =
        pass.core_slots + first.x / BRUME_CORE_BIN_PIXELS +
        uvec2(first.y, last_row) / BRUME_CORE_BIN_PIXELS * brume_frame.core_bins_per_row;
    uvec2 slots = uvec2(brume_bins[entries.x], brume_bins[entries.y]);
    if (slots == uvec2(BRUME_NONE)) {
        return;
    }
    uint bits[STEPS];
    [[unroll]] for (int i = 0; i < STEPS; ++i) {
        uvec2 pixel = first + uvec2(0, 2 * i);
        uint slot = (pixel.y ^ first.y) < BRUME_CORE_BIN_PIXELS ? slots.x : slots.y;
        bits[i] = slot != BRUME_NONE ? core_light[core_light_address(slot, pixel)] : 0u;
    }
    [[unroll]] for (int i = 0; i < STEPS; ++i) { fog[i].rgb += unpack_core_light(bits[i]); }
}

// The first pixel of this thread's quad, and the row below its strip. No strip lies in two cells.
ivec3 corner_and_end() {
    float strip = float(gl_WorkGroupID.y);
    float cell = floor((strip + 0.5) / float(pass.strips_per_cell));
    float cell_top = cell * brume_frame.cell_pixels.y - brume_frame.grid_offset.y;
    float top = cell_top + (strip - cell * float(pass.strips_per_cell)) * float(2 * STEPS);
    return ivec3(strip_x(), max(top, 0.0),
                 min(top + float(2 * STEPS), cell_top + brume_frame.cell_pixels.y));
}

void main() {
    ivec3 place = corner_and_end();
    Strip strip = strip_at(place.xy, place.z);
    vec4 fog[STEPS];
    read_grid(strip, place.xy, fog);
    [[dont_unroll]] for (int i = 0; brume_refines_pixels() && i < STEPS; ++i) {
        ivec2 pixel = min(pixel_of(strip, i), brume_frame.last_pixel);
        shift_in(fog, brume_refined(fog[0], vec2(pixel), nearness_at(pixel)));
    }
    if (HAS_LAMPS && pass.core_square_count > 0u) {
        add_core_light(strip, fog);
    }
    write_strip(strip, fog);
}

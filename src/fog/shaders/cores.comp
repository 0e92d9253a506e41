#version 450
// Works out the light of lamp cores for each pixel of the squares that hold any. Without
// HAS_VOLUMES it reads nothing of the grid, and so can run beside it.

#define BRUME_INDEXES_FRAME

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    CoresPass pass;
};

uint brume_frame_index() {
    return HIDES_FRAME ? pass.square_count >> 31 : 0u;
}

#include "output/core_light.glsl"

#include <brume/shaders/cores.glsl>

// A subgroup of 32 takes 8x4 pixels, which fewer cores touch than a long row.
layout(local_size_x = CORE_GROUP_WIDTH, local_size_y = CORE_GROUP_HEIGHT) in;

void main() {
    const uvec2 PARTS = BRUME_CORE_BIN_PIXELS / gl_WorkGroupSize.xy;
    uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    uint slot = group / (PARTS.x * PARTS.y);
    if (slot >= pass.square_count) {
        return;
    }
    uint square = brume_words[pass.squares + slot];
    uvec2 part = uvec2(group, group / PARTS.x) % PARTS;
    uvec2 own = uvec2(square & 0xFFFFu, square >> 16) * BRUME_CORE_BIN_PIXELS +
                part * gl_WorkGroupSize.xy + gl_LocalInvocationID.xy;
    vec2 pixel = vec2(min(ivec2(own), brume_frame.last_pixel));
    vec3 light = brume_core_light(brume_ray_through(pixel), pixel, nearness_at(ivec2(pixel)));
    brume_core_pixels[core_light_address(slot, own)] =
        brume_pack_roots(bounded(vec4(light, 0.0), HALF_MAX).rgb);
}

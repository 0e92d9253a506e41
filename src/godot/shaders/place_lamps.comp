// Moves each lamp's shadow maps to its rectangle of the atlas, which only Godot's light buffers
// know. A group takes one lamp.
#version 460
#extension GL_GOOGLE_include_directive : require

#include <brume/shaders/types.glsl>

#include "place_lamps.glsl"

layout(local_size_x = 64) in;

// clang-format off
layout(binding = 0, std140) uniform frame_block { BrumeFrame brume_frame; };
layout(binding = 1, std430) restrict buffer rows_block { uvec4 brume_rows[]; };
layout(binding = 2, std430) restrict readonly buffer omni_block { vec4 omni_rows[]; };
layout(binding = 3, std430) restrict readonly buffer spot_block { vec4 spot_rows[]; };
layout(push_constant) uniform pass_block { PlaceLampsPass pass; };
// clang-format on

#include <brume/shaders/records.glsl>

shared uint first_match;

vec4 godot_row(bool is_spot, uint entry, uint row) {
    uint index = entry * pass.entry_rows + row;
    return is_spot ? spot_rows[index] : omni_rows[index];
}

vec3 in_view_axes(vec3 vector) {
    return vec3(dot(pass.view_axes[0].xyz, vector), dot(pass.view_axes[1].xyz, vector),
                dot(pass.view_axes[2].xyz, vector));
}

bool is_entry_of(BrumeLight lamp, bool is_spot, uint entry) {
    vec3 camera = vec3(pass.view_axes[0].w, pass.view_axes[1].w, pass.view_axes[2].w);
    vec3 position = in_view_axes(lamp.position + (brume_frame.eye - camera));
    float rounding_m = 1e-3 + 4e-6 * (length(camera) + length(position));
    vec4 place = godot_row(is_spot, entry, pass.position_row);
    bool has_its_cone = distance(godot_row(is_spot, entry, pass.direction_row).xyz,
                                 in_view_axes(lamp.direction)) < 1e-2 &&
                        abs(godot_row(is_spot, entry, pass.cone_row).y - lamp.cos_outer) < 1e-4;
    return distance(place.xyz, position) < rounding_m && abs(place.w * lamp.range - 1.0) < 1e-3 &&
           (has_its_cone || !is_spot);
}

void place_map(uint index, vec4 rectangle, bool has_border) {
    BrumeShadowMap map = brume_load_shadow_map(index);
    vec2 texel = 1.0 / map.image.texels;
    rectangle += has_border ? vec4(texel, -2.0 * texel) : vec4(0.0);
    uint first = brume_frame.shadow_map_rows + BRUME_SHADOW_MAP_ROWS * index;
    brume_rows[first + MAP_U_ROW] =
        floatBitsToUint(rectangle.x * map.w_row + rectangle.z * map.u_row);
    brume_rows[first + MAP_V_ROW] =
        floatBitsToUint(rectangle.y * map.w_row + rectangle.w * map.v_row);
    brume_rows[first + MAP_LOW_ROW].xy = floatBitsToUint(rectangle.xy + 0.5 * texel);
    brume_rows[first + MAP_HIGH_ROW].xy =
        floatBitsToUint(rectangle.xy + rectangle.zw - 0.5 * texel);
}

void main() {
    uint index = gl_WorkGroupID.x;
    bool is_in_view = index * BRUME_LAMP_ROWS < brume_frame.shadow_map_rows;
    BrumeLight lamp = brume_load_lamp(is_in_view ? index : 0u);
    bool has_maps = is_in_view && lamp.shadow_map_count > 0u;
    bool is_spot = lamp.cos_outer >= -1.0;
    if (gl_LocalInvocationIndex == 0u) {
        first_match = BRUME_NONE;
    }
    barrier();
    // The buffers have no count, and earlier frames' entries follow this one's.
    for (uint entry = gl_LocalInvocationIndex; has_maps && entry < pass.entry_count;
         entry += gl_WorkGroupSize.x) {
        if (is_entry_of(lamp, is_spot, entry)) {
            atomicMin(first_match, entry);
        }
    }
    barrier();
    if (!has_maps || gl_LocalInvocationIndex > 0u) {
        return;
    }
    if (first_match == BRUME_NONE || godot_row(is_spot, first_match, pass.cone_row).w == 0.0) {
        // Godot culled the lamp, or had no room for its shadows.
        brume_rows[index * BRUME_LAMP_ROWS + LAMP_MAPS_ROW].y = 0u;
        return;
    }
    vec4 rectangle = godot_row(is_spot, first_match, pass.rectangle_row);
    place_map(lamp.first_shadow_map, rectangle, !is_spot);
    if (!is_spot) {
        // An omni's entry has the step to its second half in place of a direction.
        rectangle.xy += godot_row(is_spot, first_match, pass.direction_row).xy;
        place_map(lamp.first_shadow_map + 1u, rectangle, true);
    }
}

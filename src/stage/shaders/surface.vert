#version 460
// With SHADOW it passes on only what shadow.frag needs.
#include "surface_set.glsl"

layout(push_constant) uniform Push {
    mat4 clip_from_world;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 vertex_uv;
layout(location = 2) in vec4 vertex_color;
layout(location = 0) flat out uint instance_index;
layout(location = 1) out vec2 uv;
layout(location = 2) out vec4 tint;
#ifdef SHADOW
layout(location = 3) out vec4 map_clip;
layout(location = 4) flat out vec4 camera_clip;
layout(location = 5) flat out float depth_per_ndc;
#else
layout(location = 3) in vec3 vertex_normal;
layout(location = 3) out vec3 normal;
#endif
#ifdef BLEND
layout(location = 4) out vec3 world_position;
#endif

void main() {
    mat4 world_from_part = instances[gl_InstanceIndex].world_from_part;
    vec4 world = world_from_part * vec4(position, 1.0);
    gl_Position = clip_from_world * world;
    instance_index = gl_InstanceIndex;
    uv = vertex_uv;
    tint = vertex_color;
#ifdef SHADOW
    map_clip = gl_Position;
    // An orthographic camera is a direction, with w = 0.
    camera_clip = clip_from_world * (globals.world_from_view * globals.view_from_clip[2]);
    mat4 rows = transpose(clip_from_world);
    depth_per_ndc = length(rows[2].xyz * rows[3].w - rows[3].xyz * rows[2].w) / length(rows[0].xyz);
#else
    // The cofactor matrix: the inverse transpose times the determinant, and fine for a flat part.
    // Mirroring flips it just as it flips the winding, so it always faces the rasteriser's front.
    mat3 m = mat3(world_from_part);
    normal = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * vertex_normal;
#endif
#ifdef BLEND
    world_position = world.xyz;
#endif
}

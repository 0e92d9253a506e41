#version 450
// Puffs that rise from the braziers, the farthest brazier's first.

#include "scene.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 corner_and_opacity;

void main() {
    uint brazier = 3u - uint(gl_InstanceIndex) / 12u;
    float age = fract(0.12 * seconds + float(gl_InstanceIndex) / 12.0);
    vec3 center = vec3(brazier % 2u == 0u ? -3.0 : 3.0, 0.9, -3.0 - 7.0 * float(brazier)) +
                  age * vec3(1.5 * random(gl_InstanceIndex) - 0.3, 4.5, 0.0);
    vec2 corner = 2.0 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1.0;
    position = center + vec3(corner * (0.35 + 1.1 * age), 0.0) * mat3(view_from_world);
    corner_and_opacity = vec3(corner, min(20.0 * age, 1.0 - age));
    gl_Position = clip_from_world[0] * vec4(position, 1.0);
}

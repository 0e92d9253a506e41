#version 450

#include "scene.glsl"

layout(location = 0) in vec3 position;
layout(location = 0) out vec4 color;

void main() {
    vec3 normal = normalize(cross(dFdy(position), dFdx(position)));
    color = vec4(vec3(0.3, 0.27, 0.24) * light_on(position, normal), 1.0);
}

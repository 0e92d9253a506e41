#version 450

#include "draw.glsl"

layout(location = 0) out vec4 result;

void main() {
    result = pixel_input();
}

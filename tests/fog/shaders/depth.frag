#version 450

#include "draw.glsl"

void main() {
    gl_FragDepth = pixel_input().x;
}

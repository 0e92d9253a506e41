#version 460
#include "material.glsl"

void main() {
    if (textured_color().a < instances[instance_index].alpha_cutoff) {
        discard;
    }
}

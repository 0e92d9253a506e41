#version 450
// A ruined hall, with wires thinner than a pixel strung across it.

#include "scene.glsl"

layout(push_constant) uniform Draw {
    uint matrix_index;
};

layout(location = 0) out vec3 position;

// Its centre and its size.
mat2x3 box(uint index) {
    float k = float(index);
    if (index == 0u) { // The ground.
        return mat2x3(0.0, -0.5, 0.0, 400.0, 1.0, 400.0);
    }
    if (index <= 22u) { // Two rows of pillars.
        return mat2x3(index % 2u == 0u ? -7.0 : 7.0, 4.0, 4.0 - 4.0 * floor((k - 1.0) / 2.0), 1.2,
                      8.0, 1.2);
    }
    if (index <= 24u) { // Their lintels.
        return mat2x3(index == 23u ? -7.0 : 7.0, 8.6, -16.0, 1.6, 1.2, 42.0);
    }
    if (index <= 45u) { // What is left of the roof.
        vec2 panel = vec2((index - 25u) % 7u, (index - 25u) / 7u);
        return mat2x3(2.1 * panel.x - 6.3, 9.3, -2.0 - 14.0 * panel.y, 1.1 + 0.7 * random(index),
                      0.2, 14.0);
    }
    if (index <= 49u) { // Braziers.
        return mat2x3(index % 2u == 0u ? -3.0 : 3.0, 0.4, -3.0 - 7.0 * (k - 46.0), 0.8, 0.8, 0.8);
    }
    return mat2x3(0.0, 3.5 + 3.0 * random(index), -4.0 * floor((k - 50.0) / 2.0), 14.0, 0.012,
                  0.012);
}

void main() {
    // Bit i of each tells which side vertex i of the strip is on.
    vec3 corner = vec3(uvec3(0x287Au, 0x02AFu, 0x31E3u) >> gl_VertexIndex & 1u) - 0.5;
    mat2x3 own = box(gl_InstanceIndex);
    position = own[0] + own[1] * corner;
    gl_Position = clip_from_world[matrix_index] * vec4(position, 1.0);
}

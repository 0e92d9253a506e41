#version 450
// Box 0 is the ground, and the rest are slats.

layout(push_constant) uniform Matrices {
    mat4 clip_from_view;
    mat4 view_from_world;
};

void main() {
    // Two triangles for each face, and two faces for each axis.
    int axis = gl_VertexIndex / 12;
    int corner = gl_VertexIndex % 3 + gl_VertexIndex / 3 % 2;
    vec3 unit;
    unit[axis] = gl_VertexIndex / 6 % 2;
    unit[(axis + 1) % 3] = corner & 1;
    unit[(axis + 2) % 3] = corner >> 1;
    vec3 position = gl_InstanceIndex == 0 ? vec3(-50.0, -1.0, -50.0) + unit * vec3(100.0, 1.0, 52.0)
                                          : vec3(2.0 * gl_InstanceIndex - 16.9, 0.0, -12.0) +
                                                unit * vec3(1.4, 12.0, 0.3);
    gl_Position = clip_from_view * view_from_world * vec4(position, 1.0);
}

// What host/host.cpp's draw() gives a fragment shader.
layout(push_constant) uniform Draw {
    vec4 color;
    uint mode;
    uint width;
}
draw;
layout(set = 0, binding = 0) readonly buffer Inputs {
    vec4 inputs[];
};

vec4 pixel_input() {
    return inputs[uint(gl_FragCoord.y) * draw.width + uint(gl_FragCoord.x)];
}

#version 450

#include "scene.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 corner_and_opacity;
layout(location = 0) out vec4 color;

void main() {
    float opacity =
        corner_and_opacity.z * (1.0 - smoothstep(0.1, 1.0, length(corner_and_opacity.xy)));
    color = vec4(0.1 * sky_radiance, opacity);
    vec4 fog = brume_sample_fog(fog_texture, fog_constants, position);
    color.rgb = brume_apply_fog(color.rgb, fog, fog_constants);
}

#version 460
// Only stores the surface: shade.comp lights it.
#include "material.glsl"

// False for a part of one colour, such as a box.
layout(constant_id = 0) const bool detailed = false;

layout(location = 3) in vec3 normal;
layout(location = 0) out vec4 glow;
layout(location = 1) out vec4 albedo;
layout(location = 2) out vec4 packed_normal;

void main() {
    vec4 color = instances[instance_index].color;
    if (detailed) {
        color = textured_color();
        if (color.a < instances[instance_index].alpha_cutoff || is_hidden_side()) {
            discard;
        }
    }
    split_color(color.rgb, glow.rgb, albedo.rgb);
    glow.a = 1.0;
    albedo.a = 1.0;
    packed_normal = vec4(towards_viewer(normal) * 0.5 + 0.5, 1.0);
}

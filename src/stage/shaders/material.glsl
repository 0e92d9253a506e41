// What the fragment shaders share.
#include "surface_set.glsl"

layout(set = 1, binding = 0) uniform sampler2D color_texture;

layout(location = 0) flat in uint instance_index;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 tint;

vec4 textured_color() {
    return instances[instance_index].color * tint * texture(color_texture, uv);
}

bool is_hidden_side() {
    bool mirrored = determinant(mat3(instances[instance_index].world_from_part)) < 0.0;
    return instances[instance_index].back != back_drawn && gl_FrontFacing == mirrored;
}

vec3 towards_viewer(vec3 normal) {
    float length_squared = dot(normal, normal);
    return length_squared > 0.0 ? normal * inversesqrt(length_squared) * (gl_FrontFacing ? 1 : -1)
                                : vec3(0.0);
}

// The light that a surface gives off, and the share of arriving light that it reflects.
void split_color(vec3 color, out vec3 glow, out vec3 albedo) {
    float unlit_scale = instances[instance_index].unlit_scale;
    glow = min(color * unlit_scale + instances[instance_index].emission, globals.max_radiance);
    albedo = unlit_scale > 0.0 ? vec3(0.0) : min(color, 65504.0);
}

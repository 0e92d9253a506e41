// Turns a light's projector texture into a cookie.
#version 460

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler linear;
layout(binding = 1) uniform texture2D projector;
layout(binding = 2, rgba16f) uniform writeonly image2D cookie;

layout(push_constant) uniform pass_block {
    uvec2 size;
    uint is_omni;
    float level;
}
pass;

// An omni's cookie is a panorama about its Z axis. Its projector is one about Y, with -Y at the top
// and +Z in the middle.
vec2 in_projector(vec2 cookie_uv) {
    vec2 angles = radians(vec2(360.0, 180.0)) * (cookie_uv - vec2(0.5, 0.0));
    vec3 direction = vec3(sin(angles.y) * vec2(sin(angles.x), cos(angles.x)), cos(angles.y));
    return vec2(fract(atan(-direction.x, -direction.z) / radians(360.0)),
                acos(clamp(-direction.y, -1.0, 1.0)) / radians(180.0));
}

void main() {
    if (all(lessThan(gl_GlobalInvocationID.xy, pass.size))) {
        vec2 uv = (vec2(gl_GlobalInvocationID.xy) + 0.5) / vec2(pass.size);
        vec4 color = textureLod(sampler2D(projector, linear),
                                pass.is_omni != 0u ? in_projector(uv) : uv, pass.level);
        imageStore(cookie, ivec2(gl_GlobalInvocationID.xy), vec4(color.rgb * color.a, 1.0));
    }
}

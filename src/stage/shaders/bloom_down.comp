#version 460
#include "post.glsl"

vec3 shade(ivec2 pixel, vec2 uv) {
    return tent(source, uv);
}

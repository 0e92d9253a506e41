#version 450
// A grey particle at the world position that each pixel is given, fogged through one lookup or
// none.

#include "../../tests/fog/shaders/draw.glsl"

#ifdef LOOKUP_SET
#define BRUME_SET 1
#include <brume/lookup.glsl>
#define FOGGED(color, position) brume_apply_fog(color, brume_fog_at(position))
#elif defined(LOOKUP_TEXTURE)
#include <brume/lookup_texture.glsl>
layout(set = 1, binding = 0) uniform texture3D fog_texture;
layout(set = 1, binding = 1) uniform sampler linear;
layout(set = 1, binding = 2) readonly buffer Fog {
    BrumeLookup constants;
};
#define FOGGED(color, position) \
    brume_apply_fog(color, brume_sample_fog(fog_texture, linear, constants, position), constants)
#else
#define FOGGED(color, position) (color + position)
#endif

layout(location = 0) out vec4 result;

void main() {
    result = vec4(FOGGED(draw.color.rgb, pixel_input().xyz), draw.color.a);
}

#version 450
// The lookup texture's fog, at the world position that each pixel is given. Mode 1 is the sky's.
// A colour that is not clear is fogged with it.

#include "draw.glsl"

#include <brume/lookup_texture.glsl>

layout(set = 1, binding = 0) uniform texture3D fog_texture;
layout(set = 1, binding = 1) uniform sampler linear;
layout(set = 1, binding = 2) readonly buffer Fog {
    BrumeLookup constants;
};

layout(location = 0) out vec4 result;

void main() {
    result = draw.mode == 0u
                 ? brume_sample_fog(fog_texture, linear, constants, pixel_input().xyz)
                 : brume_sample_sky_fog(fog_texture, linear, constants, pixel_input().xyz);
    if (draw.color.a > 0.0) {
        result = brume_apply_fog_premultiplied(draw.color, result, constants);
    }
}

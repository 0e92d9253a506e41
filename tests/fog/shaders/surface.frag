#version 450
// A transparent surface, at the world position that each pixel is given.

#include "draw.glsl"

#define BRUME_SET 1
#define BRUME_SHADOW_2D_SLOTS 0
#define BRUME_SHADOW_ARRAY_SLOTS 2
#define BRUME_COLOR_SHADOW_MAPS false
#include <brume/lookup.glsl>

layout(location = 0) out vec4 result;

void main() {
    vec4 fog =
        draw.mode == 4u ? brume_sky_fog_at(pixel_input().xyz) : brume_fog_at(pixel_input().xyz);
    result = draw.mode == 1u   ? vec4(brume_apply_fog(draw.color.rgb, fog), draw.color.a)
             : draw.mode == 2u ? brume_apply_fog_premultiplied(draw.color, fog)
             : draw.mode == 3u ? vec4(brume_apply_fog_additive(draw.color.rgb, fog), 0.0)
                               : fog;
}

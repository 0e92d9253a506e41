#version 460
// A see-through surface over the fogged picture, with the fog in front of it looked up.
layout(constant_id = 0) const bool filters_light = false;
#define BRUME_SET 2
#define BRUME_SHADOW_2D_SLOTS 0
#define BRUME_SHADOW_ARRAY_SLOTS 1
#define BRUME_COLOR_SHADOW_MAPS false
#define BRUME_SELF_SHADOW filters_light
#define BRUME_COOKIES filters_light
#define BRUME_COOKIE_SLOTS BRUME_SHADOW_2D_TABLE
#include <brume/lookup.glsl>

#include "material.glsl"

#include "lighting.glsl"

layout(location = 3) in vec3 normal;
layout(location = 4) in vec3 world_position;
layout(location = 0) out vec4 premultiplied;

void main() {
    vec4 color = textured_color();
    if (is_hidden_side()) {
        discard;
    }
    vec3 light = globals.ambient;
    for (uint i = 0; i < instances[instance_index].light_count; ++i) {
        uint index = light_indices[instances[instance_index].first_light + i];
        light += reflected(index, world_position, towards_viewer(normal));
    }
    vec3 glow;
    vec3 albedo;
    split_color(color.rgb, glow, albedo);
    vec3 radiance = glow + albedo * clamp(light, 0.0, globals.max_radiance);

    vec4 fog = brume_fog_at(world_position);
    if (globals.legacy_blending != 0) {
        fog.rgb *= 1.0 - fog.a;
    }
    float alpha = clamp(color.a, 0.0, 1.0);
    premultiplied =
        vec4(clamp(radiance * brume_tinted(fog.a) + fog.rgb, 0.0, globals.max_radiance), 1.0) *
        alpha;
}

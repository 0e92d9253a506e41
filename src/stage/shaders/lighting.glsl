// Lambertian light on surfaces, with the fog's own falloffs. Needs surface_set.glsl.

#include <brume/shaders/area_lights.glsl>

const float pi = 3.14159265;

float shadow_tap(ShadowMap map, vec2 texel, float depth) {
    vec2 inside = map.corner_texels + clamp(texel, 0.5, map.side_texels - 0.5);
    vec2 uv = inside / vec2(textureSize(shadow_layers, 0).xy);
    return textureGrad(shadow_layers, vec4(uv, map.layer, depth), vec2(0.0), vec2(0.0));
}

// The taps of one lookup reach 1.5 texels along each axis of the map, and this far with a margin.
const float filter_radius_texels = 2.5;

// The maps hold no bias for lit faces, since fog wants none; a surface avoids shading itself by
// testing a point a filter's width above it.
vec3 lift_in_texels(vec3 normal, vec3 to_light) {
    return 1.6 * normal + 0.8 * to_light;
}

// The share of a light that reaches a surface, and the size of a texel there: 0 outside all maps.
float look_up(Light light, vec3 position, vec3 lift, out float texel_metres) {
    for (uint i = 0; i < light.map_count; ++i) {
        ShadowMap map = shadow_maps[light.first_map + i];
        texel_metres = map.texel_metres * (map.clip_from_world * vec4(position, 1.0)).w;
        vec4 clip = map.clip_from_world * vec4(position + lift * texel_metres, 1.0);
        if (all(lessThan(abs(clip.xy), clip.ww)) && clip.z > 0.0 && clip.z < clip.w) {
            vec3 point = clip.xyz / clip.w;
            vec2 texel = (point.xy * 0.5 + 0.5) * map.side_texels;
            return 0.25 * (shadow_tap(map, texel + vec2(-0.5, -0.5), point.z) +
                           shadow_tap(map, texel + vec2(0.5, -0.5), point.z) +
                           shadow_tap(map, texel + vec2(-0.5, 0.5), point.z) +
                           shadow_tap(map, texel + vec2(0.5, 0.5), point.z));
        }
    }
    texel_metres = 0.0;
    return 1.0;
}

// The share of a light that no caster blocks. In a corner the filter would reach through the wall,
// however the maps were drawn, so there the light must also reach a point clear of the wall.
float unblocked(Light light, vec3 position, vec3 normal, vec3 to_light) {
    vec3 lift = lift_in_texels(normal, to_light);
    float texel_metres;
    float share = look_up(light, position, lift, texel_metres);
#ifdef BRUME_STAGE_CORNERS_GLSL
    if (share > 0.0 && texel_metres > 0.0) {
        vec3 step = step_from_walls(position, normal, lift * texel_metres,
                                    filter_radius_texels * texel_metres);
        if (step != vec3(0.0)) {
            share = min(share, look_up(light, position + step, lift, texel_metres));
        }
    }
#endif
    return share;
}

float cone_factor(Light light, float cosine) {
    if (cosine >= light.cos_inner || cosine <= light.cos_outer) {
        return cosine > light.cos_outer ? 1.0 : 0.0;
    }
    float t = (cosine - light.cos_outer) / (light.cos_inner - light.cos_outer);
    return 1.0 - pow(max(1.0 - t, 1e-20), light.cone_falloff);
}

// What a light's cookie, and for a sun the fog, let through. Suns keep the scene's order.
vec3 filtered(uint index, vec3 position) {
    vec3 share = vec3(1.0);
#ifdef BRUME_LOOKUP_GLSL
    if (BRUME_COOKIES && lights[index].cookie != no_cookie) {
        share = brume_cookie_at(lights[index].cookie, position);
    }
    if (index < globals.sun_count) {
        share *= brume_tinted(brume_sun_transmittance(index, position));
    }
#endif
    return share;
}

// The radiance that a white surface reflects.
vec3 reflected(uint index, vec3 position, vec3 normal) {
    Light light = lights[index];
    vec3 to_light = -light.direction;
    float share = 1.0;
    if (light.type != light_directional) {
        float r = max(distance(light.position, position), 1e-9);
        to_light = (light.position - position) / r;
        float reach = min(r / light.range, 1.0);
        float window = 1.0 - reach * reach * reach * reach;
        share = window * window / max(pow(max(r, light.radius), light.decay), 1e-20);
        if (light.type == light_spot) {
            share *= cone_factor(light, -dot(to_light, light.direction));
        }
    }
    share *= dot(normal, to_light);
    if (light.type == light_area) {
        mat3 axes = mat3(light.right, cross(light.right, light.direction), light.direction);
        share = brume_rectangle_light((position - light.position) * axes, light.half_size,
                                      light.range - length(light.half_size), 0.5 * light.decay,
                                      BrumeReceiver(normal * axes, 0.0, true), 0.15);
    }
    share /= pi;
    if (share <= 0.0) {
        return vec3(0.0);
    }
    float visibility =
        mix(1.0, unblocked(light, position, normal, to_light), light.shadow_strength);
    return light.intensity * filtered(index, position) * (share * visibility);
}

// Lambertian light on surfaces, with the fog's own falloffs. Needs surface_set.glsl.

const float pi = 3.14159265;

float shadow_tap(ShadowMap map, vec2 texel, float depth) {
    vec2 inside = map.corner_texels + clamp(texel, 0.5, map.side_texels - 0.5);
    vec2 uv = inside / vec2(textureSize(shadow_layers, 0).xy);
    return textureGrad(shadow_layers, vec4(uv, map.layer, depth), vec2(0.0), vec2(0.0));
}

// The share of a light that no caster blocks. The maps hold no bias, since fog wants none; a
// surface avoids shading itself by testing a point a filter's width above it.
float unblocked(Light light, vec3 position, vec3 normal, vec3 to_light) {
    for (uint i = 0; i < light.map_count; ++i) {
        ShadowMap map = shadow_maps[light.first_map + i];
        float texel_metres = map.texel_metres * (map.clip_from_world * vec4(position, 1.0)).w;
        vec3 lifted = position + (1.6 * normal + 0.8 * to_light) * texel_metres;
        vec4 clip = map.clip_from_world * vec4(lifted, 1.0);
        if (all(lessThan(abs(clip.xy), clip.ww)) && clip.z > 0.0 && clip.z < clip.w) {
            vec3 point = clip.xyz / clip.w;
            vec2 texel = (point.xy * 0.5 + 0.5) * map.side_texels;
            return 0.25 * (shadow_tap(map, texel + vec2(-0.5, -0.5), point.z) +
                           shadow_tap(map, texel + vec2(0.5, -0.5), point.z) +
                           shadow_tap(map, texel + vec2(-0.5, 0.5), point.z) +
                           shadow_tap(map, texel + vec2(0.5, 0.5), point.z));
        }
    }
    return 1.0;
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
        share *= brume_sun_transmittance(index, position);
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
    share *= dot(normal, to_light) / pi;
    if (share <= 0.0) {
        return vec3(0.0);
    }
    float visibility =
        mix(1.0, unblocked(light, position, normal, to_light), light.shadow_strength);
    return light.intensity * filtered(index, position) * (share * visibility);
}

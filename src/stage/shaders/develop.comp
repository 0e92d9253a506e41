#version 460
// Bloom (second), exposure, the tone mapper, and dithered sRGB.
#include "post.glsl"
#include "tone_curves.glsl"

layout(push_constant) uniform Push {
    Develop develop;
};

// Black at 0, then by ten doublings through blue, red and yellow to white.
vec3 heat(float value) {
    const vec3 stops[5] = {vec3(0.0), vec3(0.1, 0.2, 0.9), vec3(0.9, 0.15, 0.2),
                           vec3(1.0, 0.9, 0.1), vec3(1.0)};
    float place = 4.0 * min(log2(1.0 + max(value, 0.0)) / 10.0, 1.0);
    int stop = min(int(place), 3);
    vec3 color = mix(stops[stop], stops[stop + 1], place - float(stop));
    return color * color;
}

vec3 tone_map(vec3 color) {
    switch (develop.tone_mapper) {
    case tone_reinhard:
        return reinhard(color, develop.white);
    case tone_aces:
        return aces(color, develop.white);
    case tone_agx:
        return agx(color);
    case tone_filmic:
        return filmic(color, develop.white);
    case tone_godot_agx:
        return godot_agx(color, develop.white, develop.agx_contrast);
    case tone_heat:
        return heat(color.r);
    default:
        return color;
    }
}

vec3 srgb_from_linear(vec3 color) {
    return mix(12.92 * color, 1.055 * pow(max(color, 1e-9), vec3(1.0 / 2.4)) - 0.055,
               greaterThan(color, vec3(0.0031308)));
}

// Evenly spread over just under half a level each way, so an exact level stays as it is. The R2
// sequence leaves no clumps.
float dither(ivec2 pixel) {
    uint phase = uint(pixel.x) * 3242174889u + uint(pixel.y) * 2447445414u;
    return (float(phase >> 8) / 16777216.0 - 0.5) * (0.98 / 255.0);
}

vec3 shade(ivec2 pixel, vec2 uv) {
    pixel += develop.first_pixel;
    vec3 color = texelFetch(source, pixel, 0).rgb;
    if (develop.bloom > 0.0) {
        vec2 place = (vec2(pixel) + 0.5) / vec2(textureSize(source, 0));
        color = mix(color, tent(second, place), develop.bloom);
    }
    color = tone_map(min(color * develop.scale, 3e38));
    return develop.encode_srgb != 0 ? srgb_from_linear(min(color, 1.0)) + dither(pixel) : color;
}

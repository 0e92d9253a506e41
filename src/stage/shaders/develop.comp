#version 460
// Bloom (second), exposure, the tone mapper, and dithered sRGB.
#include "post.glsl"

layout(push_constant) uniform Push {
    Develop develop;
};

// Stephen Hill's fit of the ACES reference and output transforms. Rows are written as columns, so
// vectors multiply from the left.
vec3 aces(vec3 color) {
    const mat3 rendering_from_srgb =
        mat3(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    const mat3 srgb_from_output =
        mat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
    vec3 v = min(color, 1e4) * rendering_from_srgb;
    v = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081);
    return clamp(v * srgb_from_output, 0.0, 1.0);
}

// Troy Sobotka's AgX: pull the primaries towards white, take 16.5 stops round middle grey through
// an S-curve, and push them out again. Bright colours so fade to white and keep their hue.
vec3 agx(vec3 color) {
    const mat3 inset = mat3(0.8424791, 0.0423282, 0.0423757, 0.0784336, 0.8784686, 0.0784336,
                            0.0792237, 0.0791661, 0.8791430);
    vec3 x = clamp((log2(max(inset * color, 1e-10) / 0.18) + 10.0) / 16.5, 0.0, 1.0);
    // The curve passes through middle grey at one half with slope 2, and through (0, 0) and (1, 1).
    const float pivot = 10.0 / 16.5;
    bvec3 upper = greaterThan(x, vec3(pivot));
    vec3 power = mix(vec3(3.0), vec3(3.25), upper);
    vec3 end = 2.0 * mix(vec3(pivot), vec3(1.0 - pivot), upper);
    vec3 limit = pow(pow(vec3(0.5), -power) - pow(end, -power), -1.0 / power);
    vec3 line = 2.0 * (x - pivot);
    vec3 curve = 0.5 + line / pow(1.0 + pow(abs(line) / limit + 1e-9, power), 1.0 / power);
    return pow(clamp(inverse(inset) * curve, 1e-9, 1.0), vec3(2.2));
}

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
        return color / (1.0 + color);
    case tone_aces:
        return aces(color);
    case tone_agx:
        return agx(color);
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

#version 460
// Blends a new frame (source) into the history (second). third: the new frame's depth.
#include "post.glsl"

layout(push_constant) uniform Push {
    Resolve resolve;
};

vec3 current_at(ivec2 pixel) {
    return texelFetch(source, clamp(pixel, ivec2(0), textureSize(source, 0) - 1), 0).rgb;
}

// Catmull-Rom, since bilinear taps would blur the history a little more on every frame of motion.
// The two middle texels of each axis share one bilinear tap.
vec3 history_at(vec2 uv) {
    vec2 size = vec2(textureSize(second, 0));
    vec2 centre = floor(uv * size - 0.5) + 0.5;
    vec2 t = uv * size - centre;
    vec2 before = -0.5 * t * (1.0 - t) * (1.0 - t);
    vec2 after = -0.5 * t * t * (1.0 - t);
    vec2 middle = 1.0 - before - after;
    vec2 weights[3] = {before, middle, after};
    vec2 offsets[3] = {vec2(-1.0), t * (0.5 + t * (2.0 - 1.5 * t)) / middle, vec2(2.0)};
    vec3 sum = vec3(0.0);
    for (int y = 0; y < 3; ++y) {
        for (int x = 0; x < 3; ++x) {
            vec2 place = (centre + vec2(offsets[x].x, offsets[y].y)) / size;
            sum += weights[x].x * weights[y].y * textureLod(second, place, 0.0).rgb;
        }
    }
    return sum;
}

vec3 shade(ivec2 pixel, vec2 uv) {
    vec3 current = current_at(pixel);
    if (resolve.weight >= 1.0) {
        return current;
    }
    if (resolve.reproject == 0) {
        return mix(texelFetch(second, pixel, 0).rgb, current, resolve.weight);
    }

    // March's rays lie two pixels apart, so the range of its dither shows only in the wider ring.
    vec3 low = current;
    vec3 high = current;
    float nearest = 0.0;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            vec3 near = current_at(pixel + ivec2(x, y));
            vec3 wide = current_at(pixel + 2 * ivec2(x, y));
            low = min(low, min(near, wide));
            high = max(high, max(near, wide));
            ivec2 beside = clamp(pixel + ivec2(x, y), ivec2(0), textureSize(third, 0) - 1);
            nearest = max(nearest, texelFetch(third, beside, 0).r);
        }
    }
    // An edge moves with the nearer of the surfaces that meet at it.
    vec4 previous = resolve.previous_clip_from_clip * vec4(uv * 2.0 - 1.0, nearest, 1.0);
    if (any(greaterThanEqual(abs(previous.xy), previous.ww))) {
        return current;
    }
    vec3 history = history_at(previous.xy / previous.w * 0.5 + 0.5);
    return mix(clamp(history, low, high), current, resolve.weight);
}

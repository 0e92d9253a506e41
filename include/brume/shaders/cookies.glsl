// The pictures that lights project. GLSL and HLSL.
#ifndef BRUME_COOKIES_GLSL
#define BRUME_COOKIES_GLSL

#include "shadows.glsl"

#ifndef BRUME_COOKIES
#define BRUME_COOKIES true
#endif
#ifndef BRUME_COOKIE_SLOTS
#define BRUME_COOKIE_SLOTS BRUME_SHADOW_2D_SLOTS
#endif

#define BRUME_COOKIE_CASE(k, slots, how, table)             \
    case k:                                                 \
        if (k < slots) {                                    \
            color = BRUME_SAMPLE_2D(table##k, how, uv).rgb; \
        }                                                   \
        break;

// The colour that a cookie lets through to a point. A directional light's repeats.
vec3 brume_cookie_color(BrumeCookie cookie, vec3 position, bool repeats) {
    vec4 point_h = vec4(position, 1.0);
    vec3 local =
        vec3(dot(cookie.u_row, point_h), dot(cookie.v_row, point_h), dot(cookie.w_row, point_h));
    vec2 uv = 0.5 + local.xy / max(local.z, 1e-9);
    if (!repeats && cookie.projection == BRUME_COOKIE_PANORAMA) {
        uv = vec2(0.5 + 0.15915494 * BRUME_ATAN2(local.x, 1e-20 - local.y),
                  0.31830989 * BRUME_ATAN2(length(local.xy) + 1e-20, -local.z));
    }
    vec3 color = vec3(1.0, 1.0, 1.0);
    if (repeats) {
        switch (int(cookie.slot)) {
            BRUME_EACH_OF_12(BRUME_COOKIE_CASE, BRUME_COOKIE_SLOTS, brume_repeat_sampler,
                             brume_cookie_)
        }
    } else {
        switch (int(cookie.slot)) {
            BRUME_EACH_OF_12(BRUME_COOKIE_CASE, BRUME_COOKIE_SLOTS, brume_clamp_sampler,
                             brume_cookie_)
        }
    }
    return color;
}

#endif

// What a host's shaders call. GLSL and HLSL: include <brume/lookup.glsl> or <brume/lookup.hlsl>.
#ifndef BRUME_HOST_GLSL
#define BRUME_HOST_GLSL

#define BRUME_HAS_CORES true
#define BRUME_HAS_VOLUMES true
#include "cores.glsl"
#include "distance.glsl"

// The fog in front of `position`, or with `is_sky` all that lies in its direction.
vec4 brume_fog_towards(vec3 position, bool is_sky) {
    if (brume_frame.is_clear != 0u) {
        return vec4(0.0, 0.0, 0.0, 1.0);
    }
    vec4 point_h = vec4(position - brume_frame.eye, 1.0);
    vec2 pixel =
        vec2(dot(brume_frame.pixel_x_row, point_h), dot(brume_frame.pixel_y_row, point_h)) /
        max(dot(brume_frame.pixel_w_row, point_h), 1e-9);
    float depth = is_sky ? BRUME_FAR : max(dot(brume_frame.forward, point_h.xyz), 1e-6);
    float nearness = max(1.0 / (depth + brume_frame.nearness_bias), brume_frame.least_nearness);
    pixel = clamp(pixel, vec2(0.0, 0.0), vec2(brume_frame.last_pixel));
    vec4 fog = brume_fog_before(pixel, nearness);
    if (brume_has_distant_fog()) {
        BrumeRay ray = brume_ray_through(pixel);
        fog = brume_with_distant_fog(fog, ray, depth * ray.stretch);
    }
    return fog;
}

// The fog between the camera and `position`, which is in the coordinates of the scene's lights and
// volumes: pre-exposed light in rgb, and transmittance in a. It holds in front of the opaque
// surfaces, or everywhere if the frame had no depth. A point off screen takes the nearest pixel's.
vec4 brume_fog_at(vec3 position) {
    return brume_fog_towards(position, false);
}

// The fog on the sky behind `position`, as far as sky_affect lets there be any.
vec4 brume_sky_fog_at(vec3 position) {
    return mix(vec4(0.0, 0.0, 0.0, 1.0), brume_fog_towards(position, true), brume_frame.sky_affect);
}

// The share of a directional light that gets through the fog to `position`, or 1 without
// self_shadow. `sun` counts the scene's directional lights from 0. It holds for points in view,
// hidden or not. The shade of volumes fades out over the last tenth of max_distance. With
// an extinction_tint, brume_tinted() of it gives each channel's.
float brume_sun_transmittance(uint sun, vec3 position) {
    if (!brume_shadows_itself() || sun >= brume_frame.sun_count) {
        return 1.0;
    }
    vec3 from_eye = position - brume_frame.eye;
    float within_reach =
        clamp(10.0 - 10.0 * length(from_eye) / max(brume_frame.fog_map_reach, 1e-9), 0.0, 1.0);
    float volume_factor =
        mix(1.0, brume_volume_factor_from_sun(brume_frame.suns[sun], from_eye, length(from_eye)),
            within_reach);
    return exp(-brume_depth_to_sun(brume_frame.suns[sun], from_eye, brume_frame.max_distance,
                                   volume_factor));
}

// The colour that a light's cookie sends to `position`. `cookie` counts the scene's lights that
// have one from 0, and must be below their number.
vec3 brume_cookie_at(uint cookie, vec3 position) {
    if (!BRUME_COOKIES) {
        return vec3(1.0, 1.0, 1.0);
    }
    BrumeCookie record = brume_load_cookie(cookie);
    return brume_cookie_color(record, position - brume_frame.eye,
                              record.projection == BRUME_COOKIE_TILED);
}

// For an opaque surface, or one drawn with SRC_ALPHA, ONE_MINUS_SRC_ALPHA. Alpha is unchanged.
vec3 brume_apply_fog(vec3 color, vec4 fog) {
    return color * brume_tinted(fog.a) + fog.rgb;
}

// For ONE, ONE_MINUS_SRC_ALPHA: the surface puts back the near fog's light that it covers.
vec4 brume_apply_fog_premultiplied(vec4 color, vec4 fog) {
    return vec4(color.rgb * brume_tinted(fog.a) + fog.rgb * color.a, color.a);
}

// For ONE, ONE: the fog's own light is in the target already.
vec3 brume_apply_fog_additive(vec3 color, vec4 fog) {
    return color * brume_tinted(fog.a);
}

#endif

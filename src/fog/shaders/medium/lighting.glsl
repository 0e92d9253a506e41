// Light that varies along a ray for reasons other than shadow maps and lamps' falloff.
#ifndef BRUME_LIGHTING_GLSL
#define BRUME_LIGHTING_GLSL

bool has_ambient_texture() {
    return HAS_SHAPED_AMBIENT && brume_frame.ambient_texture != BRUME_NONE;
}

// Whether such light needs steps even where the medium has a closed form.
bool light_needs_steps() {
    return (HAS_SELF_SHADOW || BRUME_COOKIES || HAS_SHAPED_AMBIENT) &&
           brume_frame.light_needs_steps != 0u;
}

// The mean over `span` of what a sun's cookie lets through.
vec3 sun_cookie(BrumeSun sun, BrumeRay ray, vec2 span, int taps, float jitter) {
    vec3 share = vec3(1.0);
    if (BRUME_COOKIES && sun.cookie != BRUME_NONE) {
        share = vec3(0.0);
        [[dont_unroll]] for (int i = 0; i < taps; ++i) {
            float distance_m = mix(span.x, span.y, (float(i) + jitter) / float(taps));
            share += brume_cookie_color(brume_load_cookie(sun.cookie),
                                        ray.origin + ray.direction * distance_m, true) /
                     float(taps);
        }
    }
    return share;
}

// The even ambient and the sky, as scattered along a ray by fog of which `global_share` is global.
vec3 open_air_ambient(vec3 direction, float global_share) {
    vec3 ambient = brume_frame.ambient;
    if (HAS_SHAPED_AMBIENT) {
        ambient += brume_sky_light(direction);
    }
    if (HAS_DISTANCE) {
        ambient = brume_with_sky_behind(ambient, direction,
                                        global_share * brume_frame.global_aerial_perspective);
    }
    return ambient;
}

vec3 mean_ambient(BrumeRay ray, vec2 span, float jitter, float global_share) {
    vec3 ambient = open_air_ambient(ray.direction, global_share);
    if (has_ambient_texture()) {
        // Clipping to the box keeps its faces from falling between samples.
        mat3x4 rows = mat3x4(brume_frame.ambient_rows[0], brume_frame.ambient_rows[1],
                             brume_frame.ambient_rows[2]);
        vec3 origin = vec4(ray.origin, 1.0) * rows;
        vec3 direction = vec4(ray.direction, 0.0) * rows;
        vec2 inside =
            brume_overlap(span, brume_span_in_box(origin, direction, vec3(0.0), vec3(1.0)));
        if (inside.x < inside.y) {
            vec4 texel = sample_3d_texture(brume_frame.ambient_texture,
                                           origin + direction * mix(inside.x, inside.y, jitter));
            float share = clamp(texel.a, 0.0, 1.0) * (inside.y - inside.x) / (span.y - span.x);
            ambient =
                mix(ambient, finite_color(texel.rgb) * brume_frame.ambient_texture_scale, share);
        }
    }
    return ambient;
}

#endif

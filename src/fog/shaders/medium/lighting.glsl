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

// The mean over `span` of what a sun's cookie and the fog let through.
vec3 sun_filter(BrumeSun sun, BrumeRay ray, vec2 span, int taps, float jitter) {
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
    if (brume_shadows_itself()) {
        vec3 position = ray.origin + ray.direction * mix(span.x, span.y, jitter);
        share *= brume_transmittance_from_sun(sun, position,
                                              brume_volume_factor_from_sun(sun, position));
    }
    return share;
}

// The even ambient and the sky, as scattered along a ray that points `d`.
vec3 open_air_ambient(vec3 d) {
    if (!HAS_SHAPED_AMBIENT) {
        return brume_frame.ambient;
    }
    vec4 sky = brume_frame.sky[0] + brume_frame.sky[1] * d.y + brume_frame.sky[2] * d.z +
               brume_frame.sky[3] * d.x + brume_frame.sky[4] * (d.x * d.y) +
               brume_frame.sky[5] * (d.y * d.z) + brume_frame.sky[6] * (3.0 * d.z * d.z - 1.0) +
               brume_frame.sky[7] * (d.x * d.z) + brume_frame.sky[8] * (d.x * d.x - d.y * d.y);
    return brume_frame.ambient + max(sky.rgb, 0.0);
}

vec3 mean_ambient(BrumeRay ray, vec2 span, float jitter) {
    vec3 ambient = open_air_ambient(ray.direction);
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

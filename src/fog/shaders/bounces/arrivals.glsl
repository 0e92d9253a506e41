// The light that comes straight to one point, anywhere, with no fog on its way.
#ifndef BRUME_ARRIVALS_GLSL
#define BRUME_ARRIVALS_GLSL

struct Arrival {
    vec3 light; // Times phase.
    vec3 to_light;
    float distance_m;
};

// The fog is seen along `direction`, and has the anisotropy `g`.
Arrival arrival_from_sun(BrumeSun sun, vec3 position, vec3 direction, float g) {
    // Cascades go by view depth.
    float depth_m = max(dot(position, brume_frame.forward), 0.0);
    BrumeRay ray = BrumeRay(position - brume_frame.forward * depth_m, brume_frame.forward, 1.0);
    vec2 span = vec2(depth_m, depth_m * 1.001 + 1e-3);
    vec3 light = sun.color * sun_visibility(sun, ray, span, SunRule(1, 0.0, false)) *
                 brume_phase_for(g, -dot(sun.direction, direction));
    if (BRUME_COOKIES && sun.cookie != BRUME_NONE) {
        light *= brume_cookie_color(brume_load_cookie(sun.cookie), position, true);
    }
    return Arrival(light, -sun.direction, BRUME_FAR);
}

// The light is spread over `blur_m`, and keeps its power.
Arrival arrival_from_lamp(BrumeLight lamp, vec3 position, vec3 direction, float g, float blur_m) {
    vec3 from_lamp = position - lamp.position;
    float distance_m = length(from_lamp) + 1e-9;
    vec3 outwards = from_lamp / distance_m;
    lamp.radius_squared = max(lamp.radius_squared, blur_m * blur_m);
    float share = brume_lamp_falloff(lamp, distance_m * distance_m) *
                  brume_phase_for(g, -dot(outwards, direction));
    if (HAS_AREA_LIGHTS && brume_is_area(lamp)) {
        share = brume_area_light(lamp, from_lamp + outwards * max(blur_m - distance_m, 0.0),
                                 direction, g, 1.0);
    } else if (lamp.cos_outer >= -1.0) {
        float outer = acos(lamp.cos_outer) + 1e-6;
        float narrowing = outer / length(vec2(outer, blur_m / max(distance_m, blur_m)));
        float angle = narrowing * acos(clamp(dot(outwards, lamp.direction), -1.0, 1.0));
        share *= narrowing * narrowing * brume_cone_falloff(lamp, vec2(cos(angle))).x;
    }
    if (share > 0.0 && brume_is_shadowed(lamp)) {
        BrumeRay ray = BrumeRay(position, direction, 1.0);
        BrumeLampRule rule =
            BrumeLampRule(BRUME_WHOLE_LAMP, 1.0, BRUME_GAUSS_NODES, 0.0, false, 0.0);
        vec2 lit = brume_lamp_visibility(lamp, ray, BrumeFlyby(from_lamp, 0.0, 0.0), vec2(0.0),
                                         vec2(-blur_m, blur_m), rule);
        share *= mix(1.0, 0.5 * (lit.x + lit.y), lamp.shadow_strength);
    }
    vec3 light = lamp.color * share;
    if (BRUME_COOKIES && share > 0.0 && lamp.cookie != BRUME_NONE) {
        light *= brume_cookie_color(brume_load_cookie(lamp.cookie), position, false);
    }
    return Arrival(light, -outwards, distance_m);
}

#endif

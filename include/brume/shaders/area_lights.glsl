// The light of a matte rectangle at a point. GLSL and HLSL.
#ifndef BRUME_AREA_LIGHTS_GLSL
#define BRUME_AREA_LIGHTS_GLSL

#include "functions.glsl"

// What takes the light: fog that is seen along `direction`, or a surface that faces that way.
struct BrumeReceiver {
    vec3 direction; // Along the rectangle's width, height and normal.
    float anisotropy;
    bool is_surface;
};

// Of light from `offset` away, for each steradian.
float brume_received(BrumeReceiver receiver, vec3 offset, float half_decay) {
    float distance_squared = dot(offset, offset);
    float cosine = dot(receiver.direction, offset) * inversesqrt(distance_squared);
    float share =
        receiver.is_surface ? max(cosine, 0.0) : brume_phase_for(receiver.anisotropy, cosine);
    return share * exp2(min((1.0 - half_decay) * log2(distance_squared), 60.0));
}

float brume_gauss_node(float index, float count) {
    float pair = floor(0.5 * index);
    return (pair + (index == 2.0 * pair ? BRUME_GAUSS_NODES.x : BRUME_GAUSS_NODES.y)) * 2.0 / count;
}

// For each candela. `place` is the point along the rectangle's width, height and normal. A pair of
// samples spans about `panel_radians`, and less in a sharp phase function.
//
// Samples are even in angle across the width, and even in solid angle down the height, so a few
// serve however near the point is.
float brume_rectangle_light(vec3 place, vec2 half_size, float range, float half_decay,
                            BrumeReceiver receiver, float panel_radians) {
    vec3 gap = vec3(max(abs(place.xy) - half_size, 0.0), max(place.z, 1e-5 * half_size.x));
    float gap_squared = dot(gap, gap);
    float reach_squared = gap_squared / (range * range);
    float window = clamp(1.0 - reach_squared * reach_squared, 0.0, 1.0);
    if (place.z <= 0.0 || window == 0.0) {
        return 0.0;
    }
    float g = abs(receiver.anisotropy);
    float pairs_per_radian = (0.5 + g / (1.0 - g)) / panel_radians;
    float radians_across = 2.0 * length(half_size) * inversesqrt(gap_squared);
    if (radians_across * pairs_per_radian < 0.5) { // From afar, the points can be even.
        float far_sum = 0.0;
        for (int corner = 0; corner < 4; ++corner) {
            vec2 side = vec2(float(corner & 1), float(corner >> 1)) - 0.5;
            vec3 offset = vec3(side * half_size * (2.0 - 4.0 * BRUME_GAUSS_NODES.x), 0.0) - place;
            float inverse_distance = inversesqrt(dot(offset, offset));
            far_sum += inverse_distance * inverse_distance * inverse_distance *
                       brume_received(receiver, offset, half_decay);
        }
        return 0.25 * window * window * place.z * far_sum;
    }

    float scale = length(gap.yz);
    vec2 angles = atan((vec2(-half_size.x, half_size.x) - place.x) / scale);
    vec2 ends = vec2(-half_size.y, half_size.y) - place.y;
    vec2 rises = atan(ends / length(gap.xz));
    vec2 counts = 2.0 * clamp(ceil(vec2(angles.y - angles.x, rises.y - rises.x) * pairs_per_radian),
                              1.0, 6.0);
    float sum = 0.0;
    for (float i = 0.0; i < counts.x; ++i) {
        float slope = tan(mix(angles.x, angles.y, brume_gauss_node(i, counts.x)));
        float across_squared = gap.z * gap.z + scale * scale * slope * slope;
        vec2 sines = ends * inversesqrt(across_squared + ends * ends);
        float column = 0.0;
        for (float j = 0.0; j < counts.y; ++j) {
            float sine = mix(sines.x, sines.y, brume_gauss_node(j, counts.y));
            float y = sine * sqrt(across_squared / max(1.0 - sine * sine, 1e-7));
            column += brume_received(receiver, vec3(scale * slope, y, -gap.z), half_decay);
        }
        sum += column * (sines.y - sines.x) * (1.0 + slope * slope) / across_squared;
    }
    return window * window * sum * gap.z * scale * (angles.y - angles.x) /
           (counts.x * counts.y * 4.0 * half_size.x * half_size.y);
}

#endif

// The temporal option. Only the fog up to each column's surface is remembered. Nearly all pixels
// read just that, so history costs no second grid.
#ifndef BRUME_HISTORY_GLSL
#define BRUME_HISTORY_GLSL

layout(set = 1, binding = 14, std140) uniform HistoryBlock {
    History history;
};
layout(set = 1, binding = 15, std430) restrict readonly buffer EarlierColumns {
    BrumeColumn earlier_columns[];
};

// History may move the light by no more than this share of it, so nothing can leave a trail.
const float HISTORY_REACH = 0.04;

// A column's light, blended with the frame before.
vec3 with_history(BrumeRay ray, float nearness, vec3 light) {
    if (pass.history_weight == 0.0) {
        return light;
    }
    vec4 point_h = vec4(ray.origin + ray.direction * (1.0 / nearness - brume_frame.nearness_bias) *
                                         ray.stretch,
                        1.0);
    float w = dot(history.pixel_w_row, point_h);
    vec2 pixel = vec2(dot(history.pixel_x_row, point_h), dot(history.pixel_y_row, point_h)) / w;
    if (!(w > 0.0 &&
          distance(pixel, clamp(pixel, vec2(0.0), vec2(brume_frame.last_pixel))) < 0.5)) {
        return light;
    }
    pixel = clamp(pixel, vec2(0.0), vec2(brume_frame.last_pixel));
    float expected = max(1.0 / (dot(history.depth_row, point_h) + brume_frame.nearness_bias),
                         brume_frame.least_nearness);
    BrumeCell cell = brume_cell_at(pixel);
    vec4 weights = brume_corner_weights(cell, pixel);
    vec3 earlier = vec3(0.0);
    float earlier_nearness = 0.0;
    [[dont_unroll]] for (int i = 0; i < 4; ++i, weights = weights.yzwx) {
        earlier += weights.x * earlier_columns[brume_column_of(cell, i)].fog.rgb;
        earlier_nearness += weights.x * earlier_columns[brume_column_of(cell, i)].plane.x;
    }
    if (abs(earlier_nearness - expected) > 4.0 * brume_same_surface_within(expected)) {
        return light; // Those columns ended on other surfaces.
    }
    vec3 change = earlier * history.exposure_ratio / max(light, 1e-20) - 1.0;
    return light * (1.0 + pass.history_weight * clamp(change, -HISTORY_REACH, HISTORY_REACH));
}

#endif

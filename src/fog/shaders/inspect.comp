#version 450
// Pictures of what the kernels see, for tools.

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    InspectPass pass;
};

#include "medium/transport.glsl"
#include "output/band.glsl"

float candidate_count(uint list) {
    float count = 0.0;
    uint object;
    for (Cursor cursor = CURSOR_START; next_candidate(list, whole_ray_rows(), cursor, object);) {
        ++count;
    }
    return count;
}

void main() {
    Probe probe = band_probe();
    if (!is_in_band(band_pixel())) {
        return;
    }
    float value = 0.0;
    if (pass.picture == INSPECT_DENSITY) {
        vec2 span = pass.distance_m * vec2(0.9999, 1.0001) + vec2(0.0, 1e-6);
        bool in_fog = pass.distance_m >= brume_frame.start_distance &&
                      pass.distance_m <= brume_frame.max_distance;
        Mixture mixture = mixture_over(probe, span, rows_of(span), THICK_SLAB);
        float optical_depth = settle(mixture, span);
        value = in_fog ? optical_depth / (span.y - span.x) : 0.0;
    } else if (HAS_LAMPS || HAS_VOLUMES) {
        value = candidate_count(pass.picture == INSPECT_LAMP_COUNT ? LAMPS : VOLUMES);
    }
    brume_band[band_index(band_pixel())] = vec4(vec3(value), 0.0);
}

#version 450
// Pictures of what the kernels see, for tools.

#include "transport.glsl"
#include "band.glsl"

float candidate_count(BinList list) {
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
    float value;
    if (pass.inspect == INSPECT_DENSITY) {
        vec2 span = pass.inspect_distance * vec2(0.9999, 1.0001) + vec2(0.0, 1e-6);
        bool in_fog = pass.inspect_distance >= brume_frame.start_distance &&
                      pass.inspect_distance <= brume_frame.max_distance;
        Mixture mixture = mixture_over(probe, span, rows_of(span), THICK_SLAB);
        float optical_depth =
            mixture.positive * remaining_share(mixture, span) * brume_frame.extinction_scale;
        value = in_fog ? optical_depth / (span.y - span.x) : 0.0;
    } else {
        value = candidate_count(pass.inspect == INSPECT_LAMP_COUNT ? probe.tile.lamps
                                                                   : probe.tile.volumes);
    }
    band[band_index(band_pixel())] = vec4(vec3(value), 0.0);
}

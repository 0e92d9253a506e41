// Reference and inspect work on a band of rows, with a full-precision value for each pixel.
#ifndef BRUME_BAND_GLSL
#define BRUME_BAND_GLSL

layout(local_size_x = RAY_TILE, local_size_y = RAY_TILE) in;

// Groups stay aligned to the picture's tiles, wherever the band starts.
uvec2 band_tile() {
    return gl_WorkGroupID.xy + uvec2(0u, pass.band.first_row / RAY_TILE);
}

uvec2 band_pixel() {
    return band_tile() * RAY_TILE + gl_LocalInvocationID.xy;
}

bool is_in_band(uvec2 pixel) {
    return pixel.x < pass.band.size.x && pixel.y - pass.band.first_row < pass.band.size.y;
}

uint band_index(uvec2 pixel) {
    return (pixel.y - pass.band.first_row) * pass.band.size.x + pixel.x;
}

#ifdef BRUME_IN_PACK
Probe band_probe() {
    begin_tile(band_tile());
    barrier();
    cull(vec2(band_tile() * RAY_TILE), vec2(band_tile() * RAY_TILE + (RAY_TILE - 1)), 0.0);
    barrier();
    return Probe(brume_ray_through(vec2(band_pixel())), vec2(band_pixel()), BRUME_WHOLE_LAMP,
                 SunRule(1, 0.5, false), BRUME_GAUSS_NODES);
}
#endif

#endif

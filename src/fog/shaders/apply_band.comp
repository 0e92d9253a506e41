#version 450
// Applies a band that reference or inspect has worked out to the target.

#include "base/kernel.glsl"

layout(push_constant) uniform Constants {
    ApplyBandPass pass;
};

#include "output/target.glsl"
#include "output/band.glsl"

void main() {
    ivec2 pixel = ivec2(band_pixel());
    if (is_in_band(band_pixel())) {
        vec4 fog = bounded(brume_band[band_index(band_pixel())], BRUME_FAR);
        ivec2 texel = pixel + brume_frame.target_offset;
        write_target(texel, read_target(texel),
                     pass.spares_sky == 0u ? fog : finished(fog, vec2(pixel), depth_texel(pixel)));
    }
}

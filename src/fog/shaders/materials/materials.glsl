// What the kernels know of fog shaders and textures. As they stand, these files give the built-in
// pack; the compiler replaces linked_shaders.glsl and linked_visibility.glsl to make others.
#ifndef BRUME_MATERIALS_GLSL
#define BRUME_MATERIALS_GLSL

#include "fog_point.glsl"
#include "texture_tables.glsl"

#include "linked_shaders.glsl"
#include "linked_visibility.glsl"

// By their bits, since a driver may assume that floats are never NaN.
bool is_finite_number(float value) {
    return (floatBitsToUint(value) & 0x7F800000u) != 0x7F800000u;
}

// Negative floats and NaN both lie above infinity's bits.
vec3 finite_color(vec3 color) {
    return mix(vec3(0.0), color, lessThan(floatBitsToUint(color), uvec3(0x7F800000u)));
}

// What a volume's shader gives at a point inside the volume's box. All of it is finite, and the
// colours are not negative.
FogSample run_fog_shader(uint shader, FogPoint point) {
    const FogSample nothing = FogSample(0.0, vec3(0.0), vec3(0.0));
    float mask = masks_itself(shader) ? 1.0 : 1.0 - smoothstep(-0.1, 0.0, point.sdf);
    if (mask <= 0.0) {
        return nothing;
    }
    fog_point = point;
    fog_result = nothing;
    call_fog_shader(shader);
    if (fog_result.density == 0.0 || !is_finite_number(fog_result.density)) {
        return nothing;
    }
    const float LARGEST = 1e12; // As for a scene's numbers, so that no sum overflows.
    return FogSample(clamp(fog_result.density, -LARGEST, LARGEST) * mask,
                     min(finite_color(fog_result.albedo), LARGEST),
                     min(finite_color(fog_result.emission), LARGEST));
}

// A slot that is not in use reads as white.
vec4 sample_3d_texture(uint slot, vec3 uvw) {
#define READ(image) textureLod(sampler3D(image, brume_clamp_sampler), uvw, 0.0)
    RETURN_FROM_3D_SLOT(slot, READ)
#undef READ
    return vec4(1.0);
}

#endif

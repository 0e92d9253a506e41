// The lookup texture for HLSL. It is used just as lookup_texture.glsl describes.
#ifndef BRUME_LOOKUP_TEXTURE_HLSL
#define BRUME_LOOKUP_TEXTURE_HLSL

#include "shaders/begin_glsl_names.hlsl"

#include "shaders/lookup_texture.glsl"

#include "shaders/end_glsl_names.hlsl"

float4 brume_sample_fog(Texture3D<float4> fog, SamplerState how, BrumeLookup constants,
                        float3 position) {
    float4 place = brume_lookup_place(constants, position);
    return brume_lookup_fog(fog.SampleLevel(how, place.xyz, 0.0), place);
}

float4 brume_sample_sky_fog(Texture3D<float4> fog, SamplerState how, BrumeLookup constants,
                            float3 position) {
    float4 place = brume_lookup_sky_place(constants, position);
    return brume_lookup_fog(fog.SampleLevel(how, place.xyz, 0.0), place);
}

#endif

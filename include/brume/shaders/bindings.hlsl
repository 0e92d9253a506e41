// The view's descriptor set, and the few things that GLSL and HLSL spell differently.
// bindings.glsl is its twin, and explains each binding.
#ifndef BRUME_BINDINGS_HLSL
#define BRUME_BINDINGS_HLSL

#include "types.glsl"

[[vk::binding(0, BRUME_SET)]] ConstantBuffer<BrumeFrame> brume_frame;
[[vk::binding(1, BRUME_SET)]] StructuredBuffer<BrumeLightRows> brume_lights;
[[vk::binding(2, BRUME_SET)]] StructuredBuffer<BrumeShadowMapRows> brume_shadow_maps;
[[vk::binding(3, BRUME_SET)]] StructuredBuffer<uint> brume_bins;
[[vk::binding(4, BRUME_SET)]] StructuredBuffer<BrumeColumn> brume_columns;
[[vk::binding(5, BRUME_SET)]] StructuredBuffer<uint2> brume_grid;
[[vk::binding(6, BRUME_SET)]] StructuredBuffer<uint> brume_scattering;
[[vk::binding(7, BRUME_SET)]] SamplerComparisonState brume_compare_sampler;
[[vk::binding(8, BRUME_SET)]] SamplerState brume_nearest_sampler;
[[vk::binding(9, BRUME_SET)]] Texture2D<float> brume_depth_2d[BRUME_SHADOW_2D_TABLE];
[[vk::binding(10, BRUME_SET)]] Texture2DArray<float> brume_depth_array[BRUME_SHADOW_ARRAY_TABLE];
[[vk::binding(11, BRUME_SET)]] Texture2D<float4> brume_color_2d[BRUME_SHADOW_2D_TABLE];
[[vk::binding(12, BRUME_SET)]] Texture2DArray<float4> brume_color_array[BRUME_SHADOW_ARRAY_TABLE];
[[vk::binding(13, BRUME_SET)]] StructuredBuffer<BrumeCookie> brume_cookies;
[[vk::binding(14, BRUME_SET)]] StructuredBuffer<BrumeFogMap> brume_fog_maps;
[[vk::binding(15, BRUME_SET)]] Texture3D<float4> brume_fog_map_atlas;
[[vk::binding(16, BRUME_SET)]] SamplerState brume_clamp_sampler;
[[vk::binding(17, BRUME_SET)]] SamplerState brume_repeat_sampler;

#define BRUME_COMPARE_2D(image, uv, layer, depth) \
    image.SampleCmpLevelZero(brume_compare_sampler, uv, depth)
#define BRUME_COMPARE_ARRAY(image, uv, layer, depth) \
    image.SampleCmpLevelZero(brume_compare_sampler, float3(uv, layer), depth)
#define BRUME_GATHER_2D(image, uv, layer) image.GatherRed(brume_nearest_sampler, uv)
#define BRUME_GATHER_ARRAY(image, uv, layer) \
    image.GatherRed(brume_nearest_sampler, float3(uv, layer))
#define BRUME_SAMPLE_2D(image, how, uv) image.SampleLevel(how, uv, 0.0)
#define BRUME_SAMPLE_3D(image, how, uvw) image.SampleLevel(how, uvw, 0.0)
#define BRUME_ATAN2 atan2

uint2 brume_pack_halves(float4 value) {
    uint4 bits = f32tof16(min(value, 65504.0));
    return bits.xz | (bits.yw << 16);
}

float4 brume_unpack_halves(uint2 bits) {
    return float4(f16tof32(bits.x), f16tof32(bits.x >> 16), f16tof32(bits.y),
                  f16tof32(bits.y >> 16));
}

#endif

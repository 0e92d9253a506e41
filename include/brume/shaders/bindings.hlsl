// The view's descriptor set, and the few things that GLSL and HLSL spell differently.
// bindings.glsl is its twin.
#ifndef BRUME_BINDINGS_HLSL
#define BRUME_BINDINGS_HLSL

#include "each_slot.glsl"
#include "types.glsl"

// clang-format off
#define BRUME_BINDING(number, name, type) [[vk::binding(number, BRUME_SET)]] type name;
#define BRUME_UNIFORM_BUFFER(number, name, type) BRUME_BINDING(number, name, ConstantBuffer<type>)
#define BRUME_UPLOADED_BUFFER(number, name, type) BRUME_BINDING(number, name, StructuredBuffer<type>)
#define BRUME_WORKING_BUFFER(number, name, type) BRUME_UPLOADED_BUFFER(number, name, type)
#define BRUME_COMPARE_SAMPLER(number, name) BRUME_BINDING(number, name, SamplerComparisonState)
#define BRUME_SAMPLER(number, name, mode) BRUME_BINDING(number, name, SamplerState)
#define BRUME_IMAGE(number, name, use, glsl_type, type) BRUME_BINDING(number, name, type)
#define BRUME_TABLE_SLOT(k, first, name, type) BRUME_BINDING(first + k, name##k, type)
#define BRUME_IMAGE_TABLE(first, name, count, use, glsl_type, type) \
    BRUME_EACH_OF_##count(BRUME_TABLE_SLOT, first, name, type)
// clang-format on

#include "binding_table.glsl"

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

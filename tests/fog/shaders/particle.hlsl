// particle.frag in HLSL, for a host that has macros of GLSL's names.

#define vec3 float3
#define mix lerp

#include <brume/lookup_texture.hlsl>

struct Draw {
    float4 color;
    uint mode;
    uint width;
};
[[vk::push_constant]] ConstantBuffer<Draw> draw;
[[vk::binding(0, 0)]] StructuredBuffer<float4> inputs;
[[vk::binding(0, 1)]] Texture3D<float4> fog_texture;
[[vk::binding(1, 1)]] SamplerState how;
[[vk::binding(2, 1)]] StructuredBuffer<BrumeLookup> constants;

float4 main(float4 pixel : SV_Position) : SV_Target {
    vec3 position = inputs[uint(pixel.y) * draw.width + uint(pixel.x)].xyz;
    return mix(brume_sample_fog(fog_texture, how, constants[0], position),
               brume_sample_sky_fog(fog_texture, how, constants[0], position), float(draw.mode));
}

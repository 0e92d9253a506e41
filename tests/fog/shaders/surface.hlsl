// surface.frag in HLSL, with the include's default slots.

struct Draw {
    float4 color;
    uint mode;
    uint width;
};
[[vk::push_constant]] ConstantBuffer<Draw> draw;
[[vk::binding(0, 0)]] StructuredBuffer<float4> inputs;

#define BRUME_SET 1
#include <brume/lookup.hlsl>

float4 main(float4 pixel : SV_Position) : SV_Target {
    float4 fog = brume_fog_at(inputs[uint(pixel.y) * draw.width + uint(pixel.x)].xyz);
    return draw.mode == 1u   ? float4(brume_apply_fog(draw.color.rgb, fog), draw.color.a)
           : draw.mode == 2u ? brume_apply_fog_premultiplied(draw.color, fog)
           : draw.mode == 3u ? float4(brume_apply_fog_additive(draw.color.rgb, fog), 0.0)
                             : fog;
}

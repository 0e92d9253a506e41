// The view's descriptor set, and the few things that GLSL and HLSL spell differently.
// bindings.hlsl is its twin.
#ifndef BRUME_BINDINGS_GLSL
#define BRUME_BINDINGS_GLSL

#include "types.glsl"

#ifndef BRUME_GRID_ACCESS
#define BRUME_GRID_ACCESS readonly
#endif

layout(set = BRUME_SET, binding = 0, std140) uniform BrumeFrameBlock {
    BrumeFrame brume_frame;
};
layout(set = BRUME_SET, binding = 1, std430) restrict readonly buffer BrumeLights {
    BrumeLightRows brume_lights[];
};
layout(set = BRUME_SET, binding = 2, std430) restrict readonly buffer BrumeShadowMaps {
    BrumeShadowMapRows brume_shadow_maps[];
};
// Tables of objects by place on screen: entries i and i + 1 of a table bound bin i's list.
layout(set = BRUME_SET, binding = 3, std430) restrict readonly buffer BrumeBins {
    uint brume_bins[];
};
layout(set = BRUME_SET, binding = 4, std430) restrict BRUME_GRID_ACCESS buffer BrumeColumns {
    BrumeColumn brume_columns[];
};
// For each slice boundary and column, the light and transmittance so far, as four halves. The
// temporal option's nodes follow.
layout(set = BRUME_SET, binding = 5, std430) restrict BRUME_GRID_ACCESS buffer BrumeGrid {
    uvec2 brume_grid[];
};
// For each slice and column, the mean of transmittance times scattering, for lamp cores.
layout(set = BRUME_SET, binding = 6, std430) restrict BRUME_GRID_ACCESS buffer BrumeScattering {
    uint brume_scattering[];
};
layout(set = BRUME_SET, binding = 7) uniform samplerShadow brume_compare_sampler;
layout(set = BRUME_SET, binding = 8) uniform sampler brume_nearest_sampler;
layout(set = BRUME_SET, binding = 9) uniform texture2D brume_depth_2d[BRUME_SHADOW_2D_TABLE];
layout(set = BRUME_SET,
       binding = 10) uniform texture2DArray brume_depth_array[BRUME_SHADOW_ARRAY_TABLE];
layout(set = BRUME_SET, binding = 11) uniform texture2D brume_color_2d[BRUME_SHADOW_2D_TABLE];
layout(set = BRUME_SET,
       binding = 12) uniform texture2DArray brume_color_array[BRUME_SHADOW_ARRAY_TABLE];
layout(set = BRUME_SET, binding = 13, std430) restrict readonly buffer BrumeCookies {
    BrumeCookie brume_cookies[];
};
layout(set = BRUME_SET, binding = 14, std430) restrict readonly buffer BrumeFogMaps {
    BrumeFogMap brume_fog_maps[];
};
layout(set = BRUME_SET, binding = 15) uniform texture3D brume_fog_map_atlas;
layout(set = BRUME_SET, binding = 16) uniform sampler brume_clamp_sampler;
layout(set = BRUME_SET, binding = 17) uniform sampler brume_repeat_sampler;

#define BRUME_COMPARE_2D(image, uv, layer, depth) \
    textureLod(sampler2DShadow(image, brume_compare_sampler), vec3(uv, depth), 0.0)
// GLSL has no textureLod for this type. A zero gradient means the same, but is slower, so compute
// shaders use texture(), which reads level 0 there.
#ifdef BRUME_IN_KERNEL
#define BRUME_COMPARE_ARRAY(image, uv, layer, depth) \
    texture(sampler2DArrayShadow(image, brume_compare_sampler), vec4(uv, layer, depth))
#else
#define BRUME_COMPARE_ARRAY(image, uv, layer, depth)                                        \
    textureGrad(sampler2DArrayShadow(image, brume_compare_sampler), vec4(uv, layer, depth), \
                vec2(0.0), vec2(0.0))
#endif
#define BRUME_GATHER_2D(image, uv, layer) textureGather(sampler2D(image, brume_nearest_sampler), uv)
#define BRUME_GATHER_ARRAY(image, uv, layer) \
    textureGather(sampler2DArray(image, brume_nearest_sampler), vec3(uv, layer))
#define BRUME_SAMPLE_2D(image, how, uv) textureLod(sampler2D(image, how), uv, 0.0)
#define BRUME_SAMPLE_3D(image, how, uvw) textureLod(sampler3D(image, how), uvw, 0.0)
#define BRUME_ATAN2 atan

// Values past the largest half are held at it.
uvec2 brume_pack_halves(vec4 value) {
    value = min(value, 65504.0);
    return uvec2(packHalf2x16(value.xy), packHalf2x16(value.zw));
}

vec4 brume_unpack_halves(uvec2 bits) {
    return vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y));
}

#endif

// Fog at any point for the price of one fetch, for transparent surfaces and particles:
//
//     #include "brume/lookup_texture.glsl"
//     layout(binding = 0) uniform sampler3D fog_texture; // Linear and clamped.
//     layout(binding = 1) uniform Fog { BrumeLookup fog_constants; };
//     vec4 fog = brume_sample_fog(fog_texture, fog_constants, world_position);
//     color.rgb = brume_apply_fog(color.rgb, fog, fog_constants);
//
// It declares no bindings, and serves any stage. The file that it includes has other blends.
#ifndef BRUME_LOOKUP_TEXTURE_GLSL
#define BRUME_LOOKUP_TEXTURE_GLSL

#include "shaders/lookup_texture.glsl"

// The fog between the camera and `position`, which is in the coordinates of the scene's lights and
// volumes: pre-exposed light in rgb, and transmittance in a.
vec4 brume_sample_fog(sampler3D fog, BrumeLookup constants, vec3 position) {
    vec4 place = brume_lookup_place(constants, position);
    return brume_lookup_fog(textureLod(fog, place.xyz, 0.0), place);
}

// The fog on the sky behind `position`, as far as sky_affect lets there be any.
vec4 brume_sample_sky_fog(sampler3D fog, BrumeLookup constants, vec3 position) {
    vec4 place = brume_lookup_sky_place(constants, position);
    return brume_lookup_fog(textureLod(fog, place.xyz, 0.0), place);
}

#ifdef VULKAN
vec4 brume_sample_fog(texture3D fog, sampler how, BrumeLookup constants, vec3 position) {
    vec4 place = brume_lookup_place(constants, position);
    return brume_lookup_fog(textureLod(sampler3D(fog, how), place.xyz, 0.0), place);
}

vec4 brume_sample_sky_fog(texture3D fog, sampler how, BrumeLookup constants, vec3 position) {
    vec4 place = brume_lookup_sky_place(constants, position);
    return brume_lookup_fog(textureLod(sampler3D(fog, how), place.xyz, 0.0), place);
}
#endif

#endif

// The share of a light that gets through the fog to a point. GLSL and HLSL.
//
// The global fog's part has a closed form. What volumes add to it, or take from it, is a factor in
// a fog map: a block of one 3D image, which a pass of its own fills in the light's space.
#ifndef BRUME_SELF_SHADOW_GLSL
#define BRUME_SELF_SHADOW_GLSL

#include "medium.glsl"
#include "records.glsl"

#ifndef BRUME_SELF_SHADOW
#define BRUME_SELF_SHADOW true
#endif

// The outer part of a sun's map, in octaves of distance, that fades into the next coarser one.
#define BRUME_FOG_MAP_BLEND 0.3

bool brume_shadows_itself() {
    return BRUME_SELF_SHADOW && brume_frame.self_shadow != 0u;
}

// The global fog's optical depth along a line.
float brume_global_depth(vec3 origin, vec3 direction, float length_m) {
    BrumeRay ray;
    ray.origin = origin;
    ray.direction = direction;
    ray.stretch = 1.0;
    return brume_frame.extinction_scale * length_m *
           brume_mean_global_density(ray, vec2(0.0, length_m));
}

float brume_read_fog_map(BrumeFogMap map, vec3 texel) {
    // The inset keeps the filter off the neighbouring blocks.
    vec3 inside = clamp(texel, vec3(0.01, 0.01, 0.01), map.last_texel - 0.01);
    // Texels hold the factor times a weight, and the weight.
    vec2 weighted = BRUME_SAMPLE_3D(brume_fog_map_atlas, brume_clamp_sampler,
                                    (map.corner + inside + 0.5) * brume_frame.fog_map_texel)
                        .rg;
    return weighted.x / weighted.y;
}

// Folds directions over the square from -1 to 1, or back: an octahedron's far half covers the
// corners.
vec2 brume_fold_octahedron(vec2 place) {
    return (1.0 - abs(place.yx)) * vec2(place.x < 0.0 ? -1.0 : 1.0, place.y < 0.0 ? -1.0 : 1.0);
}

#ifdef BRUME_WALKS_TO_LIGHTS
// The reference method reads no texel of a map, and walks through the volumes that it lists.
float depth_to_light(BrumeFogMap map, vec3 position, vec3 to_light, float length_m);
#endif

float brume_transmittance_from_lamp(BrumeLight lamp, vec3 from_lamp, float distance_m) {
    float transmittance =
        exp(-brume_global_depth(lamp.position, from_lamp / distance_m, distance_m));
    if (BRUME_HAS_VOLUMES && lamp.fog_map != BRUME_NONE) {
        BrumeFogMap map = brume_load_fog_map(lamp.fog_map);
#ifdef BRUME_WALKS_TO_LIGHTS
        transmittance = exp(
            -depth_to_light(map, lamp.position + from_lamp, -from_lamp / distance_m, distance_m));
#else
        vec3 local = vec3(dot(map.u_row.xyz, from_lamp), dot(map.v_row.xyz, from_lamp),
                          dot(map.w_row.xyz, from_lamp));
        vec2 place = local.xy / (abs(local.x) + abs(local.y) + abs(local.z) + 1e-20);
        place = local.z < 0.0 ? brume_fold_octahedron(place) : place;
        transmittance *= brume_read_fog_map(
            map, vec3(0.5 + 0.5 * place, sqrt(distance_m / lamp.range)) * map.last_texel);
#endif
    }
    return min(transmittance, 1.0);
}

vec3 brume_texel_in(BrumeFogMap map, vec3 position) {
    vec4 point_h = vec4(position, 1.0);
    return vec3(dot(map.u_row, point_h), dot(map.v_row, point_h), dot(map.w_row, point_h));
}

float brume_read_sun_map(uint index, vec3 position) {
    BrumeFogMap map = brume_load_fog_map(index);
    return brume_read_fog_map(map, brume_texel_in(map, position));
}

// A sun's maps are nested about the camera, each reaching half as far as the one before. This reads
// the finest that holds what is `distance_m` from the camera.
float brume_volume_factor_from_sun(BrumeSun sun, vec3 position, float distance_m) {
    if (!BRUME_HAS_VOLUMES || sun.first_fog_map == BRUME_NONE) {
        return 1.0;
    }
    float octaves = -log2(distance_m / brume_frame.fog_map_reach + 1e-6);
    float level = clamp(floor(octaves), 0.0, brume_frame.last_fog_map_level);
    float factor = brume_read_sun_map(sun.first_fog_map + uint(level), position);
    float own_share = (octaves - level) / BRUME_FOG_MAP_BLEND;
    if (own_share < 1.0 && level > 0.0) {
        factor = mix(brume_read_sun_map(sun.first_fog_map + uint(level) - 1u, position), factor,
                     own_share);
    }
    return factor;
}

// The optical depth from a point to a sun, which lies `length_m` away as far as the global fog
// goes.
float brume_depth_to_sun(BrumeSun sun, vec3 position, float length_m, float volume_factor) {
    return max(brume_global_depth(position, -sun.direction, length_m) -
                   log(max(volume_factor, 1e-30)),
               0.0);
}

#endif

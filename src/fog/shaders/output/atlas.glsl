// Writes fog maps, as brume_read_fog_map reads them.
#ifndef BRUME_ATLAS_GLSL
#define BRUME_ATLAS_GLSL

void store_in_atlas(BrumeFogMap map, uvec3 texel, float value, float weight) {
    ivec3 place = ivec3(map.corner) + ivec3(texel);
    vec4 weighted = bounded(weight * vec4(value, 1.0, 0.0, 0.0), HALF_MAX);
    if (STORES_RG16F) {
        imageStore(brume_atlas_out_rg16f, place, weighted);
    } else {
        imageStore(brume_atlas_out_rgba16f, place, weighted);
    }
}

#endif

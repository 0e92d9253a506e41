// Reads lamps and shadow maps from their buffers. GLSL and HLSL.
//
// Drivers load and bounds-check each member of a struct on its own, which costs a lamp's inner loop
// a fifth of its instructions. So records are loaded as whole rows, in the order of types.glsl.
#ifndef BRUME_RECORDS_GLSL
#define BRUME_RECORDS_GLSL

BrumeLight brume_load_lamp(uint index) {
    BrumeLightRows record = brume_lights[index];
    BrumeLight lamp;
    lamp.position = uintBitsToFloat(record.rows[0].xyz);
    lamp.range = uintBitsToFloat(record.rows[0].w);
    lamp.color = uintBitsToFloat(record.rows[1].xyz);
    lamp.radius_squared = uintBitsToFloat(record.rows[1].w);
    lamp.direction = uintBitsToFloat(record.rows[2].xyz);
    lamp.cos_outer = uintBitsToFloat(record.rows[2].w);
    lamp.cone_scale = uintBitsToFloat(record.rows[3].x);
    lamp.cone_falloff = uintBitsToFloat(record.rows[3].y);
    lamp.half_decay = uintBitsToFloat(record.rows[3].z);
    lamp.core_radius = uintBitsToFloat(record.rows[3].w);
    lamp.first_shadow_map = record.rows[4].x;
    lamp.shadow_map_count = record.rows[4].y;
    lamp.shadow_strength = uintBitsToFloat(record.rows[4].z);
    lamp.visibility_id = record.rows[4].w;
    lamp.cookie = record.rows[5].x;
    lamp.fog_map = record.rows[5].y;
    return lamp;
}

BrumeShadowMap brume_load_shadow_map(uint index) {
    BrumeShadowMapRows record = brume_shadow_maps[index];
    BrumeShadowMap map;
    map.u_row = uintBitsToFloat(record.rows[0]);
    map.v_row = uintBitsToFloat(record.rows[1]);
    map.depth_row = uintBitsToFloat(record.rows[2]);
    map.w_row = uintBitsToFloat(record.rows[3]);
    map.low = uintBitsToFloat(record.rows[4].xyz);
    map.max_view_depth = uintBitsToFloat(record.rows[4].w);
    map.high = uintBitsToFloat(record.rows[5].xyz);
    map.bias = uintBitsToFloat(record.rows[5].w);
    map.image.reference_range = uintBitsToFloat(record.rows[6].xy);
    map.image.layer = uintBitsToFloat(record.rows[6].z);
    map.image.slot = record.rows[6].w;
    map.image.texels = uintBitsToFloat(record.rows[7].xy);
    map.image.empty_value = uintBitsToFloat(record.rows[7].z);
    map.image.depth_sign = uintBitsToFloat(record.rows[7].w);
    map.encoding = record.rows[8].x;
    return map;
}

#endif

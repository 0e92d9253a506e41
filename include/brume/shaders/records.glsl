// Reads the records in brume_rows. GLSL and HLSL.
//
// Drivers load and bounds-check each member of a struct on its own, which costs a lamp's inner loop
// a fifth of its instructions. So records are loaded as whole rows, in the order of types.glsl.
// Rows that go unused are dropped, so loading a record again where it is needed keeps it out of
// registers.
#ifndef BRUME_RECORDS_GLSL
#define BRUME_RECORDS_GLSL

BrumeLight brume_load_lamp(uint index) {
    uint first = BRUME_LAMP_ROWS * index;
    uvec4 rows[BRUME_LAMP_ROWS] = {brume_rows[first + 0u], brume_rows[first + 1u],
                                   brume_rows[first + 2u], brume_rows[first + 3u],
                                   brume_rows[first + 4u], brume_rows[first + 5u]};
    BrumeLight lamp;
    lamp.position = uintBitsToFloat(rows[0].xyz);
    lamp.range = uintBitsToFloat(rows[0].w);
    lamp.direction = uintBitsToFloat(rows[1].xyz);
    lamp.cos_outer = uintBitsToFloat(rows[1].w);
    lamp.cone_scale = uintBitsToFloat(rows[2].x);
    lamp.core_radius = uintBitsToFloat(rows[2].y);
    lamp.radius_squared = uintBitsToFloat(rows[2].z);
    lamp.cookie = rows[2].w;
    lamp.first_shadow_map = rows[3].x;
    lamp.shadow_map_count = rows[3].y;
    lamp.first_faces = rows[3].z;
    lamp.visibility_id = rows[3].w;
    lamp.cone_falloff = uintBitsToFloat(rows[4].x);
    lamp.half_decay = uintBitsToFloat(rows[4].y);
    lamp.shadow_strength = uintBitsToFloat(rows[4].z);
    lamp.fog_map = rows[4].w;
    lamp.color = uintBitsToFloat(rows[5].xyz);
    lamp.kind = rows[5].w;
    return lamp;
}

BrumeArea brume_load_area(uint index) {
    uint first = brume_frame.area_rows + BRUME_AREA_ROWS * index;
    vec4 rows[BRUME_AREA_ROWS] = {uintBitsToFloat(brume_rows[first]),
                                  uintBitsToFloat(brume_rows[first + 1u]),
                                  uintBitsToFloat(brume_rows[first + 2u])};
    BrumeArea area;
    area.right = rows[0].xyz;
    area.half_width = rows[0].w;
    area.up = rows[1].xyz;
    area.half_height = rows[1].w;
    area.normal = rows[2].xyz;
    area.range = rows[2].w;
    return area;
}

BrumeShadowMap brume_load_shadow_map(uint index) {
    uint first = brume_frame.shadow_map_rows + BRUME_SHADOW_MAP_ROWS * index;
    uvec4 rows[BRUME_SHADOW_MAP_ROWS] = {
        brume_rows[first + 0u], brume_rows[first + 1u], brume_rows[first + 2u],
        brume_rows[first + 3u], brume_rows[first + 4u], brume_rows[first + 5u],
        brume_rows[first + 6u], brume_rows[first + 7u], brume_rows[first + 8u]};
    BrumeShadowMap map;
    map.u_row = uintBitsToFloat(rows[0]);
    map.v_row = uintBitsToFloat(rows[1]);
    map.depth_row = uintBitsToFloat(rows[2]);
    map.w_row = uintBitsToFloat(rows[3]);
    map.low = uintBitsToFloat(rows[4].xyz);
    map.max_view_depth = uintBitsToFloat(rows[4].w);
    map.high = uintBitsToFloat(rows[5].xyz);
    map.bias = uintBitsToFloat(rows[5].w);
    map.image.reference_range = uintBitsToFloat(rows[6].xy);
    map.image.layer = uintBitsToFloat(rows[6].z);
    map.image.slot = rows[6].w;
    map.image.texels = uintBitsToFloat(rows[7].xy);
    map.image.empty_value = uintBitsToFloat(rows[7].z);
    map.image.depth_sign = uintBitsToFloat(rows[7].w);
    map.encoding = rows[8].x;
    return map;
}

BrumeCookie brume_load_cookie(uint index) {
    uint first = brume_frame.cookie_rows + BRUME_COOKIE_ROWS * index;
    uvec4 last = brume_rows[first + 3u];
    BrumeCookie cookie;
    cookie.u_row = uintBitsToFloat(brume_rows[first]);
    cookie.v_row = uintBitsToFloat(brume_rows[first + 1u]);
    cookie.w_row = uintBitsToFloat(brume_rows[first + 2u]);
    cookie.slot = last.x;
    cookie.projection = last.y;
    return cookie;
}

BrumeFogMap brume_load_fog_map(uint index) {
    uint first = brume_frame.fog_map_rows + BRUME_FOG_MAP_ROWS * index;
    uvec4 rows[3] = {brume_rows[first + 3u], brume_rows[first + 4u], brume_rows[first + 5u]};
    BrumeFogMap map;
    map.u_row = uintBitsToFloat(brume_rows[first]);
    map.v_row = uintBitsToFloat(brume_rows[first + 1u]);
    map.w_row = uintBitsToFloat(brume_rows[first + 2u]);
    map.corner = uintBitsToFloat(rows[0].xyz);
    map.volumes = rows[0].w;
    map.last_texel = uintBitsToFloat(rows[1].xyz);
    map.volume_count = rows[1].w;
    map.edges = rows[2].x;
    map.step_count = rows[2].y;
    map.kind = rows[2].z;
    map.lamp_count = rows[2].w;
    return map;
}

#endif

// Fog for a transparent material in the Mobile renderer. In the others it does nothing.
//
//     #include "res://addons/brume/mobile_fog.gdshaderinc"
//     void fragment() { ...; BRUME_FOG; }
//
// A script must pass the material to Brume.add_transparent_material().

#if CURRENT_RENDERER == RENDERER_MOBILE

uniform sampler3D brume_fog_map : filter_linear, repeat_disable;
// 1 / the map's length, 1 / its spread, and the scale of its light. 0 while brume draws nothing.
uniform vec3 brume_fog_map_scales = vec3(0.0);

vec4 brume_fog(vec2 screen_uv, float view_depth) {
	float w = pow(max(view_depth * brume_fog_map_scales.x, 1e-9), brume_fog_map_scales.y);
	vec4 fog = textureLod(brume_fog_map, vec3(screen_uv, w), 0.0);
	float opacity = max(1.0 - fog.a, 1e-3);
	return brume_fog_map_scales.z > 0.0 ? vec4(fog.rgb * brume_fog_map_scales.z / opacity, opacity) : vec4(0.0);
}

#define BRUME_FOG FOG = brume_fog(SCREEN_UV, -VERTEX.z)
#else
#define BRUME_FOG
#endif

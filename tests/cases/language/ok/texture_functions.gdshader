// Every texture function works on every sampler type that has it, with no texture bound.
shader_type fog;

uniform sampler2D bumps : hint_normal, hint_anisotropy, hint_roughness_gray;
uniform sampler2D layers[2] : hint_default_black, filter_nearest_mipmap_anisotropic;
uniform sampler3D wisps : repeat_enable;
uniform sampler2DArray sheets : hint_default_transparent;
global uniform samplerCube sky;
uniform int layer = 1;

float alpha(sampler2D sources[2], int index) {
	return texture(sources[index], vec2(0.5)).a;
}

void fog() {
	const vec4 FLAT = vec4(0.5, 0.5, 1.0, 1.0);
	bool ok = texture(bumps, UVW.xy, 1.0) == FLAT && textureProj(bumps, UVW) == FLAT;
	ok = ok && textureGrad(bumps, UVW.xy, vec2(0.1), vec2(0.1)) == FLAT;
	ok = ok && texelFetch(bumps, ivec2(9), 0u) == FLAT && textureGather(bumps, UVW.xy, 2) == vec4(1.0);
	ok = ok && textureSize(bumps, 0) == ivec2(1) && textureQueryLevels(wisps) == 1;
	ok = ok && textureProjLod(wisps, vec4(UVW, 2.0), 1) == vec4(1.0);
	ok = ok && textureLod(layers[layer], UVW.xy, 0).r == 0.0 && alpha(layers, layer) == 1.0;
	ok = ok && texture(sheets, UVW) == vec4(0.0) && textureSize(sheets, 0) == ivec3(1);
	ok = ok && texture(sky, UVW) == vec4(1.0) && textureGrad(sky, UVW, UVW, UVW) == vec4(1.0);
	DENSITY = 0.5;
	EMISSION = ok ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0);
}

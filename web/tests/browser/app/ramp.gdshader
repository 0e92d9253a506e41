shader_type fog;

uniform float peak = 0.0;

void fog() {
	DENSITY = SDF < 0.0 ? peak * UVW.y : 0.0;
	ALBEDO = vec3(0.0);
	EMISSION = vec3(0.2, 0.6, 1.0);
}

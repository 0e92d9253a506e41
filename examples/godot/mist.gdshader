shader_type fog;

uniform float density = 0.5;

// Waves that bend each other make wisps, which thin out upwards.
void fog() {
	vec3 place = WORLD_POSITION * 1.3 + vec3(0.3, 0.0, 0.2) * TIME;
	place += sin(place.zxy * 1.7);
	place += 0.4 * sin(place.yzx * 3.1);
	float wisps = smoothstep(-0.2, 0.9, sin(place.x) * sin(place.z));
	DENSITY = density * wisps * (1.0 - UVW.y) * (1.0 - UVW.y);
	ALBEDO = vec3(0.8, 0.9, 1.0);
}

// A whirl of glowing mist. Change anything.
shader_type fog;

uniform sampler3D noise : repeat_enable;
uniform float density : hint_range(0, 6) = 1.6;
uniform float twist : hint_range(-2, 2) = 0.9;
uniform float speed : hint_range(0, 3) = 0.7;
uniform float glow : hint_range(0, 8) = 5.0;

const vec3 EMBER = vec3(1.0, 0.22, 0.03);
const vec3 ICE = vec3(0.02, 0.3, 1.0);

void fog() {
	vec3 p = (UVW - vec3(0.5, 0, 0.5)) * SIZE;
	p.x += 0.07 * p.y * sin(0.6 * p.y - TIME);

	// Wind the noise round the axis.
	float a = twist * p.y - speed * TIME;
	p.xz *= mat2(vec2(cos(a), -sin(a)),
	             vec2(sin(a), cos(a)));
	float wisps = texture(noise, p / 11.0).r;

	// A funnel, with two arms.
	float radius = 1.1 + 3.0 * UVW.y * UVW.y;
	float r = length(p.xz) / radius;
	float wall = smoothstep(0.6, 0.0,
		abs(r - 1.3 + 0.9 * wisps));
	float arms = smoothstep(0.45, 1.1,
		abs(p.x) / radius + wisps - 0.4);

	DENSITY = density * wall * arms / radius
		* smoothstep(1.0, 0.7, UVW.y);
	ALBEDO = vec3(0.25);
	EMISSION = glow * wall * wall * (1.0 - UVW.y)
		* mix(EMBER, ICE, smoothstep(0.1, 0.5, UVW.y));
}

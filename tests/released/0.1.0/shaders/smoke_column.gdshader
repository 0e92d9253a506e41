// Smoke that rises from the middle of a tall box's floor, widening and leaning with the wind.
shader_type fog;

uniform sampler3D noise : repeat_enable, filter_linear;
uniform float density : hint_range(0.0, 20.0) = 7.0;
uniform vec3 color : source_color = vec3(0.45, 0.43, 0.42);
uniform float rise_speed : hint_range(0.0, 10.0) = 1.2;
uniform float base_radius : hint_range(0.05, 5.0) = 0.45;
uniform float top_radius : hint_range(0.05, 20.0) = 2.2;
// How many metres the top is blown along x and z.
uniform vec2 lean = vec2(1.4, 0.0);

group_uniforms Fire;
uniform vec3 fire_color : source_color = vec3(1.0, 0.5, 0.12);
uniform float fire_brightness : hint_range(0.0, 50.0) = 6.0;
uniform float fire_height : hint_range(0.05, 5.0) = 0.9;

void fog() {
	vec3 local = (UVW - vec3(0.5, 0.0, 0.5)) * SIZE;
	float radius = mix(base_radius, top_radius, UVW.y);
	vec2 from_axis = local.xz - lean * UVW.y * UVW.y;

	float puffs = texture(noise, (local - vec3(0.0, rise_speed * TIME, 0.0)) / 6.0).r;
	float core = smoothstep(1.0, 0.6, length(from_axis) / radius + 1.3 * (puffs - 0.35));

	// The same smoke spreads over a wider disc as it rises.
	DENSITY = density * core * base_radius / radius * smoothstep(1.0, 0.55, UVW.y);
	ALBEDO = color;
	float heat = smoothstep(fire_height, 0.0, local.y + puffs - 0.5);
	EMISSION = fire_color * fire_brightness * heat * heat;
}

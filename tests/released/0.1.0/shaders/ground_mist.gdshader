// Mist that lies on the ground in drifting patches, with an uneven top. For a wide, low box.
shader_type fog;

uniform sampler3D noise : repeat_enable, filter_linear;
uniform float density : hint_range(0.0, 4.0) = 0.6;
uniform vec3 color : source_color = vec3(0.95, 0.97, 1.0);
// Metres from the volume's floor over which the mist thins out, on average.
uniform float depth : hint_range(0.05, 5.0) = 0.45;
uniform float patchiness : hint_range(0.0, 1.0) = 0.9;
// Metres after which the noise repeats.
uniform float tile_size : hint_range(1.0, 100.0) = 16.0;
uniform vec3 wind = vec3(0.3, 0.0, 0.1);

void fog() {
	// Squeezing the noise vertically makes sheets, as still air does.
	vec3 place = (WORLD_POSITION - wind * TIME) / tile_size * vec3(1.0, 2.5, 1.0);
	float patch = mix(1.0, 2.0 * smoothstep(0.35, 0.8, texture(noise, place).r), patchiness);
	float height = UVW.y * SIZE.y;
	DENSITY = density * patch * exp(-height / (depth * (0.5 + 0.5 * patch)));
	DENSITY *= smoothstep(1.0, 0.7, UVW.y);
	ALBEDO = color;
}

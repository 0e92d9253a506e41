// A bank of fog with a billowing edge that turns over as it drifts. For an ellipsoid or a box.
shader_type fog;

uniform sampler3D noise : repeat_enable, filter_linear;
uniform float density : hint_range(0.0, 4.0) = 0.7;
uniform vec3 color : source_color = vec3(1.0);
// How many metres the noise eats into the shape.
uniform float billow : hint_range(0.0, 10.0) = 4.0;
uniform float softness : hint_range(0.05, 5.0) = 0.6;
uniform float tile_size : hint_range(1.0, 100.0) = 18.0;
uniform vec3 wind = vec3(0.8, 0.0, 0.0);

void fog() {
	// Two layers that move at different speeds keep changing shape; one would only slide.
	vec3 place = (WORLD_POSITION - wind * TIME) / tile_size;
	float large = texture(noise, place).r;
	float small = texture(noise, place * 2.7 + vec3(0.0, -0.02, 0.01) * TIME).r;
	float inside = -SDF - billow * (0.7 * large + 0.3 * small);
	DENSITY = density * smoothstep(0.0, softness, inside);
	// Darker low down and deep inside, as if it shaded itself.
	ALBEDO = color * mix(0.35, 1.0, smoothstep(0.45, 0.8, UVW.y + 0.5 * (0.5 - small)));
}

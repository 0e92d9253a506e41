// Thick fog everywhere but round the player. For the world shape. The game sets player_position
// once a frame, and every shader that declares it sees the same value.
shader_type fog;

global uniform vec3 player_position;

uniform sampler3D noise : repeat_enable, filter_linear;
uniform float density : hint_range(0.0, 4.0) = 0.9;
uniform vec3 color : source_color = vec3(0.8, 0.87, 1.0);
uniform float radius : hint_range(0.5, 50.0) = 4.0;
uniform float softness : hint_range(0.1, 20.0) = 1.5;
// The world height at which the fog has thinned to nothing.
uniform float ceiling = 2.2;

void fog() {
	float swirl = texture(noise, (WORLD_POSITION + vec3(0.2, 0.05, 0.0) * TIME) / 12.0).r - 0.5;
	float from_player = distance(WORLD_POSITION.xz, player_position.xz) + 2.0 * softness * swirl;
	DENSITY = density * smoothstep(radius, radius + softness, from_player);
	DENSITY *= smoothstep(ceiling, 0.0, WORLD_POSITION.y + ceiling * swirl);
	ALBEDO = color;
}

shader_type fog;

const float THICKNESS = 5.0;

global uniform vec3 breeze;
global uniform float weather;
uniform vec2 amount = vec2(0.1, 0.2);

struct Glow { vec2 green; };

vec3 color(Glow glow) { return vec3(0.0, glow.green.x + glow.green.y, weather) + breeze; }

void fog() {
	DENSITY = THICKNESS;
	EMISSION = color(Glow(amount));
}

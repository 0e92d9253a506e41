shader_type fog;

#define THICKNESS 5.0

global uniform float weather;
uniform float amount = 0.1;

struct Glow { float red; };

vec3 color(Glow glow) { return vec3(glow.red, 0.0, weather); }

void fog() {
	DENSITY = THICKNESS;
	EMISSION = color(Glow(amount));
}

// A factor of 0 does not count if fog() can return before it.
shader_type fog;

uniform float zero = 0.0;

float costly() {
	return 1.0;
}

void fog() {
	DENSITY = 0.5;
	EMISSION = vec3(0.0, 1.0, 0.0);
	if (zero == 0.0) {
		return;
	}
	DENSITY *= zero * costly();
}

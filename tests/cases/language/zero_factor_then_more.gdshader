// A factor of 0 skips fog() only if nothing later can add to DENSITY.
shader_type fog;

uniform float zero = 0.0;

float costly() {
	return 1.0;
}

void fog() {
	DENSITY = zero * costly();
	if (zero == 0.0) {
		DENSITY += 0.25;
	}
	float later = zero;
	later += 2.0;
	DENSITY *= later * costly() / (1.0 + zero);
	EMISSION = vec3(0.0, 1.0, 0.0);
}

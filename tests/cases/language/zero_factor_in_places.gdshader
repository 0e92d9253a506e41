// Factors through locals, constants and a division, beside some that are not known beforehand.
shader_type fog;

struct Pair {
	float value;
};

float costly(float x) {
	return x;
}

void fog() {
	const int ONE = 1;
	Pair pair = Pair(1.0);
	float sum = 0.0, side = WORLD_POSITION.x;
	for (int i = 0; i < 2; i++) {
		sum += costly(0.25);
	}
	float right = step(0.0, side);
	DENSITY = (sum * right) * pair.value / float(ONE);
	DENSITY *= float(ONE) * step(WORLD_POSITION.y, 0.0);
	EMISSION = vec3(0.0, 1.0, 0.0);
}

// Indices are clamped, endless loops end, and loops that end by themselves are left whole.
shader_type fog;

uniform int far = 1000000;
uniform uint wrapped = 4000000000u;
uniform float before[2];
uniform float neighbour = 9.0;

int counted(inout int calls) {
	calls++;
	return 0;
}

void fog() {
	float values[3] = {1.0, 2.0, 3.0};
	vec3 axes = vec3(4.0, 5.0, 6.0);
	mat2 pairs[1] = {mat2(vec2(1.0, 2.0), vec2(3.0, 4.0))};
	bool ok = values[far] == 3.0 && values[-far] == 1.0 && values[wrapped] == 3.0;
	ok = ok && axes[far] == 6.0 && axes.zy[far] == 5.0 && before[far / 500000] == 0.0;
	values[far] = 7.0;
	int calls = 0;
	ok = ok && values[2] == 7.0 && pairs[counted(calls)][far][counted(calls)] == 3.0 && calls == 2;

	int sum = 0;
	for (int i = 0; i < 3; i++) {
		int i = 10;
		sum += i;
	}
	for (int i = 0; i < far / 100000; i++) {
		sum++;
	}
	ok = ok && sum == 40;

	while (true) {
		sum++;
	}
	for (uint i = 3u; i >= 0u; i--) {}
	for (int i = 0; i < 4; i++) {
		i--;
	}
	for (float x = 1e8; x < 100000016.0; x += 1.0) {}
	do {} while (far > 0);

	sum = 0;
	for (int i = 0; i < 5; i++) {
		sum += i;
	}
	ok = ok && sum == 10;
	DENSITY = 0.5;
	EMISSION = ok ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0);
}

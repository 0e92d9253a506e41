// A case runs on into the next, wherever the default stands, and jumps go where they should.
shader_type fog;

uniform int zero;

// Each digit of the result is a case that ran.
int path(int chosen) {
	int digits = 0;
	switch (chosen++) {
		case 1:
			digits = digits * 10 + 1;
		case 2:
		case 3:
			digits = digits * 10 + 2;
			if (chosen == 4) {
				break;
			}
		default:
			digits = digits * 10 + 3;
		case 4: {
			digits = digits * 10 + 4;
			break;
		}
		case 5:
			switch (chosen) {
				case 6:
					digits = 5;
				case 7:
					digits = digits * 10 + 6;
					break;
			}
		case 6:
			return digits * 10 + 7;
	}
	return digits;
}

int sum_in_loop(uint count) {
	int sum = 0;
	for (uint i = 0u; i < count; i++) {
		switch (i) {
			case 0u:
				sum += 1;
			case 1u:
				if (i == 1u) {
					continue;
				}
			case 2u:
				sum += 10;
		}
		sum += 100;
	}
	return sum;
}

void fog() {
	bool ok = path(zero + 1) == 1234 && path(zero + 2) == 234 && path(zero + 3) == 2;
	ok = ok && path(zero + 4) == 4 && path(zero + 5) == 567 && path(zero + 6) == 7;
	ok = ok && path(zero) == 34 && sum_in_loop(uint(zero + 4)) == 321;
	DENSITY = 0.5;
	EMISSION = ok ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0);
}

// % takes the sign of its left operand, whether the compiler or the driver works it out.
shader_type fog;

uniform int seven = 7;
uniform int three = 3;
uniform int zero;

const int FOLDED = -7 % 3;
const int DEFERRED = -bitCount(127) % 3;

void fog() {
	int least = -2147483647 - 1 + zero;
	bool ok = FOLDED == -1 && DEFERRED == -1;
	ok = ok && -seven % three == -1 && seven % -three == 1 && -seven % -three == -1;
	ok = ok && seven % three == 1 && -seven % 4 == -3 && -6 % three == 0;
	ok = ok && 2 * -seven % 5 * 2 == -8 && -seven % 4 % 2 == -1;
	ok = ok && seven % zero == 0 && least % -1 == 0 && least % three == -2 && seven % least == 7;
	ok = ok && ivec3(-seven, seven, -8) % three == ivec3(-1, 1, -2);
	ok = ok && -seven % ivec2(three, -4) == ivec2(-1, -3);
	ok = ok && ivec4(-seven) % ivec4(2, 3, 4, 5) == ivec4(-1, -1, -3, -2);
	ok = ok && 4294967295u % uint(seven) == 3u && uvec2(9u, 4u) % uint(three) == uvec2(0u, 1u);

	int places[2] = {-7, -8};
	int at = zero;
	int result = places[at++] %= three;
	ok = ok && result == -1 && places[0] == -1 && places[1] == -8 && at == 1;
	ivec3 cell = ivec3(-seven, -8, -9);
	cell.zx %= 5;
	cell %= ivec3(9, three, 9);
	uint hash = 4294967295u;
	hash %= uint(seven);
	ok = ok && cell == ivec3(-2, -2, -4) && hash == 3u;

	DENSITY = 0.5;
	EMISSION = ok ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0);
}

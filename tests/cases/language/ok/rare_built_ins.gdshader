// The built-in functions that the kernels never call, on values that no compiler can foresee.
shader_type fog;

uniform float two = 2.0;
uniform uint big = 4000000000u;
uniform int minus_three = -3;

bool near(vec4 a, vec4 b) {
	return distance(a, b) < 0.01;
}

bool matrices() {
	mat2 small = mat2(vec2(two, 1.0), vec2(-1.0, 3.0));
	mat3 middle = mat3(vec3(two, 1.0, 0.5), vec3(0.0, 3.0, 1.0), vec3(-1.0, 0.25, 4.0));
	mat4 large = mat4(vec4(two, 1.0, 0.5, 0.3), vec4(0.0, 3.0, 1.0, -0.2), vec4(-1.0, 0.25, 4.0, 0.7), vec4(1.0, -2.0, 3.0, 5.0));
	vec4 v = vec4(1.0, -2.0, 3.0, 4.0);
	bool ok = near(inverse(large) * (large * v), v) && near(v * transpose(large), large * v);
	ok = ok && near(vec4(inverse(middle) * (middle * v.xyz), 4.0), v);
	ok = ok && near(vec4(inverse(small) * (small * v.xy), v.zw), v) && abs(determinant(small) - 7.0) < 0.01;
	ok = ok && matrixCompMult(small, small * two)[1] == vec2(2.0, 18.0) && (small * -1.0 + small)[0] == vec2(0.0);
	return ok && outerProduct(small[0], small[1])[1] == vec2(6.0, 3.0);
}

bool integers() {
	uint high;
	uint low;
	umulExtended(big, big + 1u, high, low);
	bool ok = high == 3725290299u && low == 1688938496u;
	ivec2 upper;
	ivec2 lower;
	imulExtended(ivec2(minus_three), ivec2(2000000000, -2000000000), upper, lower);
	ok = ok && upper == ivec2(-2, 1) && lower == ivec2(-1705032704, 1705032704);
	ok = ok && uaddCarry(big, big, high) == 3705032704u && high == 1u;
	ok = ok && usubBorrow(1u, big, high) == 294967297u && high == 1u;
	ok = ok && bitfieldExtract(minus_three, 1, 3) == -2 && bitfieldInsert(big, 5u, 0, 4) == big + 5u;
	ok = ok && int(findMSB(big)) == 31 && int(findLSB(big)) == 11 && findMSB(minus_three) == 1;
	ok = ok && bitCount(minus_three) == 31 && bitfieldReverse(big - 3999999999u) == 2147483648u;
	return ok && minus_three >> 1 == -2 && ~minus_three == 2 && -minus_three == 3 && sign(minus_three) == -1;
}

bool reals() {
	float whole;
	ivec2 powers;
	int power = minus_three;
	bool ok = modf(-1.25 * two, whole) == -0.5 && whole == -2.0;
	ok = ok && frexp(vec2(two, 0.75), powers) == vec2(0.5, 0.75) && powers == ivec2(2, 0);
	ok = ok && near(vec4(ldexp(two, power), mod(-3.0, two), roundEven(1.25 * two), fma(two, two, 1.0)), vec4(0.25, 1.0, 2.0, 5.0));
	ok = ok && near(vec4(asinh(sinh(two)), acosh(cosh(two)), atanh(tanh(two)), degrees(radians(two))), vec4(2.0));
	vec3 down = vec3(0.6, -0.4 * two, 0.0);
	vec3 up = vec3(0.0, 1.0, 0.0);
	ok = ok && near(vec4(reflect(down, up), faceforward(up, down, up).y), vec4(0.6, 0.8, 0.0, 1.0));
	ok = ok && near(refract(down, up, 1.0 / two).xyzz, vec4(0.3, -0.954, 0.0, 0.0));
	vec4 shares = vec4(0.0, 0.25, 0.5, 1.0) / two;
	ok = ok && near(unpackUnorm4x8(packUnorm4x8(shares)), shares) && near(unpackSnorm4x8(packSnorm4x8(-shares)), -shares);
	shares[-minus_three] = two;
	return ok && (shares + shares)[-minus_three] == 4.0;
}

// WGSL refuses each of these if it can see the constants.
float never() {
	return clamp(two, 1.0, 0.0) + 1.0 / 0.0 + float(minus_three / 0) + float(minus_three << 40);
}

void fog() {
	DENSITY = two > 0.0 ? 0.5 : never();
	bool ok = matrices() && integers() && reals();
	EMISSION = ok ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0);
}

// isnan and isinf tell NaN, infinity and the largest finite number apart, with either sign.
shader_type fog;

uniform uvec4 bits = uvec4(0x7FC00000u, 0x7F800000u, 0x7F7FFFFFu, 0u);

const bool FOLDED = isnan(1.0) || isinf(1.0);

void fog() {
	vec4 positive = uintBitsToFloat(bits);
	vec4 negative = uintBitsToFloat(bits | uvec4(0x80000000u));
	bool ok = !FOLDED && isnan(positive.x) && !isnan(positive.y) && isinf(negative.y) && !isinf(negative.x);
	ok = ok && isnan(positive) == bvec4(true, false, false, false);
	ok = ok && isinf(negative) == bvec4(false, true, false, false);
	ok = ok && isnan(negative.xyz) == bvec3(true, false, false) && isinf(positive.yz) == bvec2(true, false);
	DENSITY = 0.5;
	EMISSION = ok ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0);
}

shader_type fog;

uniform int fault;
uniform uint nan_bits = 0x7FC00000u;
uniform float zero;

void fog() {
	float nan = uintBitsToFloat(nan_bits);
	ALBEDO = vec3(nan);
	EMISSION = vec3(nan, 1.0 / zero, 1.0);
	DENSITY = fault == 1 ? nan : fault == 2 ? 1.0 / zero : 0.0;
	while (fault == 3) {
		DENSITY += zero;
	}
}

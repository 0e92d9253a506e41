// Braces and literals take the types that their places call for.
shader_type fog;

const int N = 3;
const ivec2 GRID = ivec2(2, N);
const mat2 TURN = transpose(mat2(vec2(0.0, 1.0), vec2(-1.0, 0.0)));
const float EASED = smoothstep(1.0, 0.0, 0.25) + mod(5.0, 4.0);

uniform float weights[N * 2 + 1];
uniform mat3 frames[GRID.x];
uniform vec4 tints[2] : source_color;
uniform int none = 0u;
uniform uint some = 7;
uniform float far = 10000000000;
uniform vec2 back = -vec2(1, 2);
uniform mat3 doubled = mat3(2.0);
uniform bvec2 flags = bvec2(true, false);
uniform vec3 raw : source_color, color_conversion_disabled = vec3(0.5);
uniform highp float a = 1e3;
uniform lowp uvec2 rgb = uvec2(010, 0xFFu);
global uniform mat2 unset_matrix;

struct Ramp {
	float stops[2];
	int input, half;
	vec3 rgb;
};

const Ramp FIXED = Ramp({1.0, 2.0}, 0u, 1, vec3(4.0));

float[2] pair(float first,) { return {first, first + 1.0}; }
float kind(float values[2]) { return 1.0; }
float kind(vec2 values[2]) { return 2.0; }
float kind(float[3] values) { return 3.0; }
int negated(int value) { return -value; }
float which(uint value) { return 1.0; }
float which(int value) { return 2.0; }
float which(vec2 value, int more) { return 3.0; }
float which(vec3 value, uint more) { return 4.0; }
float total(float values[7]) { return values[0] + values[6]; }
float textureOffset(float barrier) { return barrier; }
float length(Ramp ramp) { return length(ramp.rgb.x); }

void fog() {
	bool ok = pair(3.0)[1] == 4.0 && FIXED.stops[1] == 2.0 && FIXED.half == 1;
	ok = ok && kind({a, a}) == 1.0 && kind({back * a, -back}) == 2.0 && kind({a, a, sin(a)}) == 3.0;
	Ramp ramps[] = {FIXED, Ramp({5.0, 6.0}, 1, 2, vec3(0.0))};
	ramps[0].stops = {7.0, 8.0};
	ramps = Ramp[](ramps[1], ramps[0]);
	ok = ok && ramps[1].stops == {7.0, 8.0} && ramps.length() == 2 && length(FIXED) == 4.0;
	ok = ok && negated(2u) == -2 && which(1u) == 1.0 && which(1) == 2.0;
	ok = ok && which(back, 0u) == 3.0 && which(raw, 0) == 4.0;
	ok = ok && clamp(none - 3, 0u, 5u) == 0 && min(some, 3) == 3u && bitfieldExtract(some, 1u, 2u) == 3u;
	ok = ok && weights.length() == 7 && total(weights) == 0.0 && tints[1] == vec4(0.0, 0.0, 0.0, 1.0);
	ok = ok && frames[none + 1][2] == vec3(0.0, 0.0, 1.0) && unset_matrix == mat2(0.0);
	ok = ok && far == 1e10 && back == vec2(-1.0, -2.0) && doubled[1] == vec3(0.0, 2.0, 0.0);
	ok = ok && flags.x && !flags.y && raw.r == 0.5 && tints[0].a * a == 1000.0 && rgb.g + rgb.r == 265u;
	ok = ok && TURN[0].y == -1.0 && abs(EASED - 1.84375) < 0.001 && textureOffset(2.0) == 2.0;
	DENSITY = 0.5;
	EMISSION = ok ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0);
}

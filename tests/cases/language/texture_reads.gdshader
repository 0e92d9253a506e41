shader_type fog;

uniform int part;
uniform sampler2D plain;
uniform sampler2D nearest : filter_nearest;
uniform sampler2D repeating : repeat_enable;
uniform sampler2D decoded : source_color;
uniform sampler2D several[2];
uniform sampler3D solid;
global uniform sampler2D shared_steps;

float read(sampler2D source, float u) {
	return texture(source, vec2(u, 0.5)).r;
}

void fog() {
	DENSITY = 5.0;
	if (part == 0) {
		EMISSION = vec3(read(plain, 0.5), read(nearest, 0.45), read(plain, 1.25));
	} else if (part == 1) {
		EMISSION = vec3(read(repeating, 1.25), read(decoded, 0.5), read(plain, 0.5));
	} else if (part == 2) {
		EMISSION.r = textureLod(plain, vec2(0.25), 1.0).r;
		EMISSION.g = textureLod(nearest, vec2(0.25), 1.0).r;
		EMISSION.b = texelFetch(plain, ivec2(99, -99), 0).r;
	} else {
		EMISSION.r = read(shared_steps, 0.75);
		EMISSION.g = read(several[part - 2], 0.5);
		EMISSION.b = float(textureSize(solid, 0).z) / 10.0;
	}
}

shader_type fog;

#include "stripes.gdshaderinc"

global uniform vec3 wind;
uniform vec3 tint : source_color = vec3(1.0);
uniform int count = 1;
uniform float weights[2];
uniform mat3 turn = mat3(1.0);
uniform sampler2D picture : source_color, hint_default_white, filter_nearest;

void fog() {
	DENSITY = SDF < 0.0 ? 0.2 + weights[1] * stripes(turn * UVW, float(count)) : 0.0;
	ALBEDO = vec3(0.0);
	EMISSION = tint * texture(picture, UVW.xy).rgb + wind;
}

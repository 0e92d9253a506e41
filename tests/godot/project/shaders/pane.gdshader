shader_type spatial;
render_mode unshaded;

#include "res://addons/brume/mobile_fog.gdshaderinc"

void fragment() {
	ALBEDO = vec3(0.0, 0.0, 0.5);
	ALPHA = 0.8;
	BRUME_FOG;
}

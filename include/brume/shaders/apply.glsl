// Puts a lookup's fog on a surface's colour. GLSL and HLSL.
#ifndef BRUME_APPLY_GLSL
#define BRUME_APPLY_GLSL

// For an opaque surface, or one drawn with SRC_ALPHA, ONE_MINUS_SRC_ALPHA. Alpha is unchanged.
vec3 brume_apply_fog(vec3 color, vec4 fog) {
    return color * fog.a + fog.rgb;
}

// For ONE, ONE_MINUS_SRC_ALPHA: the surface puts back the near fog's light that it covers.
vec4 brume_apply_fog_premultiplied(vec4 color, vec4 fog) {
    return vec4(color.rgb * fog.a + fog.rgb * color.a, color.a);
}

// For ONE, ONE: the fog's own light is in the target already.
vec3 brume_apply_fog_additive(vec3 color, vec4 fog) {
    return color * fog.a;
}

#endif

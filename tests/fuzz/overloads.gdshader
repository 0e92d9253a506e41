// A seed for shader_fuzzer.cpp: a call that fits no overload, and an include after the form feed.
shader_type fog;
#include "res://a.gdshaderinc"
float f(float x) { return g(x); }
float f(vec2 x, out int n) { n = 1; return f(x.x); }
void fog() { DENSITY = f(UVW, true); }
#define HALF(x) ((x) * 0.5)
float g(float x) { return HALF(x); }

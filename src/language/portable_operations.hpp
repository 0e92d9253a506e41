// Operations that drivers disagree on, or that WGSL lacks, as GLSL that runs the same anywhere.
#pragma once

#include <string_view>

namespace brume::language {

// Each goes before a shader that uses it, and guards itself against a second copy in the pack.

// gd_remainder and gd_assign_remainder, for % and %=. Vulkan leaves GLSL's % undefined for a
// negative operand, so these divide the magnitudes. As in WGSL, x % 0 is 0.
// GD_UNSIGN is an abs() that does not overflow for the least int.
inline constexpr std::string_view remainder_glsl = R"(#ifndef GD_REMAINDER
#define GD_REMAINDER(Value, Given) \
    Value gd_assign_remainder(inout Value a, Given b) { return a = gd_remainder(a, Value(b)); }
#define GD_REMAINDER_OF_VECTORS(Vector, Scalar) \
    Vector gd_remainder(Vector a, Scalar b) { return gd_remainder(a, Vector(b)); } \
    Vector gd_remainder(Scalar a, Vector b) { return gd_remainder(Vector(a), b); } \
    GD_REMAINDER(Vector, Vector) GD_REMAINDER(Vector, Scalar)
#define GD_UNSIGN(Unsigned, x) (Unsigned(x ^ (x >> 31)) - Unsigned(x >> 31))
#define GD_REMAINDER_OF_SIZE(Signed, Unsigned) \
    Unsigned gd_remainder(Unsigned a, Unsigned b) { return a % max(b, 1u); } \
    Signed gd_remainder(Signed a, Signed b) { \
        Unsigned magnitude = gd_remainder(GD_UNSIGN(Unsigned, a), GD_UNSIGN(Unsigned, b)); \
        return Signed(magnitude) * sign(a); \
    }
GD_REMAINDER_OF_SIZE(int, uint) GD_REMAINDER(int, int) GD_REMAINDER(uint, uint)
GD_REMAINDER_OF_SIZE(ivec2, uvec2)
GD_REMAINDER_OF_SIZE(ivec3, uvec3)
GD_REMAINDER_OF_SIZE(ivec4, uvec4)
GD_REMAINDER_OF_VECTORS(ivec2, int) GD_REMAINDER_OF_VECTORS(uvec2, uint)
GD_REMAINDER_OF_VECTORS(ivec3, int) GD_REMAINDER_OF_VECTORS(uvec3, uint)
GD_REMAINDER_OF_VECTORS(ivec4, int) GD_REMAINDER_OF_VECTORS(uvec4, uint)
#endif
)";

// gd_isnan and gd_isinf. They test the bits, which also holds where a driver assumes finite floats.
inline constexpr std::string_view float_tests_glsl = R"(#ifndef GD_FLOAT_TESTS
#define GD_FLOAT_TESTS(Truth, Value, Bits) \
    Truth gd_isnan(Value x) { return greaterThan(GD_MAGNITUDE(x), Bits(GD_INFINITY)); } \
    Truth gd_isinf(Value x) { return equal(GD_MAGNITUDE(x), Bits(GD_INFINITY)); }
#define GD_MAGNITUDE(x) (floatBitsToUint(x) & 0x7FFFFFFFu)
#define GD_INFINITY 0x7F800000u
bool gd_isnan(float x) { return GD_MAGNITUDE(x) > GD_INFINITY; }
bool gd_isinf(float x) { return GD_MAGNITUDE(x) == GD_INFINITY; }
GD_FLOAT_TESTS(bvec2, vec2, uvec2)
GD_FLOAT_TESTS(bvec3, vec3, uvec3)
GD_FLOAT_TESTS(bvec4, vec4, uvec4)
#endif
)";

} // namespace brume::language

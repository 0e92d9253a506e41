#include "web/wgsl/forms.hpp"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <span>

namespace brume::wgsl {
namespace {

struct Form {
    std::uint32_t number;
    const char* pattern;
    std::uint32_t only_for_parts = 0;
};

// Leaves the upper word of the unsigned product in `high`.
#define MULTIPLY_WIDE                                                      \
    "{ let s = $U(16); let m = $U(65535); let a = $U($0); let b = $U($1);" \
    " let t = (a >> s) * (b & m) + (((a & m) * (b & m)) >> s);"            \
    " let high = (a >> s) * (b >> s) + (t >> s) + (((a & m) * (b >> s) + (t & m)) >> s);"

// clang-format off
constexpr Form core_forms[] = {
    {spv::OpCopyObject, "$0"},
    {spv::OpVectorExtractDynamic, "!$0[$1]"},
    {spv::OpVectorInsertDynamic, "{ var v = $0; v[$2] = $1; return v; }"},
    {spv::OpTranspose, "transpose($0)"},
    {spv::OpConvertFToU, "$T($0)"}, {spv::OpConvertFToS, "$T($0)"},
    {spv::OpConvertSToF, "$T($0)"}, {spv::OpConvertUToF, "$T($0)"},
    {spv::OpBitcast, "bitcast<$T>($0)"},
    {spv::OpSNegate, "($T() - $0)"}, {spv::OpFNegate, "(-$0)"},
    // For ++ and -- glslang takes a signed 1, whatever the type.
    {spv::OpIAdd, "($0 + $T($1))"}, {spv::OpFAdd, "($0 + $1)"},
    {spv::OpISub, "($0 - $T($1))"}, {spv::OpFSub, "($0 - $1)"},
    {spv::OpIMul, "($0 * $1)"}, {spv::OpFMul, "($0 * $1)"},
    {spv::OpUDiv, "!($0 / $1)"}, {spv::OpSDiv, "!($0 / $1)"}, {spv::OpFDiv, "($0 / $1)"},
    // Vulkan leaves the signed one undefined for negative operands.
    {spv::OpUMod, "!($0 % $1)"}, {spv::OpSMod, "!($0 % $1)"},
    {spv::OpFMod, "{ return $0 - $1 * floor($0 / $1); }"},
    {spv::OpVectorTimesScalar, "($0 * $1)"}, {spv::OpMatrixTimesScalar, "($0 * $1)"},
    {spv::OpVectorTimesMatrix, "($0 * $1)"}, {spv::OpMatrixTimesVector, "($0 * $1)"},
    {spv::OpMatrixTimesMatrix, "($0 * $1)"},
    {spv::OpOuterProduct,
     "{ var m: $T; for (var i = 0; i < $N; i++) { m[i] = $0 * $1[i]; } return m; }"},
    {spv::OpDot, "dot($0, $1)"},
    {spv::OpIAddCarry, "{ return $T($0 + $1, $A($0 + $1 < $0)); }"},
    {spv::OpISubBorrow, "{ return $T($0 - $1, $A($0 < $1)); }"},
    {spv::OpUMulExtended, MULTIPLY_WIDE " return $T($0 * $1, high); }"},
    {spv::OpSMulExtended, MULTIPLY_WIDE
     " return $T($0 * $1, $A(high) - (($0 >> $U(31)) & $1) - (($1 >> $U(31)) & $0)); }"},
    {spv::OpAny, "any($0)"}, {spv::OpAll, "all($0)"},
    {spv::OpIsNan, "((bitcast<$U>($0) << $U(1)) > $U(0xFF000000))"},
    {spv::OpIsInf, "((bitcast<$U>($0) << $U(1)) == $U(0xFF000000))"},
    {spv::OpLogicalEqual, "($0 == $1)"}, {spv::OpLogicalNotEqual, "($0 != $1)"},
    {spv::OpLogicalOr, "($0 | $1)"}, {spv::OpLogicalAnd, "($0 & $1)"}, {spv::OpLogicalNot, "(!$0)"},
    {spv::OpSelect, "select($2, $1, $0)"},
    {spv::OpIEqual, "($0 == $1)"}, {spv::OpFOrdEqual, "($0 == $1)"},
    {spv::OpINotEqual, "($0 != $1)"}, {spv::OpFUnordNotEqual, "($0 != $1)"},
    {spv::OpUGreaterThan, "($0 > $1)"}, {spv::OpSGreaterThan, "($0 > $1)"},
    {spv::OpFOrdGreaterThan, "($0 > $1)"},
    {spv::OpUGreaterThanEqual, "($0 >= $1)"}, {spv::OpSGreaterThanEqual, "($0 >= $1)"},
    {spv::OpFOrdGreaterThanEqual, "($0 >= $1)"},
    {spv::OpULessThan, "($0 < $1)"}, {spv::OpSLessThan, "($0 < $1)"},
    {spv::OpFOrdLessThan, "($0 < $1)"},
    {spv::OpULessThanEqual, "($0 <= $1)"}, {spv::OpSLessThanEqual, "($0 <= $1)"},
    {spv::OpFOrdLessThanEqual, "($0 <= $1)"},
    {spv::OpShiftRightLogical, "!($0 >> $U($1))"}, {spv::OpShiftRightArithmetic, "!($0 >> $U($1))"},
    {spv::OpShiftLeftLogical, "!($0 << $U($1))"},
    {spv::OpBitwiseOr, "($0 | $1)"}, {spv::OpBitwiseXor, "($0 ^ $1)"},
    {spv::OpBitwiseAnd, "($0 & $1)"}, {spv::OpNot, "(~$0)"},
    {spv::OpBitFieldInsert, "!insertBits($0, $1, u32($2), u32($3))"},
    {spv::OpBitFieldSExtract, "!extractBits($0, u32($1), u32($2))"},
    {spv::OpBitFieldUExtract, "!extractBits($0, u32($1), u32($2))"},
    {spv::OpBitReverse, "reverseBits($0)"}, {spv::OpBitCount, "$T(countOneBits($0))"},
};

constexpr Form glsl_forms[] = {
    {GLSLstd450Round, "round($0)"}, {GLSLstd450RoundEven, "round($0)"},
    {GLSLstd450Trunc, "trunc($0)"}, {GLSLstd450Floor, "floor($0)"}, {GLSLstd450Ceil, "ceil($0)"},
    {GLSLstd450Fract, "fract($0)"},
    {GLSLstd450FAbs, "abs($0)"}, {GLSLstd450SAbs, "abs($0)"},
    {GLSLstd450FSign, "sign($0)"}, {GLSLstd450SSign, "sign($0)"},
    {GLSLstd450Radians, "radians($0)"}, {GLSLstd450Degrees, "degrees($0)"},
    {GLSLstd450Sin, "sin($0)"}, {GLSLstd450Cos, "cos($0)"}, {GLSLstd450Tan, "tan($0)"},
    {GLSLstd450Asin, "asin($0)"}, {GLSLstd450Acos, "acos($0)"}, {GLSLstd450Atan, "atan($0)"},
    {GLSLstd450Sinh, "sinh($0)"}, {GLSLstd450Cosh, "cosh($0)"}, {GLSLstd450Tanh, "tanh($0)"},
    {GLSLstd450Asinh, "asinh($0)"}, {GLSLstd450Acosh, "acosh($0)"}, {GLSLstd450Atanh, "atanh($0)"},
    {GLSLstd450Atan2, "atan2($0, $1)"}, {GLSLstd450Pow, "pow($0, $1)"},
    {GLSLstd450Exp, "exp($0)"}, {GLSLstd450Log, "log($0)"},
    {GLSLstd450Exp2, "exp2($0)"}, {GLSLstd450Log2, "log2($0)"},
    {GLSLstd450Sqrt, "sqrt($0)"}, {GLSLstd450InverseSqrt, "inverseSqrt($0)"},
    {GLSLstd450Determinant, "determinant($0)"},
    {GLSLstd450MatrixInverse,
     "{ return $T($0[1].y, -$0[0].y, -$0[1].x, $0[0].x) * (1 / determinant($0)); }", 2},
    {GLSLstd450MatrixInverse,
     "{ return transpose($T(cross($0[1], $0[2]), cross($0[2], $0[0]), cross($0[0], $0[1]))) *"
     " (1 / determinant($0)); }", 3},
    {GLSLstd450MatrixInverse,
     "{ let a = $0[0]; let b = $0[1]; let c = $0[2]; let d = $0[3];"
     " let s = cross(a.xyz, b.xyz); let u = a.xyz * b.w - b.xyz * a.w;"
     " let t = cross(c.xyz, d.xyz); let v = c.xyz * d.w - d.xyz * c.w;"
     " return transpose($T(vec4(cross(b.xyz, v) + t * b.w, -dot(b.xyz, t)),"
     " vec4(cross(v, a.xyz) - t * a.w, dot(a.xyz, t)),"
     " vec4(cross(d.xyz, u) + s * d.w, -dot(d.xyz, s)),"
     " vec4(cross(u, c.xyz) - s * c.w, dot(c.xyz, s)))) * (1 / (dot(s, v) + dot(t, u))); }", 4},
    {GLSLstd450ModfStruct, "{ let parts = modf($0); return $T(parts.fract, parts.whole); }"},
    {GLSLstd450FrexpStruct, "{ let parts = frexp($0); return $T(parts.fract, parts.exp); }"},
    {GLSLstd450Ldexp, "!ldexp($0, $1)"},
    {GLSLstd450FMin, "min($0, $1)"}, {GLSLstd450UMin, "min($0, $1)"}, {GLSLstd450SMin, "min($0, $1)"},
    {GLSLstd450FMax, "max($0, $1)"}, {GLSLstd450UMax, "max($0, $1)"}, {GLSLstd450SMax, "max($0, $1)"},
    {GLSLstd450FClamp, "!clamp($0, $1, $2)"}, {GLSLstd450UClamp, "!clamp($0, $1, $2)"},
    {GLSLstd450SClamp, "!clamp($0, $1, $2)"},
    {GLSLstd450FMix, "mix($0, $1, $2)"}, {GLSLstd450Step, "step($0, $1)"},
    {GLSLstd450SmoothStep, "!smoothstep($0, $1, $2)"}, {GLSLstd450Fma, "fma($0, $1, $2)"},
    {GLSLstd450PackSnorm4x8, "pack4x8snorm($0)"}, {GLSLstd450UnpackSnorm4x8, "unpack4x8snorm($0)"},
    {GLSLstd450PackUnorm4x8, "pack4x8unorm($0)"}, {GLSLstd450UnpackUnorm4x8, "unpack4x8unorm($0)"},
    {GLSLstd450PackSnorm2x16, "pack2x16snorm($0)"}, {GLSLstd450UnpackSnorm2x16, "unpack2x16snorm($0)"},
    {GLSLstd450PackUnorm2x16, "pack2x16unorm($0)"}, {GLSLstd450UnpackUnorm2x16, "unpack2x16unorm($0)"},
    {GLSLstd450PackHalf2x16, "pack2x16float($0)"}, {GLSLstd450UnpackHalf2x16, "unpack2x16float($0)"},
    {GLSLstd450Length, "length($0)"}, {GLSLstd450Distance, "distance($0, $1)"},
    {GLSLstd450Cross, "cross($0, $1)"},
    // WGSL has these four for vectors only.
    {GLSLstd450Normalize, "sign($0)", 1}, {GLSLstd450Normalize, "normalize($0)"},
    {GLSLstd450FaceForward, "faceForward(vec2($0, 0), vec2($1, 0), vec2($2, 0)).x", 1},
    {GLSLstd450FaceForward, "faceForward($0, $1, $2)"},
    {GLSLstd450Reflect, "reflect(vec2($0, 0), vec2($1, 0)).x", 1},
    {GLSLstd450Reflect, "reflect($0, $1)"},
    {GLSLstd450Refract, "refract(vec2($0, 0), vec2($1, 0), $2).x", 1},
    {GLSLstd450Refract, "refract($0, $1, $2)"},
    {GLSLstd450FindILsb, "$T(firstTrailingBit($0))"},
    {GLSLstd450FindSMsb, "$T(firstLeadingBit($0))"}, {GLSLstd450FindUMsb, "$T(firstLeadingBit($0))"},
};
// clang-format on

#undef MULTIPLY_WIDE

std::string_view find_form(std::span<const Form> forms, std::uint32_t number, std::uint32_t parts) {
    const auto found = std::ranges::find_if(forms, [&](const Form& form) {
        return form.number == number && (form.only_for_parts == 0 || form.only_for_parts == parts);
    });
    return found != forms.end() ? found->pattern : "";
}

} // namespace

std::string_view form_of(std::uint32_t op) {
    return find_form(core_forms, op, 0);
}

std::string_view form_of_glsl(std::uint32_t number, std::uint32_t first_operand_parts) {
    return find_form(glsl_forms, number, first_operand_parts);
}

} // namespace brume::wgsl

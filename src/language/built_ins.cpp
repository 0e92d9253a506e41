#include "language/built_ins.hpp"

#include <algorithm>
#include <array>

namespace brume::language {
namespace {

using Result = BuiltInFunction::Result;

std::vector<BuiltInFunction> list_functions() {
    std::vector<BuiltInFunction> functions;
    const auto add = [&](BuiltInFunction pattern, std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names) {
            pattern.name = name;
            functions.push_back(pattern);
        }
    };
    add({.result = Result::widest}, {"abs", "sign", "min", "max", "clamp"});
    add({.result = Result::widest_float},
        {"radians", "degrees",     "sin",   "cos",     "tan",     "asin",     "acos",
         "atan",    "pow",         "exp",   "log",     "exp2",    "log2",     "sqrt",
         "floor",   "inversesqrt", "trunc", "round",   "ceil",    "fract",    "roundEven",
         "step",    "faceforward", "cross", "reflect", "refract", "normalize"});
    add({.result = Result::number}, {"length", "distance", "dot"});
    add({.is_replaced = true}, {"isnan", "isinf"});
    add({}, {"lessThan", "lessThanEqual", "greaterThan", "greaterThanEqual", "equal", "notEqual",
             "any", "all", "not", "outerProduct"});

    constexpr Constness deferred = Constness::deferred;
    add({.result = Result::widest_float, .constness = deferred},
        {"sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "mod", "fma", "ldexp", "matrixCompMult",
         "transpose", "inverse"});
    add({.result = Result::widest, .constness = deferred}, {"mix"});
    add({.result = Result::number, .constness = deferred}, {"determinant"});
    add({.constness = deferred},
        {"floatBitsToInt",  "floatBitsToUint", "intBitsToFloat",  "uintBitsToFloat",
         "packHalf2x16",    "packUnorm2x16",   "packSnorm2x16",   "packUnorm4x8",
         "packSnorm4x8",    "unpackHalf2x16",  "unpackUnorm2x16", "unpackSnorm2x16",
         "unpackUnorm4x8",  "unpackSnorm4x8",  "bitfieldExtract", "bitfieldInsert",
         "bitfieldReverse", "bitCount",        "findLSB",         "findMSB"});
    add({.result = Result::widest_float, .constness = deferred, .is_replaced = true},
        {"smoothstep"});

    constexpr Constness varying = Constness::varying;
    add({.result = Result::widest_float, .constness = varying, .first_output = 1},
        {"modf", "frexp"});
    add({.constness = varying, .first_output = 2},
        {"uaddCarry", "usubBorrow", "umulExtended", "imulExtended"});
    add({.result = Result::color, .constness = varying, .is_replaced = true},
        {"texture", "textureLod", "textureGrad", "textureProj", "textureProjLod", "textureProjGrad",
         "textureGather", "texelFetch"});
    add({.constness = varying, .is_replaced = true},
        {"textureSize", "textureQueryLevels", "textureQueryLod"});
    return functions;
}

} // namespace

std::span<const BuiltInFunction> built_in_functions() {
    static const std::vector<BuiltInFunction> functions = list_functions();
    return functions;
}

const BuiltInFunction* find_built_in_function(std::string_view name) {
    const auto functions = built_in_functions();
    const auto found = std::ranges::find(functions, name, &BuiltInFunction::name);
    return found == functions.end() ? nullptr : &*found;
}

std::string advice_for(std::string_view name) {
    if (name.starts_with("dFd") || name.starts_with("fwidth")) {
        return "; fog has no neighbouring pixels to take derivatives across";
    }
    if (name.starts_with("isampler") || name.starts_with("usampler") ||
        name.starts_with("samplerCubeArray")) {
        return "; samplers are sampler2D, sampler3D, sampler2DArray or samplerCube";
    }
    if (name.starts_with("hint_") && name.ends_with("_texture")) {
        return "; fog shaders cannot read the screen";
    }
    static constexpr auto replacements = std::to_array<std::pair<std::string_view, const char*>>({
        {"EXTENTS", "SIZE * 0.5"},
        {"hint_color", "source_color"},
        {"hint_albedo", "source_color"},
        {"hint_white", "hint_default_white"},
        {"hint_black", "hint_default_black"},
        {"saturate", "clamp(x, 0.0, 1.0)"},
        {"lerp", "mix"},
        {"frac", "fract"},
        {"fmod", "mod"},
        {"atan2", "atan(y, x)"},
        {"rsqrt", "inversesqrt"},
    });
    for (const auto& [old_name, replacement] : replacements) {
        if (old_name == name) {
            return std::string("; write ") + replacement;
        }
    }
    return {};
}

} // namespace brume::language

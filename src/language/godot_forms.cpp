#include "language/godot_forms.hpp"

#include <algorithm>
#include <map>

namespace brume::language {
namespace {

struct FormPattern {
    std::string_view names;
    // Each form is its result and then its parameters. F, I, U and B are a float, int, uint or bool
    // of the form's size, and M is a matrix of it.
    std::string_view forms;
    std::uint32_t least_size = 1;
};

constexpr FormPattern form_patterns[] = {
    {"radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp log exp2 "
     "log2 "
     "sqrt inversesqrt abs sign floor trunc round roundEven ceil fract normalize",
     "F F"},
    {"atan pow mod modf min max step", "F F F"},
    {"mod min max", "F F float"},
    {"abs sign", "I I"},
    {"min max", "I I I, I I int, U U U, U U uint"},
    {"clamp mix smoothstep fma", "F F F F"},
    {"clamp", "F F float float, I I I I, I I int int, U U U U, U U uint uint"},
    {"mix", "F F F float, F F F B", 2},
    {"step", "F float F"},
    {"smoothstep", "F float float F"},
    {"isnan isinf", "B F"},
    {"floatBitsToInt", "I F"},
    {"floatBitsToUint", "U F"},
    {"intBitsToFloat", "F I"},
    {"uintBitsToFloat", "F U"},
    {"length", "float F"},
    {"distance dot", "float F F"},
    {"cross", "vec3 vec3 vec3"},
    {"reflect", "F F F", 2},
    {"refract", "F F F float", 2},
    {"faceforward", "F F F F", 2},
    {"matrixCompMult", "M M M", 2},
    {"outerProduct", "M F F", 2},
    {"transpose inverse", "M M", 2},
    {"determinant", "float M", 2},
    {"lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual", "B F F, B I I, B U U",
     2},
    {"equal notEqual", "B B B", 2},
    {"any all", "bool B", 2},
    {"not", "B B", 2},
    {"packHalf2x16 packUnorm2x16 packSnorm2x16", "uint vec2"},
    {"packUnorm4x8 packSnorm4x8", "uint vec4"},
    {"unpackHalf2x16 unpackUnorm2x16 unpackSnorm2x16", "vec2 uint"},
    {"unpackUnorm4x8 unpackSnorm4x8", "vec4 uint"},
    {"bitfieldExtract", "I I int int, U U int int"},
    {"bitfieldInsert", "I I I int int, U U U int int"},
    {"bitfieldReverse bitCount findLSB findMSB", "I I, U U"},
    {"umulExtended", "void U U U U"},
    {"imulExtended", "void I I I I"},
    {"uaddCarry usubBorrow", "U U U U"},
    {"ldexp frexp", "F F I"},
    {"texture",
     "vec4 sampler2D vec2, vec4 sampler2DArray vec3, vec4 sampler3D vec3, vec4 samplerCube vec3"},
    {"texture textureLod", "vec4 sampler2D vec2 float, vec4 sampler2DArray vec3 float, "
                           "vec4 sampler3D vec3 float, vec4 samplerCube vec3 float"},
    {"textureProj", "vec4 sampler2D vec3, vec4 sampler2D vec4, vec4 sampler3D vec4"},
    {"textureProj textureProjLod",
     "vec4 sampler2D vec3 float, vec4 sampler2D vec4 float, vec4 sampler3D vec4 float"},
    {"textureGrad", "vec4 sampler2D vec2 vec2 vec2, vec4 sampler2DArray vec3 vec2 vec2, "
                    "vec4 sampler3D vec3 vec3 vec3, vec4 samplerCube vec3 vec3 vec3"},
    {"textureProjGrad",
     "vec4 sampler2D vec3 vec2 vec2, vec4 sampler2D vec4 vec2 vec2, vec4 sampler3D vec4 vec3 vec3"},
    {"textureGather",
     "vec4 sampler2D vec2, vec4 sampler2DArray vec3, vec4 samplerCube vec3, "
     "vec4 sampler2D vec2 int, vec4 sampler2DArray vec3 int, vec4 samplerCube vec3 int"},
    {"texelFetch",
     "vec4 sampler2D ivec2 int, vec4 sampler2DArray ivec3 int, vec4 sampler3D ivec3 int"},
    {"textureSize",
     "ivec2 sampler2D int, ivec3 sampler2DArray int, ivec3 sampler3D int, ivec2 samplerCube int"},
    {"textureQueryLod",
     "vec2 sampler2D vec2, vec2 sampler2DArray vec2, vec2 sampler3D vec3, vec2 samplerCube vec3"},
    {"textureQueryLevels", "int sampler2D, int sampler2DArray, int sampler3D, int samplerCube"},
};

using Form = std::vector<Type>; // The result, and then the parameters.

Type form_type(const std::string& word, std::uint32_t size) {
    if (word == "M") {
        return {BRUME_UNIFORM_FLOAT, size, size};
    }
    const std::size_t base = std::string_view("BIUF").find(word); // As brume_uniform_type.
    return base == std::string_view::npos
               ? *built_in_type(word)
               : Type{static_cast<brume_uniform_type>(BRUME_UNIFORM_BOOL + base), size};
}

std::multimap<std::string, Form> list_forms() {
    std::multimap<std::string, Form> forms;
    for (const FormPattern& pattern : form_patterns) {
        std::vector<Form> expanded;
        for (std::uint32_t size = pattern.least_size; size <= 4; ++size) {
            expanded.emplace_back();
            for (const Token& word : tokenise(pattern.forms, {})) {
                if (word.is(",")) {
                    expanded.emplace_back();
                } else {
                    expanded.back().push_back(form_type(word.text, size));
                }
            }
        }
        for (const Token& name : tokenise(pattern.names, {})) {
            for (const Form& form : expanded) {
                forms.emplace(name.text, form);
            }
        }
    }
    return forms;
}

// Of a scalar for which is_godot_literal holds.
double literal_number(const Expression& literal) {
    return literal.operands.empty()
               ? literal.number
               : literal_number(literal.operands[0]) * (literal.token.is("-") ? -1 : 1);
}

bool literal_converts(const Expression& literal, const Type& from, brume_uniform_type to) {
    if (!from.is_scalar() || (from.base != BRUME_UNIFORM_INT && from.base != BRUME_UNIFORM_UINT)) {
        return false;
    }
    const double number = literal_number(literal);
    return to == BRUME_UNIFORM_FLOAT ||
           (to != BRUME_UNIFORM_BOOL && number >= 0 && number <= INT32_MAX);
}

bool is_any_of(std::string_view spelling, std::initializer_list<std::string_view> spellings) {
    return std::ranges::find(spellings, spelling) != spellings.end();
}

} // namespace

bool is_godot_literal(const Expression& expression) {
    using enum Expression::Kind;
    const auto& operands = expression.operands;
    if (expression.kind == group ||
        (expression.kind == prefix && is_any_of(expression.token.text, {"+", "-"}))) {
        return is_godot_literal(operands[0]);
    }
    if (expression.kind != construct || !expression.type->is_numeric()) {
        return expression.kind == literal;
    }
    const Type& type = *expression.type;
    return std::ranges::all_of(operands, [&](const Expression& part) {
        return is_godot_literal(part) && part.type && !part.type->is_matrix() &&
               (part.type->base == type.base || literal_converts(part, *part.type, type.base));
    });
}

bool GodotArgument::fits(const Type& wanted) const {
    return type == wanted || (wanted.is_scalar() && is_godot_literal(*expression) &&
                              literal_converts(*expression, type, wanted.base));
}

std::optional<Type> godot_call_result(const std::string& name,
                                      std::span<const GodotArgument> arguments) {
    static const auto forms = list_forms();
    for (auto [entry, end] = forms.equal_range(name); entry != end; ++entry) {
        const Form& form = entry->second;
        if (std::ranges::equal(arguments, std::span(form).subspan(1), &GodotArgument::fits)) {
            return form.front();
        }
    }
    return std::nullopt;
}

bool godot_constructs(const Type& type, std::span<const GodotArgument> arguments) {
    if (arguments.size() == 1) {
        const Type& given = arguments[0].type;
        const bool is_cast = type.is_matrix() ? given.is_matrix() && given != type
                                              : !given.is_matrix() && given.rows == type.rows;
        return is_cast || arguments[0].fits({type.base});
    }
    std::uint32_t components = 0;
    for (const GodotArgument& argument : arguments) {
        if (!argument.fits({type.base, type.is_matrix() ? type.rows : argument.type.rows})) {
            return false;
        }
        components += argument.type.rows;
    }
    return components == type.components();
}

std::optional<Type> godot_operator_result(const Expression& operation, const Type& left,
                                          const Type& right) {
    const auto when = [](bool holds, const Type& type) {
        return holds ? std::optional(type) : std::nullopt;
    };
    const bool assigns = operation.kind == Expression::Kind::assignment;
    std::string_view symbol = operation.token.text;
    if (symbol == "=") {
        return when(left == right, left);
    }
    symbol.remove_suffix(assigns ? 1 : 0);
    if (is_any_of(symbol, {"==", "!=", "<", ">", "<=", ">=", "&&", "||"})) {
        return when(left == right && !left.is_array(), {BRUME_UNIFORM_BOOL});
    }
    if (left.base != right.base) {
        return std::nullopt;
    }
    if (left == right) {
        return left;
    }
    if (is_any_of(symbol, {"+", "-", "*", "/"})) {
        const bool keeps_left =
            right.is_scalar() || (symbol == "*" && right.is_matrix() && !left.is_scalar());
        return when(keeps_left || left.is_scalar() || symbol == "*", keeps_left ? left : right);
    }
    return when(right.is_scalar() && (assigns || !is_any_of(symbol, {"&", "|", "^"})), left);
}

} // namespace brume::language

// The types that Godot's built-in functions, constructors and operators take. It converts nothing
// but literal arguments, and lacks some of GLSL's forms.
#pragma once

#include "language/syntax.hpp"

#include <span>

namespace brume::language {

// Whether Godot's parser makes one literal of it, as it does of -2 and vec2(1, 2) but not of 1 + 2.
[[nodiscard]] bool is_godot_literal(const Expression& expression);

struct GodotArgument {
    const Expression* expression = nullptr;
    Type type;

    // It has that type, or is a whole number written out that Godot converts to it.
    [[nodiscard]] bool fits(const Type& wanted) const;
};

// The result of a built-in function, or nothing if it has no form for these arguments. Godot takes
// the first that fits, so max(1, 2) is a float.
[[nodiscard]] std::optional<Type> godot_call_result(const std::string& name,
                                                    std::span<const GodotArgument> arguments);

// Of a scalar, a vector or a matrix.
[[nodiscard]] bool godot_constructs(const Type& type, std::span<const GodotArgument> arguments);

// The result of a binary operator or an assignment, or nothing if Godot refuses it.
[[nodiscard]] std::optional<Type> godot_operator_result(const Expression& operation,
                                                        const Type& left, const Type& right);

} // namespace brume::language

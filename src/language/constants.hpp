// Values known before glslang runs: #if conditions, array sizes, defaults and loop bounds.
#pragma once

#include "language/syntax.hpp"

namespace brume::language {

enum class Integers : std::uint8_t {
    of_32_bits, // A result that would wrap counts as unknown.
    wide,       // For #if.
};

// Knows literals, constants, constructors, swizzles, indices, operators other than matrix products,
// and abs, min, max and the roundings. Gives nothing for anything else.
[[nodiscard]] std::optional<Constant> evaluate(const Expression& expression,
                                               Integers integers = Integers::of_32_bits);

[[nodiscard]] std::optional<double> evaluate_scalar(const Expression& expression);

// The value as GLSL's implicit conversions would give it to a variable of `type`.
[[nodiscard]] std::optional<Constant> converted(std::optional<Constant> value, const Type& type);

} // namespace brume::language

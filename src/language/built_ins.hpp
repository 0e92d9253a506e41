// The functions that every shader has.
#pragma once

#include "language/syntax.hpp"

#include <span>

namespace brume::language {

struct BuiltInFunction {
    // How the type of its result follows from its arguments'.
    enum class Result : std::uint8_t {
        unknown,
        widest,       // The widest of the arguments: min.
        widest_float, // Likewise, of floats: sin.
        number,       // float: dot.
        color,        // vec4: texture.
    };

    std::string_view name;
    Result result = Result::unknown;
    Constness constness = Constness::folded; // Of a call with constant arguments.
    bool is_replaced = false;                // By gd_NAME, unless glslang folds the call.
    std::size_t first_output = SIZE_MAX;     // This argument and all after it are written.
};

[[nodiscard]] std::span<const BuiltInFunction> built_in_functions();

// Null if there is none of that name.
[[nodiscard]] const BuiltInFunction* find_built_in_function(std::string_view name);

// "; ..." with what to write in place of a name that people expect but fog shaders lack, or
// nothing.
[[nodiscard]] std::string advice_for(std::string_view name);

} // namespace brume::language

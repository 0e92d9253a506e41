// The instructions that only compute a value from their operands, as patterns of WGSL.
//
// $0 to $3 are the operands. $T is the result's type and $N the number of its parts. $A is the type
// of $0, and $U the unsigned type of as many parts. A pattern in braces is a function's body. One
// that starts with ! is an error in WGSL for some constant operands, as `x / 0` is.
#pragma once

#include <cstdint>
#include <string_view>

namespace brume::wgsl {

// Each is empty if there is none.
std::string_view form_of(std::uint32_t op);
std::string_view form_of_glsl(std::uint32_t number, std::uint32_t first_operand_parts);

} // namespace brume::wgsl

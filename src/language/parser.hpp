#pragma once

#include "language/godot_refusals.hpp"
#include "language/syntax.hpp"

namespace brume::language {

// Returns a shader's uniforms, constants, structs and functions, in order. Throws SourceError.
[[nodiscard]] std::vector<Statement> parse_shader(std::vector<Token> tokens,
                                                  GodotRefusals& refusals);

} // namespace brume::language

// Where Godot's preprocessor is stricter than C's, which brume follows.
#pragma once

#include "language/godot_refusals.hpp"
#include "language/macros.hpp"

#include <span>

namespace brume::language {

// `line` starts with '#', and is not in a branch that is skipped.
void check_godot_directive(std::span<const Token> line, const Macros& macros,
                           GodotRefusals& refusals);

// The lines between two directives.
void check_godot_lines(std::span<const Token> lines, GodotRefusals& refusals);

// The condition of #if or #elif, with its macros expanded.
void check_godot_condition(std::span<const Token> condition, GodotRefusals& refusals);

} // namespace brume::language

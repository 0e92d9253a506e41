#pragma once

#include "language/program.hpp"

namespace brume::language {

// Reads a uniform's hints and default, whose expressions are resolved. Throws SourceError.
[[nodiscard]] UniformDeclaration describe_uniform(const Statement& statement,
                                                  const Declarator& declarator,
                                                  std::vector<Warning>& warnings);

[[nodiscard]] bool is_hint_name(std::string_view word);

} // namespace brume::language

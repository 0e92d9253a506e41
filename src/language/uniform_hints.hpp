#pragma once

#include "language/program.hpp"

namespace brume::language {

// Reads a uniform's hints and default, whose expressions are resolved. Throws SourceError.
[[nodiscard]] UniformDeclaration describe_uniform(const Statement& statement,
                                                  const Declarator& declarator,
                                                  std::vector<Warning>& warnings);

} // namespace brume::language

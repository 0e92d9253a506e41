#pragma once

#include "language/glsl_writer.hpp"
#include "language/glslang.hpp"

namespace brume::language {

// An error in a shader's translation, told at the author's line and in the author's words.
[[nodiscard]] SourceError explain(const GlslError& error, const Program& program,
                                  const Translation& translation);

} // namespace brume::language

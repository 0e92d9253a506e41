#pragma once

#include "language/files.hpp"
#include "language/godot_refusals.hpp"
#include "language/lexer.hpp"

namespace brume::language {

// Obeys the directives of the shader, which is the first of `sources`, and expands its macros.
// Included files are added to `sources`. Throws SourceError.
[[nodiscard]] std::vector<Token> preprocess(Sources& sources, Files& files,
                                            const std::string& project_root,
                                            GodotRefusals& refusals);

} // namespace brume::language

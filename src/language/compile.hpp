// The compiler from end to end: preprocess, parse, resolve, translate to GLSL, link into the
// kernels.
#pragma once

#include "language/files.hpp"
#include "language/sources.hpp"
#include "pack/pack.hpp"

#include <brume/compiler.h>

namespace brume::language {

struct ShaderSource {
    std::string name;
    std::optional<std::string_view> text; // Otherwise `name` is read.
    std::optional<std::string> project_root;
};

struct Request {
    std::vector<ShaderSource> shaders;
    std::optional<SourceFile> visibility;
    bool check_only = false;
    brume_godot_rules godot_rules = BRUME_GODOT_RULES_WARN;
};

struct Outcome {
    std::vector<Diagnostic> diagnostics;
    std::optional<pack::Pack> pack; // Nothing after an error. With check_only it has no kernels.
};

[[nodiscard]] Outcome compile(const Request& request, Files& files);

} // namespace brume::language

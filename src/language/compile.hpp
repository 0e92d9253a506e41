// The compiler from end to end: preprocess, parse, resolve, translate to GLSL, link into the
// kernels.
#pragma once

#include "language/files.hpp"
#include "language/ranges.hpp"
#include "language/sources.hpp"
#include "pack/pack.hpp"

#include <brume/compiler.h>

#include <functional>
#include <map>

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

struct LoopCheck {
    std::int64_t iterations = 0;
    std::optional<Diagnostic> cut;
};

struct Outcome {
    std::vector<Diagnostic> diagnostics;
    std::optional<pack::Pack> pack; // Nothing after an error. With check_only it has no kernels.
    // With a pack: follows one shader's loops with these values for its uniforms.
    std::function<LoopCheck(std::uint32_t, const std::map<std::string, Range>&)> check_loops;
};

[[nodiscard]] Outcome compile(const Request& request, Files& files);

} // namespace brume::language

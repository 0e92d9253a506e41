// The only contact with glslang, and the kernels' source that is built into the library.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace brume::language {

// Texts by their path in brume's source tree. They add to the kernels' own files, or replace them.
using GeneratedFiles = std::map<std::string, std::string>;

// The first error that glslang found.
class GlslError : public std::runtime_error {
public:
    GlslError(std::string in_file, std::uint32_t at_line, const std::string& message)
        : std::runtime_error(message), file(std::move(in_file)), line(at_line) {}

    std::string file; // Empty for an error of the whole program, such as recursion.
    std::uint32_t line;
};

// With no name, the text says why the file cannot be had.
struct GlslInclude {
    std::string name;
    std::string text;
};

struct GlslJob {
    std::string path; // Of a compute shader.
    const GeneratedFiles& files;
    int version = 450;
    bool has_extensions = false; // The host's visibility() asks for some.
    bool check_only = false;
    // Given what is spelt, the including file's name and the depth. Empty: includes are of `files`.
    std::function<GlslInclude(const std::string&, const std::string&, std::size_t)> open_include;
};

// Returns SPIR-V, unoptimised since drivers optimise anyway. Throws GlslError.
[[nodiscard]] std::vector<std::uint32_t> compile_glsl(const GlslJob& job);
[[nodiscard]] std::string preprocess_glsl(const GlslJob& job); // Throws GlslError.

} // namespace brume::language

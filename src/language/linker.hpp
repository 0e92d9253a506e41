// Puts translated shaders and the host's GLSL into the kernels.
#pragma once

#include "language/glsl_writer.hpp"
#include "language/glslang.hpp"

namespace brume::language {

struct LinkedShader {
    const Translation* translation;
    bool masks_itself;
};

class Linker {
public:
    // `visibility` is from isolate_visibility, or null.
    Linker(std::span<const LinkedShader> shaders, const std::string* visibility);

    // Both throw GlslError. check() links into an empty kernel, which is much quicker.
    void check() const;
    [[nodiscard]] decltype(pack::Pack::kernels) compile_kernels() const;

    [[nodiscard]] static bool is_in_first_shader(const GlslError& error);

private:
    GeneratedFiles files_;
    int version_;
    bool has_extensions_;
};

} // namespace brume::language

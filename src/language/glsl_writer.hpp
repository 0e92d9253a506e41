#pragma once

#include "language/program.hpp"

namespace brume::language {

// A shader as GLSL, to be included by linked_shaders.glsl.
struct Translation {
    std::string glsl;
    std::vector<Location> origins; // Where each of its lines came from.
    std::string entry;             // The function that fog() became; empty if there is none.
    // By sampler type, from sampler2D: nothing if it is unused, else a bit for each mode in use.
    std::array<std::optional<std::uint32_t>, 4> sampler_modes;
};

// The blocks say where the shader's uniforms lie. Throws SourceError.
[[nodiscard]] Translation write_glsl(Program& program, const pack::Block& own,
                                     const pack::Block& globals);

} // namespace brume::language

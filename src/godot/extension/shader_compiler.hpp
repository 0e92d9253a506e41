// libbrume-compiler, in the library that has it.
#pragma once

#include "godot/binding/variant.hpp"

namespace brume::godot {

// Empty in the library that games ship.
std::string compiler_id();

// `paths` and `codes` are the shaders'. `includes` is a Dictionary from res:// paths to code.
// Returns an Array: the pack's bytes, and then each shader's error, which may be empty.
Variant compile_shaders(const Variant& paths, const Variant& codes, const Variant& includes);

} // namespace brume::godot

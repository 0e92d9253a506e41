#include "godot/extension/shader_compiler.hpp"

namespace brume::godot {

std::string compiler_id() {
    return {};
}

Variant compile_shaders(const Variant& /*paths*/, const Variant& /*codes*/,
                        const Variant& /*includes*/) {
    return {};
}

} // namespace brume::godot

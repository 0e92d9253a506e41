#include "language/types.hpp"

#include "pack/uniforms.hpp"

#include <algorithm>
#include <map>

namespace brume::language {
namespace {

std::map<std::string, Type, std::less<>> list_built_in_types() {
    std::map<std::string, Type, std::less<>> types;
    const auto add = [&](Type type) { types.emplace(type.spelling(), type); };
    add({.rows = 0});
    for (int base = BRUME_UNIFORM_BOOL; base <= BRUME_UNIFORM_SAMPLER_CUBE; ++base) {
        for (std::uint32_t rows = 1; rows <= (base <= BRUME_UNIFORM_FLOAT ? 4U : 1U); ++rows) {
            add({static_cast<brume_uniform_type>(base), rows});
        }
    }
    for (std::uint32_t side = 2; side <= 4; ++side) {
        add({BRUME_UNIFORM_FLOAT, side, side});
    }
    return types;
}

} // namespace

Type Type::element() const {
    if (is_array()) {
        return without_array();
    }
    return {base, is_matrix() ? rows : 1};
}

std::uint64_t Type::words() const {
    return (structure != nullptr ? structure->struct_words : components()) *
           std::max<std::uint64_t>(array_size, 1);
}

std::string Type::spelling() const {
    if (is_void()) {
        return "void";
    }
    const std::string name =
        structure != nullptr ? structure->name : pack::type_name({base, rows, columns});
    return is_array() ? name + "[" + std::to_string(array_size) + "]" : name;
}

std::optional<Type> built_in_type(std::string_view word) {
    static const auto types = list_built_in_types();
    const auto found = types.find(word);
    return found == types.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::uint32_t> swizzle_components(std::string_view name) {
    std::vector<std::uint32_t> components;
    for (const std::string_view set : {"xyzw", "rgba", "stpq"}) {
        if (name.size() <= 4 && name.find_first_not_of(set) == std::string_view::npos) {
            for (const char letter : name) {
                components.push_back(static_cast<std::uint32_t>(set.find(letter)));
            }
        }
    }
    return components;
}

} // namespace brume::language

// Uniforms' blocks: their layout, and values written into them.
#pragma once

#include "pack/pack.hpp"

#include <string_view>

namespace brume::pack {

// Fills each shader's block, and the globals' block, from the shaders' uniforms.
void lay_out_blocks(Pack& pack);

// Empty for an unknown name. Only the globals' block can have more than one field of a name.
// For a sampler, write its texture's slot to the word at word_offset, plus the array index.
[[nodiscard]] std::span<const Field> find_fields(const Block& block, std::string_view name);

enum class ValueProblem : std::uint8_t {
    none,
    unknown_name,
    needs_textures,
    wrong_count,
    not_finite,
    not_an_integer,
    not_a_bool,
    out_of_range,
};

[[nodiscard]] ValueProblem check_number(brume_uniform_type type, double number);

// Writes a uniform's value into `words`, a copy of the block's default_words, without allocating.
// An array may be given its first few elements only. After a problem, `words` may be part written.
[[nodiscard]] ValueProblem write_numbers(const Block& block, std::string_view name,
                                         std::span<const double> numbers,
                                         std::span<std::uint32_t> words);

// What to tell the user after the uniform's name: "is a vec3 and takes 3 numbers, not 2".
[[nodiscard]] std::string describe(ValueProblem problem, const Block& block, std::string_view name,
                                   std::size_t number_count);

// An element's type as a shader spells it: "ivec2", "mat3", "sampler3D".
[[nodiscard]] std::string type_name(const UniformType& type);

} // namespace brume::pack

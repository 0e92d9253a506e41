#include "pack/uniforms.hpp"

#include "common/finite.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace brume::pack {
namespace {

template <typename Integer>
ValueProblem check_integer(double number) {
    if (number != std::trunc(number)) {
        return ValueProblem::not_an_integer;
    }
    using Limits = std::numeric_limits<Integer>;
    return number >= Limits::min() && number <= Limits::max() ? ValueProblem::none
                                                              : ValueProblem::out_of_range;
}

std::uint32_t to_word(brume_uniform_type type, double number) {
    return type == BRUME_UNIFORM_FLOAT
               ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
               : static_cast<std::uint32_t>(static_cast<std::int64_t>(number));
}

Block lay_out(std::vector<const Uniform*> uniforms) {
    std::ranges::stable_sort(uniforms, {}, &Uniform::name);
    Block block;
    for (const Uniform* uniform : uniforms) {
        const UniformType& type = uniform->type;
        const auto namesakes = find_fields(block, uniform->name);
        if (std::ranges::find(namesakes, type, &Field::type) != namesakes.end()) {
            continue;
        }
        auto& words = block.default_words;
        block.fields.push_back({uniform->name, type, static_cast<std::uint32_t>(words.size())});
        for (std::uint32_t word = 0; word < type.words(); ++word) {
            words.push_back(
                type.is_sampler()
                    ? unbound_texture
                    : to_word(type.base, uniform->default_values[word % type.element_words()]));
        }
    }
    return block;
}

bool takes_count(const UniformType& type, std::size_t count) {
    return type.array_size == 0 ? count == type.words()
                                : count <= type.words() && count % type.element_words() == 0;
}

std::string describe_count(std::span<const Field> fields, std::size_t count) {
    const UniformType& type = std::ranges::find_if(fields, [&](const Field& field) {
                                  return !takes_count(field.type, count);
                              })->type;
    std::string text = "has type " + type_name(type);
    std::string each = std::to_string(type.element_words());
    each += type.element_words() == 1 ? " number" : " numbers";
    if (type.array_size != 0) {
        const std::string size = std::to_string(type.array_size);
        text += "[" + size + "]";
        each += " for each of up to " + size + " elements";
    }
    return text + " and takes " + each + ", not " + std::to_string(count);
}

} // namespace

void lay_out_blocks(Pack& pack) {
    std::vector<const Uniform*> globals;
    for (Shader& shader : pack.shaders) {
        std::vector<const Uniform*> own;
        for (const Uniform& uniform : shader.uniforms) {
            (uniform.is_global ? globals : own).push_back(&uniform);
        }
        shader.block = lay_out(std::move(own));
    }
    pack.globals = lay_out(std::move(globals));
}

std::span<const Field> find_fields(const Block& block, std::string_view name) {
    const auto found = std::ranges::equal_range(
        block.fields, name, {}, [](const Field& field) { return std::string_view(field.name); });
    return {found.begin(), found.end()};
}

ValueProblem check_number(brume_uniform_type type, double number) {
    if (!is_finite(number)) {
        return ValueProblem::not_finite;
    }
    switch (type) {
    case BRUME_UNIFORM_BOOL:
        return number == 0 || number == 1 ? ValueProblem::none : ValueProblem::not_a_bool;
    case BRUME_UNIFORM_INT:
        return check_integer<std::int32_t>(number);
    case BRUME_UNIFORM_UINT:
        return check_integer<std::uint32_t>(number);
    case BRUME_UNIFORM_FLOAT:
        return std::abs(number) <= std::numeric_limits<float>::max() ? ValueProblem::none
                                                                     : ValueProblem::out_of_range;
    default:
        return ValueProblem::needs_textures;
    }
}

ValueProblem write_numbers(const Block& block, std::string_view name,
                           std::span<const double> numbers, std::span<std::uint32_t> words) {
    const auto fields = find_fields(block, name);
    for (const Field& field : fields) {
        if (field.type.is_sampler()) {
            return ValueProblem::needs_textures;
        }
        if (!takes_count(field.type, numbers.size())) {
            return ValueProblem::wrong_count;
        }
        std::size_t word = field.word_offset;
        for (const double number : numbers) {
            const ValueProblem problem = check_number(field.type.base, number);
            if (problem != ValueProblem::none) {
                return problem;
            }
            words[word++] = to_word(field.type.base, number);
        }
    }
    return fields.empty() ? ValueProblem::unknown_name : ValueProblem::none;
}

std::string describe(ValueProblem problem, const Block& block, std::string_view name,
                     std::size_t number_count) {
    const auto fields = find_fields(block, name);
    switch (problem) {
    case ValueProblem::none:
        break;
    case ValueProblem::unknown_name:
        return "is not a uniform of this shader";
    case ValueProblem::needs_textures:
        return "is a sampler and takes textures, not numbers";
    case ValueProblem::wrong_count:
        return describe_count(fields, number_count);
    case ValueProblem::not_finite:
        return "must be finite";
    case ValueProblem::not_an_integer:
        return "must be a whole number";
    case ValueProblem::not_a_bool:
        return "must be true or false (1 or 0)";
    case ValueProblem::out_of_range:
        return "is outside the range of its type, " + type_name(fields.front().type);
    }
    return {};
}

std::string type_name(const UniformType& type) {
    constexpr std::array names = {"bool",      "int",       "uint",           "float",
                                  "sampler2D", "sampler3D", "sampler2DArray", "samplerCube"};
    constexpr std::array vectors = {"bvec", "ivec", "uvec", "vec"};
    if (type.rows == 1) {
        return names.at(type.base);
    }
    return (type.columns > 1 ? "mat" : vectors.at(type.base)) + std::to_string(type.rows);
}

} // namespace brume::pack

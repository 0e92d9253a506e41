#include "language/uniform_hints.hpp"

#include "language/constants.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace brume::language {
namespace {

struct SamplerHint {
    std::string_view name;
    std::uint32_t mode_mask = 0; // The bits of the mode that it sets or clears.
    std::uint32_t mode = 0;
    std::optional<Unbound> unbound;
};

constexpr std::uint32_t filter_bits = sampler_linear | sampler_mipmaps;
constexpr auto sampler_hints = std::to_array<SamplerHint>({
    {"filter_nearest", filter_bits, 0},
    {"filter_nearest_mipmap", filter_bits, sampler_mipmaps},
    {"filter_nearest_mipmap_anisotropic", filter_bits, sampler_mipmaps},
    {"filter_linear", filter_bits, sampler_linear},
    {"filter_linear_mipmap", filter_bits, filter_bits},
    {"filter_linear_mipmap_anisotropic", filter_bits, filter_bits},
    {"repeat_enable", sampler_repeat, sampler_repeat},
    {"repeat_disable", sampler_repeat, 0},
    {.name = "hint_default_white", .unbound = Unbound::white},
    {.name = "hint_default_black", .unbound = Unbound::black},
    {.name = "hint_default_transparent", .unbound = Unbound::transparent},
    {.name = "hint_normal", .unbound = Unbound::normal},
    {"hint_anisotropy"},
    {"hint_roughness_r"},
    {"hint_roughness_g"},
    {"hint_roughness_b"},
    {"hint_roughness_a"},
    {"hint_roughness_gray"},
    {"hint_roughness_normal"},
});

std::vector<std::string_view> hint_names() {
    std::vector<std::string_view> names = {"source_color", "color_conversion_disabled",
                                           "hint_range", "hint_enum", "instance_index"};
    std::ranges::transform(sampler_hints, std::back_inserter(names), &SamplerHint::name);
    return names;
}

void require(bool holds, const Hint& hint, const char* rule) {
    if (!holds) {
        throw SourceError(hint.name.location, in_quotes(hint.name.text) + " " + rule);
    }
}

pack::Range read_range(const Hint& hint) {
    constexpr const char* rule = "takes constant numbers: (least, most) or (least, most, step)";
    require(hint.strings.empty() && (hint.numbers.size() == 2 || hint.numbers.size() == 3), hint,
            rule);
    std::array<double, 3> numbers{};
    for (std::size_t i = 0; i < hint.numbers.size(); ++i) {
        const std::optional<Constant> value = evaluate(hint.numbers[i], Integers::wide);
        require(value && value->type.is_scalar(), hint, rule);
        numbers.at(i) = value->numbers[0];
    }
    return {numbers[0], numbers[1], numbers[2]};
}

std::string unquoted(std::string_view literal) {
    std::string text;
    for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
        const bool is_escaped = literal[i] == '\\';
        const char c = literal[i += is_escaped ? 1 : 0];
        text += is_escaped && c == 'n' ? '\n' : is_escaped && c == 't' ? '\t' : c;
    }
    return text;
}

// "Label:5" has the value 5; any other option has one more than the option before.
std::vector<pack::EnumOption> read_options(const Hint& hint) {
    require(hint.numbers.empty() && !hint.strings.empty(), hint, "takes strings");
    std::vector<pack::EnumOption> options;
    std::uint32_t next_value = 0;
    for (const Token& string : hint.strings) {
        pack::EnumOption option{unquoted(string.text), static_cast<std::int32_t>(next_value)};
        if (const std::size_t colon = option.label.rfind(':'); colon != std::string::npos) {
            const char* end = option.label.data() + option.label.size();
            const char* digits = std::find_if(option.label.c_str() + colon + 1, end,
                                              [](char c) { return c != ' '; });
            std::int32_t value = 0;
            const auto parsed = std::from_chars(digits, end, value);
            if (parsed.ec == std::errc() && parsed.ptr == end) {
                option = {option.label.substr(0, colon), value};
            }
        }
        next_value = static_cast<std::uint32_t>(option.value) + 1;
        options.push_back(std::move(option));
    }
    return options;
}

void apply_sampler_hint(const Hint& hint, UniformDeclaration& uniform) {
    const auto known = std::ranges::find(sampler_hints, hint.name.text, &SamplerHint::name);
    if (known == sampler_hints.end()) {
        throw unknown("hint", hint.name, hint_names());
    }
    require(uniform.description.type.is_sampler(), hint, "is for samplers");
    uniform.sampler_mode = (uniform.sampler_mode & ~known->mode_mask) | known->mode;
    uniform.unbound = known->unbound.value_or(uniform.unbound);
}

void apply_hint(const Hint& hint, UniformDeclaration& uniform) {
    pack::Uniform& description = uniform.description;
    const Type type = uniform.symbol->type.without_array();
    const bool is_number = type.is_scalar() && type.base != BRUME_UNIFORM_BOOL;
    if (hint.name.is("hint_range")) {
        require(is_number, hint, "is for float, int and uint");
        description.range = read_range(hint);
        return;
    }
    if (hint.name.is("hint_enum")) {
        require(is_number && type.base != BRUME_UNIFORM_FLOAT, hint, "is for int and uint");
        description.options = read_options(hint);
        return;
    }
    if (hint.name.is("instance_index")) {
        return;
    }
    if (hint.name.is("source_color")) {
        require(type.is_sampler() || type == Type{.rows = 3} || type == Type{.rows = 4}, hint,
                "is for vec3, vec4 and samplers");
        description.type.is_color = true;
    } else if (hint.name.is("color_conversion_disabled")) {
        require(description.type.is_color, hint, "must come after source_color");
        description.type.is_color = false;
    } else {
        apply_sampler_hint(hint, uniform);
    }
    require(hint.numbers.empty() && hint.strings.empty(), hint, "takes no arguments");
}

std::vector<double> implicit_default(const Declarator& declarator) {
    const Type type = declarator.symbol->type.without_array();
    std::vector<double> numbers(type.components());
    for (std::size_t column = 0; type.is_matrix() && column < type.columns; ++column) {
        numbers[column * (type.rows + 1)] = 1;
    }
    const auto is_color = [](const Hint& hint) { return hint.name.is("source_color"); };
    if (type.rows == 4 && std::ranges::any_of(declarator.hints, is_color)) {
        numbers[3] = 1;
    }
    return numbers;
}

double linear_from_srgb(double c) {
    return c < 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4);
}

std::vector<double> written_default(const Declarator& declarator, bool is_color) {
    const Token& name = declarator.name;
    const Type& type = declarator.symbol->type;
    if (!type.is_numeric()) {
        throw SourceError(name.location, in_quotes(name.text) + " is a " + type.spelling() +
                                             ", and cannot have a default");
    }
    std::optional<Constant> value = converted(evaluate(*declarator.initialiser), type);
    for (std::size_t channel = 0; value && is_color && channel < 3; ++channel) {
        value->numbers[channel] = linear_from_srgb(value->numbers[channel]);
    }
    const auto is_too_large = [](double number) { return std::abs(number) > 3.4028234e38; };
    if (!value || std::ranges::any_of(value->numbers, is_too_large)) {
        throw SourceError(name.location, "the default of " + in_quotes(name.text) +
                                             " must be a constant " + type.spelling());
    }
    return value->numbers;
}

} // namespace

bool is_hint_name(std::string_view word) {
    static const std::vector<std::string_view> names = hint_names();
    return std::ranges::find(names, word) != names.end();
}

UniformDeclaration describe_uniform(const Statement& statement, const Declarator& declarator,
                                    std::vector<Warning>& warnings) {
    const Token& name = declarator.name;
    const Type& type = declarator.symbol->type;
    if (type.structure != nullptr) {
        throw SourceError(name.location, "uniform " + in_quotes(name.text) + " cannot be a struct");
    }
    UniformDeclaration uniform{
        .symbol = declarator.symbol,
        .description = {.name = name.text,
                        .group = statement.group,
                        .type = {type.base, type.rows, type.columns, type.array_size},
                        .is_global = statement.is_global}};
    for (const Hint& hint : declarator.hints) {
        apply_hint(hint, uniform);
    }
    std::vector<double>& defaults = uniform.description.default_values;
    if (declarator.initialiser) {
        defaults = written_default(declarator, uniform.description.type.is_color);
    } else if (!type.is_sampler()) {
        defaults = implicit_default(declarator);
    }
    if (statement.is_global) {
        std::ranges::fill(defaults, 0.0);
        if (declarator.initialiser) {
            warnings.push_back(
                {name.location, "the default of global uniform " + in_quotes(name.text) +
                                    " is ignored: it is zero until the host sets it"});
        }
    }
    return uniform;
}

} // namespace brume::language

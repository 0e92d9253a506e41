#include "scene/toml/value_text.hpp"

#include "scene/toml/hex_color.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <cmath>

namespace brume::scene {
namespace {

// The inside of a basic string.
std::string escaped(std::string_view bytes, bool keeps_lines) {
    const std::string text = utf8::replace_invalid(bytes);
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        if (byte == '"' || byte == '\\') {
            result += {'\\', text[i]};
        } else if (keeps_lines && byte == '\r' && text[i + 1] == '\n') {
            // The line end follows.
        } else if (byte == 0x7F ||
                   (byte < 0x20 && byte != '\t' && (byte != '\n' || !keeps_lines))) {
            result += fmt::format("\\u{:04X}", byte);
        } else {
            result += text[i];
        }
    }
    return result;
}

// The shortest text that reads back as the same float. A double keeps a micrometre at 100 km.
template <typename Number>
std::string number_text(Number number) {
    if constexpr (std::is_same_v<Number, double>) {
        if (!fits_float(number) || static_cast<float>(number) != number ||
            number == std::floor(number)) {
            return fmt::format("{:.12g}", std::abs(number) < 1e-13 ? 0.0 : number);
        }
    }
    const auto single = static_cast<float>(number);
    return fmt::format("{}", single == 0 ? 0.0F : single);
}

template <typename Number>
std::string list_text(const Number* first, std::size_t count) {
    constexpr std::size_t numbers_in_a_line = 16;
    std::string text = "[";
    for (std::size_t i = 0; i < count; ++i) {
        text += i == 0 ? "" : i % numbers_in_a_line == 0 ? ",\n    " : ", ";
        text += number_text(first[i]);
    }
    return text + "]";
}

struct ValueText {
    std::string operator()(std::monostate /*none*/) const { return {}; }
    std::string operator()(const bool* value) const { return *value ? "true" : "false"; }
    std::string operator()(const float* value) const { return number_text(*value); }
    std::string operator()(const double* value) const { return number_text(*value); }
    std::string operator()(const std::uint32_t* value) const { return std::to_string(*value); }
    std::string operator()(const std::string* value) const { return toml_string(*value); }
    std::string operator()(const Choice& choice) const {
        return toml_string(choice.names[*choice.value]);
    }
    template <int Length, typename Number>
    std::string operator()(const glm::vec<Length, Number>* value) const {
        return list_text(&(*value)[0], Length);
    }
    template <typename Inner>
    std::string operator()(const std::optional<Inner>* value) const {
        return *value ? (*this)(&**value) : std::string();
    }
    std::string operator()(const TextureSize* size) const {
        return fmt::format(
            "[{}]", fmt::join(size->begin(), size->end() - (size->back() == 0 ? 1 : 0), ", "));
    }
    std::string operator()(const std::vector<ColorStop>* stops) const {
        std::vector<std::string> rows;
        for (const auto& [offset, c] : *stops) {
            rows.push_back(list_text(std::array{offset, c.r, c.g, c.b, c.a}.data(), 5));
        }
        return toml_rows(rows);
    }
    std::string operator()(const Curve* curve) const {
        std::vector<std::string> rows;
        for (const auto& [at, left, right] : *curve) {
            rows.push_back(list_text(std::array{at.x, at.y, left, right}.data(), 4));
        }
        return toml_rows(rows);
    }
};

// Empty unless a hex colour reads back as exactly this one, and is the plainer of the two.
std::string exact_hex(const glm::vec4& linear) {
    const std::string hex = hex_text(encode_srgb(linear));
    const auto is_plain = [](float number) { return number == 0 || number == 1; };
    const bool is_exact = decode_srgb(parse_hex(hex).value_or(glm::vec4())) == linear;
    return is_exact && !(is_plain(linear.r) && is_plain(linear.g) && is_plain(linear.b))
               ? '"' + hex + '"'
               : "";
}

} // namespace

std::string toml_value(const Key& key) {
    std::string hex;
    if (const auto* color = std::get_if<glm::vec3*>(&key.target); color && key.is_color) {
        hex = exact_hex({**color, 1});
    } else if (const auto* given = std::get_if<std::optional<glm::vec3>*>(&key.target);
               given && key.is_color) {
        hex = exact_hex({(*given)->value_or(glm::vec3(0)), 1});
    }
    return hex.empty() ? std::visit(ValueText(), key.target) : hex;
}

std::string toml_numbers(std::span<const double> numbers, bool is_color) {
    if (is_color && (numbers.size() == 3 || numbers.size() == 4)) {
        glm::vec4 color(1);
        std::ranges::transform(numbers, &color.r, to_float);
        if (std::string hex = exact_hex(color); !hex.empty()) {
            return hex;
        }
    }
    return numbers.size() == 1 ? number_text(numbers[0])
                               : list_text(numbers.data(), numbers.size());
}

std::string toml_string(std::string_view text) {
    return '"' + escaped(text, false) + '"';
}

std::string toml_long_string(std::string_view text) {
    return "\"\"\"\n" + escaped(text, true) + R"(""")";
}

std::string toml_comment(std::string_view text) {
    return '#' + escaped(text, false);
}

std::string toml_key(std::string_view name) {
    const bool bare = !name.empty() && std::all_of(name.begin(), name.end(), [](char c) {
        return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
               (c >= 'A' && c <= 'Z');
    });
    return bare ? std::string(name) : toml_string(name);
}

std::string toml_rows(const std::vector<std::string>& rows) {
    return rows.empty() ? "[]" : fmt::format("[\n    {},\n]", fmt::join(rows, ",\n    "));
}

} // namespace brume::scene

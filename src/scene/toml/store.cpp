#include "scene/toml/store.hpp"

#include "scene/toml/hex_color.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace brume::scene {
namespace {

// Stores one value, whatever the type of its key.
class Store {
public:
    Store(const Value& value, const Key& key)
        : value_(value), range_(key.range), is_color_(key.is_color) {}

    void operator()(std::monostate /*none*/) const {}
    void operator()(bool* target) const { *target = value_.as_bool(); }
    void operator()(float* target) const { *target = to_float(checked(value_.as_number())); }
    void operator()(double* target) const { *target = checked(value_.as_number()); }
    void operator()(std::string* target) const { *target = value_.as_text(); }
    void operator()(std::uint32_t* target) const {
        *target = static_cast<std::uint32_t>(value_.as_integer(0, UINT32_MAX));
    }

    // One number stands for all components.
    template <int Length, typename Number>
    void operator()(glm::vec<Length, Number>* target) const {
        if (is_color_ && value_.kind == Value::Kind::text) {
            const glm::vec4 linear = decode_srgb(hex_color_in(value_));
            if (linear.a != 1) {
                value_.must_be(R"(a colour with no alpha, such as "#ff8800")");
            }
            *target = glm::vec<Length, Number>(linear);
            return;
        }
        const bool single = value_.kind == Value::Kind::number;
        if (!single && value_.numbers.size() != Length) {
            value_.must_be(fmt::format("a list of {} numbers", Length));
        }
        for (int i = 0; i < Length; ++i) {
            const double number = checked(single ? value_.number : value_.numbers[i]);
            if constexpr (std::is_same_v<Number, float>) {
                (*target)[i] = to_float(number);
            } else {
                (*target)[i] = number;
            }
        }
    }

    template <typename Inner>
    void operator()(std::optional<Inner>* target) const {
        Inner inner{};
        (*this)(&inner);
        *target = std::move(inner);
    }

    void operator()(const Choice& target) const {
        const auto found = std::find(target.names.begin(), target.names.end(), value_.as_text());
        if (found == target.names.end()) {
            std::string all;
            for (const std::string_view name : target.names) {
                all += fmt::format("{}{}", all.empty() ? "" : ", ", name);
            }
            value_.fail(fmt::format("{} is not a {}; did you mean {}? The choices are {}",
                                    in_quotes(value_.text), value_.key,
                                    in_quotes(nearest_word(value_.text, target.names)), all));
        }
        *target.value = static_cast<std::uint8_t>(found - target.names.begin());
    }

    void operator()(TextureSize* target) const {
        const std::span<const double> sides = value_.as_numbers();
        if (sides.size() != 2 && sides.size() != 3) {
            value_.must_be("[width, height] or [width, height, depth]");
        }
        *target = {};
        Value side{.kind = Value::Kind::number,
                   .line = value_.line,
                   .file = value_.file,
                   .key = value_.key};
        for (std::size_t i = 0; i < sides.size(); ++i) {
            side.number = sides[i];
            target->at(i) = static_cast<std::uint32_t>(side.as_integer(1, max_texture_side));
        }
    }

    void operator()(std::vector<ColorStop>* target) const {
        target->clear();
        for (const Value& stop : value_.as_list()) {
            if (stop.kind == Value::Kind::list && stop.items.size() == 2) {
                const glm::vec4 srgb = hex_color_in(stop.items[1]);
                target->push_back(
                    {to_float(stop.items[0].as_finite()), is_color_ ? decode_srgb(srgb) : srgb});
                continue;
            }
            const std::vector<float> n =
                row(stop, {2, 4, 5},
                    R"([offset, grey], [offset, r, g, b(, a)] or [offset, "#rrggbb"])");
            target->push_back({n[0], n.size() == 2
                                         ? glm::vec4(n[1], n[1], n[1], 1)
                                         : glm::vec4(n[1], n[2], n[3], n.size() == 5 ? n[4] : 1)});
        }
        sort_by_offset(*target);
    }

    void operator()(Curve* target) const {
        target->clear();
        for (const Value& point : value_.as_list()) {
            std::vector<float> n = row(point, {2, 4}, "[x, y] or [x, y, left slope, right slope]");
            n.resize(4);
            target->push_back({{n[0], n[1]}, n[2], n[3]});
        }
        sort_by_x(*target);
    }

private:
    static std::vector<float> row(const Value& list, std::initializer_list<std::size_t> lengths,
                                  std::string_view form) {
        if (std::find(lengths.begin(), lengths.end(), list.numbers.size()) == lengths.end()) {
            list.fail(fmt::format("each entry of {} must be {}", in_quotes(list.key), form));
        }
        std::vector<float> numbers;
        for (const double number : list.as_finite_numbers(list.numbers.size())) {
            numbers.push_back(to_float(number));
        }
        return numbers;
    }

    [[nodiscard]] double checked(double number) const {
        const auto require = [&](bool holds, std::string_view what) {
            if (!holds) {
                value_.fail(
                    fmt::format("{} must be {}, not {}", in_quotes(value_.key), what, number));
            }
        };
        require(range_ == Range::any || fits_float(number),
                std::isfinite(number) ? "from -3.4e38 to 3.4e38" : "finite");
        require(range_ != Range::not_negative || number >= 0, "0 or more");
        require(range_ != Range::positive || to_float(number) > 0, "above 0");
        require(range_ != Range::unit || (number >= 0 && number <= 1), "from 0 to 1");
        return number;
    }

    const Value& value_;
    Range range_;
    bool is_color_;
};

} // namespace

std::vector<double> numbers_of(const Key& key) {
    if (float* const* number = std::get_if<float*>(&key.target)) {
        return {**number};
    }
    if (glm::vec2* const* pair = std::get_if<glm::vec2*>(&key.target)) {
        return {(*pair)->x, (*pair)->y};
    }
    glm::dvec3 vector(0);
    if (glm::vec3* const* floats = std::get_if<glm::vec3*>(&key.target)) {
        vector = **floats;
    } else if (glm::dvec3* const* doubles = std::get_if<glm::dvec3*>(&key.target)) {
        vector = **doubles;
    } else {
        vector = std::get<std::optional<glm::dvec3>*>(key.target)->value_or(vector);
    }
    return {vector.x, vector.y, vector.z};
}

void set_numbers(const Key& key, std::span<const double> numbers) {
    const Value value{.kind = numbers.size() == 1 ? Value::Kind::number : Value::Kind::numbers,
                      .number = numbers.front(),
                      .numbers = {numbers.begin(), numbers.end()}};
    std::visit(Store(value, {}), key.target);
}

glm::vec4 hex_color_in(const Value& value) {
    const std::optional<glm::vec4> srgb = parse_hex(value.text);
    if (!srgb) {
        value.must_be(R"(numbers, or a hex colour such as "#ff8800")");
    }
    return *srgb;
}

void read_keys(const Value& table, std::string_view title, const Keys& keys, Source& source) {
    for (const Value& value : table.as_table()) {
        const auto key = std::find_if(keys.begin(), keys.end(),
                                      [&](const Key& known) { return known.name == value.key; });
        if (key == keys.end()) {
            std::vector<std::string_view> names;
            for (const Key& known : keys) {
                names.push_back(known.name);
            }
            value.fail(fmt::format("{} has no key {}; did you mean {}?", title,
                                   in_quotes(value.key),
                                   in_quotes(nearest_word(value.key, names))));
        }
        std::visit(Store(value, *key), key->target);
        source.set(value.key, value.file, value.line);
    }
}

} // namespace brume::scene

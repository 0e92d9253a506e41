#include "scene/base/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace brume::scene {
namespace {

std::string describe(const Value& value) {
    switch (value.kind) {
    case Value::Kind::null:
        return "null";
    case Value::Kind::boolean:
        return value.number != 0 ? "true" : "false";
    case Value::Kind::number:
        return fmt::format("{}", value.number);
    case Value::Kind::text:
        return "the text " + in_quotes(value.text);
    case Value::Kind::numbers:
        return fmt::format("a list of {}", value.numbers.size());
    case Value::Kind::list:
        return "a list of other things";
    case Value::Kind::table:
        break;
    }
    return "a table";
}

} // namespace

bool fits_float(double number) {
    return std::abs(number) <= std::numeric_limits<float>::max();
}

float to_float(double number) {
    return static_cast<float>(fits_float(number) ? number : number * HUGE_VAL);
}

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 100;
    std::string result = "\"";
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool continues_a_letter = (byte & 0xC0U) == 0x80;
        if (result.size() > (continues_a_letter ? longest + 3 : longest)) {
            result += "...";
            break;
        }
        if (byte < 0x20 || byte == 0x7F) {
            result += fmt::format("\\x{:02x}", byte);
        } else {
            result += letter;
        }
    }
    return result + '"';
}

void Value::append(Value item) {
    if (kind == Kind::numbers && item.kind == Kind::number) {
        numbers.push_back(item.number);
        return;
    }
    if (kind == Kind::numbers) {
        if (numbers.size() > max_document_values / 16) {
            fail("a long list mixes numbers with other things");
        }
        kind = Kind::list;
        for (const double earlier : numbers) {
            items.push_back({.kind = Kind::number, .line = line, .file = file, .number = earlier});
        }
        numbers = {};
    }
    items.push_back(std::move(item));
}

Location Value::location() const {
    return {file ? *file : std::string(), line};
}

void Value::fail(const std::string& message) const {
    throw Error(location(), message);
}

void Value::must_be(std::string_view expectation) const {
    fail(fmt::format("{} must be {}, not {}", key.empty() ? "this" : in_quotes(key), expectation,
                     describe(*this)));
}

const Value* Value::find(std::string_view name) const {
    if (kind != Kind::table) {
        return nullptr;
    }
    if (is_sorted) {
        const auto found = std::ranges::lower_bound(items, name, std::less(), &Value::key);
        return found != items.end() && found->key == name && found->kind != Kind::null ? &*found
                                                                                       : nullptr;
    }
    // From the end: a later mention overrides an earlier one.
    for (std::size_t i = items.size(); i-- > 0;) {
        if (items[i].key == name) {
            return items[i].kind == Kind::null ? nullptr : &items[i];
        }
    }
    return nullptr;
}

const Value& Value::at(std::string_view name) const {
    const Value* member = find(name);
    if (member == nullptr) {
        fail(fmt::format("{} is missing{}", in_quotes(name),
                         key.empty() ? "" : " from " + in_quotes(key)));
    }
    return *member;
}

bool Value::as_bool() const {
    if (kind != Kind::boolean) {
        must_be("true or false");
    }
    return number != 0;
}

double Value::as_number() const {
    if (kind != Kind::number) {
        must_be("a number");
    }
    return number;
}

double Value::as_finite() const {
    if (!fits_float(as_number())) {
        must_be("a finite number");
    }
    return number;
}

std::int64_t Value::as_integer(std::int64_t least, std::int64_t most) const {
    if (kind != Kind::number || number != std::floor(number) ||
        number < static_cast<double>(least) || number > static_cast<double>(most)) {
        must_be(fmt::format("a whole number from {} to {}", least, most));
    }
    return static_cast<std::int64_t>(number);
}

const std::string& Value::as_text() const {
    if (kind != Kind::text) {
        must_be("text in quotes");
    }
    return text;
}

std::span<const double> Value::as_numbers() const {
    if (kind != Kind::numbers) {
        must_be("a list of numbers");
    }
    return numbers;
}

std::span<const double> Value::as_finite_numbers(std::size_t count) const {
    if (kind != Kind::numbers || numbers.size() != count) {
        must_be(fmt::format("a list of {} numbers", count));
    }
    const auto wrong = std::find_if_not(numbers.begin(), numbers.end(), fits_float);
    if (wrong != numbers.end()) {
        fail(fmt::format("{} must hold finite numbers, not {}", in_quotes(key), *wrong));
    }
    return numbers;
}

std::span<const Value> Value::as_list() const {
    if (kind != Kind::list && (kind != Kind::numbers || !numbers.empty())) {
        must_be("a list of tables or lists");
    }
    return items;
}

std::span<const Value> Value::as_table() const {
    if (kind != Kind::table) {
        must_be("a table");
    }
    return items;
}

bool Value::bool_or(std::string_view name, bool fallback) const {
    const Value* member = find(name);
    return member != nullptr ? member->as_bool() : fallback;
}

double Value::number_or(std::string_view name, double fallback) const {
    const Value* member = find(name);
    return member != nullptr ? member->as_finite() : fallback;
}

float Value::float_or(std::string_view name, float fallback) const {
    return static_cast<float>(number_or(name, fallback));
}

int Value::int_or(std::string_view name, int fallback) const {
    const Value* member = find(name);
    return member != nullptr ? static_cast<int>(member->as_integer(INT32_MIN, INT32_MAX))
                             : fallback;
}

std::string_view Value::text_or(std::string_view name, std::string_view fallback) const {
    const Value* member = find(name);
    return member != nullptr ? member->as_text() : fallback;
}

std::span<const Value> Value::list_or_none(std::string_view name) const {
    const Value* member = find(name);
    return member != nullptr ? member->as_list() : std::span<const Value>();
}

} // namespace brume::scene

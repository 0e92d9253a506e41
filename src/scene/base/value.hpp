// A parsed document. TOML, JSON and Godot's text format all become this tree, so their readers
// share one set of checked accessors, and each refusal knows its line.
#pragma once

#include "scene/base/error.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace brume::scene {

inline constexpr std::size_t max_document_values = 2'000'000;
inline constexpr std::size_t max_document_depth = 64;
inline constexpr std::size_t longest_inherited_key = 32; // Each item of a list copies this much.

struct Value {
    // A list of numbers alone, or of nothing, is `numbers`: they are most of a large file.
    enum class Kind : std::uint8_t { null, boolean, number, text, numbers, list, table };

    Kind kind = Kind::null;
    bool is_sorted = false; // A table whose keys are unique and in order.
    std::uint32_t line = 0;
    Source::File file;
    std::string key;   // Its name in its table; an item of a list has the list's.
    double number = 0; // 0 or 1 for a boolean.
    std::string text;  // For a list from Godot, the constructor's name: "Vector3".
    std::vector<double> numbers;
    std::vector<Value> items; // Of a list or a table.

    // Adds to a list or a table.
    void append(Value item);

    [[nodiscard]] Location location() const;
    [[noreturn]] void fail(const std::string& message) const;
    // Fails with "KEY must be `expectation`, not WHAT IT IS".
    [[noreturn]] void must_be(std::string_view expectation) const;

    // Null if this is no table, lacks the key, or holds null there.
    [[nodiscard]] const Value* find(std::string_view name) const;
    [[nodiscard]] const Value& at(std::string_view name) const;

    // These fail on a value of another kind.
    [[nodiscard]] bool as_bool() const;
    [[nodiscard]] double as_number() const;
    [[nodiscard]] double as_finite() const;
    [[nodiscard]] std::int64_t as_integer(std::int64_t least, std::int64_t most) const;
    [[nodiscard]] const std::string& as_text() const;
    [[nodiscard]] std::span<const double> as_numbers() const;
    [[nodiscard]] std::span<const double> as_finite_numbers(std::size_t count) const;
    [[nodiscard]] std::span<const Value> as_list() const;
    [[nodiscard]] std::span<const Value> as_table() const;

    // A table's member, or the fallback where it has none.
    [[nodiscard]] bool bool_or(std::string_view name, bool fallback) const;
    [[nodiscard]] float float_or(std::string_view name, float fallback) const;
    [[nodiscard]] double number_or(std::string_view name, double fallback) const;
    [[nodiscard]] int int_or(std::string_view name, int fallback) const;
    [[nodiscard]] std::string_view text_or(std::string_view name,
                                           std::string_view fallback = {}) const;
    [[nodiscard]] std::span<const Value> list_or_none(std::string_view name) const;

    // For glm's vectors.
    template <typename Vector>
    [[nodiscard]] Vector vector_or(std::string_view name, Vector vector) const {
        if (const Value* member = find(name)) {
            const std::span<const double> parts = member->as_finite_numbers(Vector::length());
            for (int i = 0; i < Vector::length(); ++i) {
                vector[i] = static_cast<typename Vector::value_type>(parts[i]);
            }
        }
        return vector;
    }
};

// Whether a number stays finite as a float.
bool fits_float(double number);

// A number past a float's range becomes infinity.
float to_float(double number);

// A user's text in quotes, cut to a line's length and with control characters escaped.
std::string in_quotes(std::string_view text);

} // namespace brume::scene

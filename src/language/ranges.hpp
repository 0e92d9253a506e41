// What is known of a number before a shader runs: enough arithmetic to follow a loop's counter.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string_view>

namespace brume::language {

// The number is `base` plus something from `least` to `most`. A base of 0 is zero, and any other
// names an unknown, so that x - 1 is known to be below x + 1. The range of a vector, an array or a
// struct holds all of its numbers, and that of a bool is within 0 to 1.
struct Range {
    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();
    std::uint64_t base = 0;

    [[nodiscard]] static Range of(std::span<const double> numbers);
    [[nodiscard]] bool is_exact() const { return least == most; }
    [[nodiscard]] Range without_base() const { return base == 0 ? *this : Range{}; }
    // Nothing if it may be either.
    [[nodiscard]] std::optional<bool> truth() const;
    bool operator==(const Range&) const = default;
};

[[nodiscard]] Range either(const Range& a, const Range& b);

// The result of an operator, a built-in function, or "int" for a conversion. It is wide open for
// one that is not followed.
[[nodiscard]] Range operated(std::string_view operation, std::span<const Range> operands);

// What is left of `value` where `value COMPARISON other` is true, or where it is false.
[[nodiscard]] Range narrowed(Range value, std::string_view comparison, bool holds,
                             const Range& other);

} // namespace brume::language

#include "language/ranges.hpp"

#include "common/finite.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace brume::language {
namespace {

constexpr double no_end = std::numeric_limits<double>::infinity();

Range from_truth(bool may_be_false, bool may_be_true) {
    return {may_be_false ? 0.0 : 1.0, may_be_true ? 1.0 : 0.0};
}

// For a function whose extremes lie at the ends of its operands' ranges.
template <typename Function>
Range from_ends(const Range& a, const Range& b, Function function) {
    const std::array ends = {function(a.least, b.least), function(a.least, b.most),
                             function(a.most, b.least), function(a.most, b.most)};
    return std::ranges::any_of(ends, [](double end) { return is_nan(end); }) ? Range{}
                                                                             : Range::of(ends);
}

Range difference(const Range& a, const Range& b) {
    if (b.base != 0 && b.base != a.base) {
        return {};
    }
    return {a.least - b.most, a.most - b.least, b.base == 0 ? a.base : 0};
}

std::optional<Range> compared(std::string_view operation, const Range& a, const Range& b) {
    const Range gap = difference(a, b).without_base();
    const bool may_be_equal = gap.least <= 0 && gap.most >= 0;
    const bool may_differ = gap.least != 0 || gap.most != 0;
    return operation == "<"    ? from_truth(gap.most >= 0, gap.least < 0)
           : operation == "<=" ? from_truth(gap.most > 0, gap.least <= 0)
           : operation == ">"  ? from_truth(gap.least <= 0, gap.most > 0)
           : operation == ">=" ? from_truth(gap.least < 0, gap.most >= 0)
           : operation == "==" ? from_truth(may_differ, may_be_equal)
           : operation == "!=" ? from_truth(may_be_equal, may_differ)
                               : std::optional<Range>();
}

Range apply_to_one(std::string_view operation, const Range& a) {
    using Function = double (*)(double);
    static const std::map<std::string_view, Function> monotonic = {
        {"-", [](double x) { return -x; }},
        {"int", [](double x) { return std::trunc(x); }},
        {"trunc", [](double x) { return std::trunc(x); }},
        {"floor", [](double x) { return std::floor(x); }},
        {"ceil", [](double x) { return std::ceil(x); }},
        {"round", [](double x) { return std::round(x); }},
        {"sqrt", [](double x) { return std::sqrt(std::max(x, 0.0)); }},
        {"exp", [](double x) { return std::exp(x); }},
        {"exp2", [](double x) { return std::exp2(x); }},
        {"log2", [](double x) { return std::log2(x); }},
    };
    if (const auto found = monotonic.find(operation); found != monotonic.end()) {
        return from_ends(a, a, [&](double x, double) { return found->second(x); });
    }
    if (operation == "abs") {
        return {std::max({a.least, -a.most, 0.0}), std::max(-a.least, a.most)};
    }
    return operation == "!" ? from_truth(a.truth() != false, a.truth() != true) : Range{};
}

Range apply_to_two(std::string_view operation, const Range& a, const Range& b) {
    const auto ends = [&](auto function) { return from_ends(a, b, function); };
    if (operation == "*") {
        return ends([](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; });
    }
    if (operation == "/" && (b.least > 0 || b.most < 0)) {
        return ends([](double x, double y) { return x / y; });
    }
    if (operation == "min" || operation == "max") {
        return ends([&](double x, double y) {
            return operation == "min" ? std::min(x, y) : std::max(x, y);
        });
    }
    if ((operation == "<<" || operation == ">>") && b.least >= 0 && b.most < 32) {
        return ends([&](double x, double y) {
            return std::floor(x * std::exp2(operation == "<<" ? y : -y));
        });
    }
    if (operation == "pow" && a.least > 0) {
        return ends([](double x, double y) { return std::pow(x, y); });
    }
    if (operation == "%" && b.least > 0) {
        return a.is_exact() && b.is_exact()
                   ? ends([](double x, double y) { return std::fmod(x, y); })
                   : Range{a.least < 0 ? 1 - b.most : 0, b.most - 1};
    }
    return (operation == "mod" || operation == "&") && b.least >= 0 ? Range{0, b.most} : Range{};
}

} // namespace

Range Range::of(std::span<const double> numbers) {
    return numbers.empty() ? Range{} : Range{std::ranges::min(numbers), std::ranges::max(numbers)};
}

std::optional<bool> Range::truth() const {
    const bool is_known = base == 0 && (least > 0 || most < 0 || is_exact());
    return is_known ? std::optional(least != 0) : std::nullopt;
}

Range either(const Range& a, const Range& b) {
    return a.base == b.base ? Range{std::min(a.least, b.least), std::max(a.most, b.most), a.base}
                            : Range{};
}

Range operated(std::string_view operation, std::span<const Range> operands) {
    static const std::map<std::string_view, Range> bounded = {
        {"sin", {-1, 1}},       {"cos", {-1, 1}},        {"sign", {-1, 1}},
        {"normalize", {-1, 1}}, {"fract", {0, 1}},       {"step", {0, 1}},
        {"smoothstep", {0, 1}}, {"length", {0, no_end}}, {"distance", {0, no_end}}};
    if (const auto found = bounded.find(operation); found != bounded.end()) {
        return found->second;
    }
    if (operands.empty()) {
        return {};
    }
    const Range& a = operands[0];
    if (operands.size() == 1) {
        return operation == "+" ? a : apply_to_one(operation, a.without_base());
    }
    const Range& b = operands[1];
    if (operation == "+") {
        return a.base != 0 && b.base != 0
                   ? Range{}
                   : Range{a.least + b.least, a.most + b.most, a.base | b.base};
    }
    if (operation == "-") {
        return difference(a, b);
    }
    if (const std::optional<Range> truth = compared(operation, a, b)) {
        return *truth;
    }
    if (operands.size() == 2) {
        return apply_to_two(operation, a.without_base(), b.without_base());
    }
    const Range c = operands[2].without_base();
    if (operation == "clamp") {
        return apply_to_two("min", apply_to_two("max", a.without_base(), b.without_base()), c);
    }
    return operation == "mix" && c.least >= 0 && c.most <= 1 ? either(a, b) : Range{};
}

Range narrowed(Range value, std::string_view comparison, bool holds, const Range& other) {
    if (value.base != other.base) {
        if (other.base != 0) {
            return value;
        }
        value = {};
    }
    if (comparison.starts_with('<') == holds) {
        value.most = std::max(std::min(value.most, other.most), value.least);
    } else {
        value.least = std::min(std::max(value.least, other.least), value.most);
    }
    return value;
}

} // namespace brume::language

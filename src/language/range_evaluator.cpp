#include "language/range_evaluator.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace brume::language {

bool is_whole_number(const std::optional<Type>& type) {
    return type && (type->base == BRUME_UNIFORM_INT || type->base == BRUME_UNIFORM_UINT);
}

// One operation on the same exact operands gives the same unknown.
Range RangeEvaluator::unknown(std::string_view operation, std::span<const Range> operands) {
    std::uint64_t base = std::hash<std::string_view>()(operation);
    for (const Range& operand : operands) {
        if (!operand.is_exact()) {
            return unknown();
        }
        base = (std::rotl(base, 21) ^ operand.base ^ std::hash<double>()(operand.least)) *
               0x9E3779B97F4A7C15;
    }
    return {0, 0, base};
}

Range RangeEvaluator::compute(const Expression& expression, std::string_view operation,
                              std::span<const Range> operands) {
    const bool has_matrix = std::ranges::any_of(expression.operands, [](const Expression& operand) {
        return operand.type && operand.type->is_matrix();
    });
    Range result = has_matrix ? Range{} : operated(operation, operands);
    if (is_whole_number(expression.type) && result.base == 0) {
        result = operated("int", std::array{result});
        const bool is_unsigned = expression.type->base == BRUME_UNIFORM_UINT;
        const Range all{is_unsigned ? 0.0 : INT32_MIN, is_unsigned ? 1.0 * UINT32_MAX : INT32_MAX};
        // What wraps may be anything. An end that is open stays so.
        if (result != Range{} && (result.most < all.least || result.least > all.most ||
                                  (is_unsigned && result.least < 0))) {
            result = all;
        }
    }
    // Ends that have overflowed to one infinity would later cancel to NaN.
    const bool is_lost = result == Range{} || result.least > 1e38 || result.most < -1e38;
    return is_lost ? unknown(operation, operands) : result;
}

Range RangeEvaluator::part_of_unknown(std::string_view name, std::vector<Range> values) {
    Range part = std::exchange(values[0], Range{0, 0, values[0].base});
    part.base = unknown(name, values).base;
    return part;
}

Range RangeEvaluator::constructed(const Expression& construct, const std::vector<Range>& values) {
    Range all = construct.type->is_matrix() ? Range{0, 1} : values.empty() ? Range{} : values[0];
    for (const Range& value : values) {
        all = either(all, value);
    }
    if (construct.type->base == BRUME_UNIFORM_BOOL) {
        return operated("!=", std::array{all, Range{0, 0}});
    }
    const bool truncates =
        is_whole_number(construct.type) &&
        !std::ranges::all_of(construct.operands, is_whole_number, &Expression::type);
    return all == Range{} ? unknown(construct.token.text, values)
                          : compute(construct, truncates ? "int" : "+", std::array{all});
}

} // namespace brume::language

// The range of an expression, from those of its operands and from its type.
#pragma once

#include "language/ranges.hpp"
#include "language/syntax.hpp"

namespace brume::language {

[[nodiscard]] bool is_whole_number(const std::optional<Type>& type);

// What has no bounds becomes a named unknown, so that it can still be compared with itself.
class RangeEvaluator {
public:
    Range unknown() { return {0, 0, ++unknown_count_}; }

    // For an operator or a built-in function.
    Range compute(const Expression& expression, std::string_view operation,
                  std::span<const Range> operands);
    Range constructed(const Expression& construct, const std::vector<Range>& values);
    // A member, a swizzle or an element. `values` are the whole, and any index.
    Range part_of_unknown(std::string_view name, std::vector<Range> values);

private:
    Range unknown(std::string_view operation, std::span<const Range> operands);

    std::uint64_t unknown_count_ = 0;
};

} // namespace brume::language

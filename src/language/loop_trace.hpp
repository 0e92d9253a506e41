// Follows fog() on ranges of numbers, to learn whether a loop can use up the budget.
#pragma once

#include "language/program.hpp"
#include "language/ranges.hpp"

#include <map>

namespace brume::language {

struct LoopTrace {
    std::int64_t iterations = 0; // The most in one call of fog(), of all loops.
    std::optional<Warning> cut;  // About the first loop that can be cut short.
};

// Uniforms are given by name. Any other has its default, or for an integer all of its hint_range.
[[nodiscard]] LoopTrace trace_loops(const Program& program,
                                    const std::map<std::string, Range>& uniforms = {});

} // namespace brume::language

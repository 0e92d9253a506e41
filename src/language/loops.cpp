// No shader may hang a GPU. A loop that provably ends soon is left alone, so that drivers unroll
// it; any other draws on a budget as it runs.
#include "language/built_ins.hpp"
#include "language/constants.hpp"
#include "language/limits.hpp"
#include "language/program.hpp"

#include <algorithm>
#include <cmath>

namespace brume::language {
namespace {

using Kind = Expression::Kind;

const Symbol* named_symbol(const Expression& expression) {
    return without_groups(expression).symbol;
}

template <typename Tree>
int count_writes(const Tree& tree, const Symbol* symbol) {
    int count = 0;
    for_each_part(tree, [&](const Expression& part) {
        count += part.symbol == symbol && part.is_written ? 1 : 0;
    });
    return count;
}

// The parts of `a SEPARATOR b SEPARATOR c`.
void split(const Expression& whole, std::string_view separator,
           std::vector<const Expression*>& parts) {
    const Expression& bare = without_groups(whole);
    if (bare.kind == Kind::binary && bare.token.is(separator)) {
        split(bare.operands[0], separator, parts);
        split(bare.operands[1], separator, parts);
    } else {
        parts.push_back(&bare);
    }
}

// What the loop's first clause leaves in the counter.
std::optional<Constant> first_value(const Statement& clause, const Symbol* counter) {
    const Expression* value = nullptr;
    int expected_writes = 0;
    for (const Declarator& declarator : clause.declarators) {
        value = declarator.symbol == counter ? declarator.initialiser.get() : value;
    }
    if (clause.value && clause.value->token.is("=") &&
        named_symbol(clause.value->operands[0]) == counter) {
        value = &clause.value->operands[1];
        expected_writes = 1;
    }
    if (value == nullptr || count_writes(clause, counter) != expected_writes) {
        return std::nullopt;
    }
    return converted(evaluate(*value), counter->type);
}

// What the loop's last clause adds to the counter.
std::optional<double> stride(const Expression& clause, const Symbol* counter) {
    std::vector<const Expression*> parts;
    split(clause, ",", parts);
    for (const Expression* part : parts) {
        if (part->operands.empty() || named_symbol(part->operands[0]) != counter) {
            continue;
        }
        const Token& operation = part->token;
        const double sign = operation.text[0] == '-' ? -1 : 1;
        if (operation.is("++") || operation.is("--")) {
            return sign;
        }
        if (operation.is("+=") || operation.is("-=")) {
            const std::optional<double> amount = evaluate_scalar(part->operands[1]);
            return amount ? std::optional(sign * *amount) : std::nullopt;
        }
    }
    return std::nullopt;
}

// The variable in `counter < bound`, or the like, that the loop's last clause alone moves that way.
const Symbol* counter_in(const Expression& test, const Statement& loop) {
    const std::string& comparison = test.token.text;
    const bool counts_up = comparison == "<" || comparison == "<=";
    if (!counts_up && comparison != ">" && comparison != ">=") {
        return nullptr;
    }
    const Symbol* counter = named_symbol(test.operands[0]);
    if (counter == nullptr || !counter->type.is_scalar() ||
        counter->kind != Symbol::Kind::variable) {
        return nullptr;
    }
    const std::optional<double> step = stride(*loop.step, counter);
    const bool nears_bound = step && (counts_up ? *step > 0 : *step < 0);
    return nears_bound && count_writes(loop, counter) == count_writes(loop.children[0], counter) + 1
               ? counter
               : nullptr;
}

// The most iterations that such a test allows, if its start and its bound are constant.
std::optional<double> iterations_allowed_by(const Expression& test, const Symbol* counter,
                                            const Statement& loop) {
    const std::string& comparison = test.token.text;
    const std::optional<Constant> first = first_value(loop.children[0], counter);
    const std::optional<Constant> bound = evaluate(test.operands[1]);
    const std::optional<double> step = stride(*loop.step, counter);
    if (!first || !bound) {
        return std::nullopt;
    }
    const double start = first->numbers[0];
    const double steps = (bound->numbers[0] - start) / *step;
    const double count =
        std::max(comparison.size() == 2 ? std::floor(steps) + 1 : std::ceil(steps), 0.0);
    const double end = start + count * *step;
    // The counter must neither wrap, nor be so large that adding the step rounds away.
    const bool is_float = counter->type.base == BRUME_UNIFORM_FLOAT;
    const bool is_unsigned =
        counter->type.base == BRUME_UNIFORM_UINT || bound->type.base == BRUME_UNIFORM_UINT;
    const double largest = is_float ? std::min(std::abs(*step) * 1e5, 1e30) : 1e9;
    if (std::max(std::abs(start), std::abs(end)) > largest || std::abs(*step) < 1e-30 ||
        (is_unsigned && std::min({start, end, bound->numbers[0]}) < 0)) {
        return std::nullopt;
    }
    return count;
}

struct Counting {
    bool has_counter = false;
    std::optional<std::int64_t> most_iterations;
};

Counting counting_of(const Statement& loop) {
    Counting counting;
    if (loop.kind != Statement::Kind::for_loop || !loop.value || !loop.step) {
        return counting;
    }
    std::vector<const Expression*> tests;
    split(*loop.value, "&&", tests);
    tests.resize(std::min<std::size_t>(tests.size(), 4)); // Each walks the whole loop.
    for (const Expression* test : tests) {
        const Symbol* counter = counter_in(*test, loop);
        if (counter == nullptr) {
            continue;
        }
        counting.has_counter = true;
        if (const std::optional<double> count = iterations_allowed_by(*test, counter, loop)) {
            return {true, static_cast<std::int64_t>(*count)};
        }
    }
    return counting;
}

// Whole arrays and structs are copied and compared number by number.
std::int64_t aggregate_words(const Expression& expression) {
    const bool takes_a_part = expression.kind == Kind::index || expression.kind == Kind::member ||
                              expression.kind == Kind::length || expression.kind == Kind::group;
    std::uint64_t words = 0;
    for (const Expression& operand : expression.operands) {
        words += !takes_a_part && operand.type && !operand.type->is_numeric()
                     ? operand.type->words()
                     : 0;
    }
    return static_cast<std::int64_t>(words);
}

struct Work {
    std::int64_t iterations = 0; // Of loops that the budget does not guard.
    std::int64_t size = 0;       // With every call written out, as drivers do.
    bool has_guarded_loop = false;

    Work& operator+=(const Work& more) {
        iterations += more.iterations;
        size += more.size;
        has_guarded_loop |= more.has_guarded_loop;
        return *this;
    }
};

class LoopBounder {
public:
    void function(Statement& statement) {
        const Declarator& declarator = statement.declarators[0];
        const Work work = measure(statement);
        check_limit(work.size, limits::inlined_size, declarator.name.location,
                    "with its calls written out, this function has too many operations");
        check_limit(work.iterations, limits::total_counted_iterations, declarator.name.location,
                    "this function's loops run too many times in all");
        functions_[declarator.symbol] = work;
    }

private:
    Work measure(const Expression& expression) {
        constexpr std::int64_t texture_read_size = 100; // It is a switch over slots.
        Work work;
        for_each_part(expression, [&](const Expression& part) {
            Work most;
            for (const Symbol* callee : part.callees) {
                const Work& called = functions_[callee];
                most = {std::max(most.iterations, called.iterations),
                        std::max(most.size, called.size),
                        most.has_guarded_loop || called.has_guarded_loop};
            }
            const bool reads_texture =
                part.built_in != nullptr && part.token.text.starts_with("tex");
            work += most;
            work.size += reads_texture ? texture_read_size : 1 + aggregate_words(part);
        });
        return work;
    }

    Work measure(Statement& statement) {
        using enum Statement::Kind;
        Work once;
        Work repeated{.size = 1};
        for_each_own_expression(statement,
                                [&](const Expression& own) { repeated += measure(own); });
        for (Statement& child : statement.children) {
            const bool is_first_clause =
                statement.kind == for_loop && &child == statement.children.data();
            (is_first_clause ? once : repeated) += measure(child);
        }
        if (statement.kind == for_loop || statement.kind == while_loop ||
            statement.kind == do_loop) {
            repeated.iterations = bound(statement, repeated.iterations + 1);
        }
        once += repeated;
        once.has_guarded_loop |= statement.iteration_cost != 0;
        statement.has_guarded_loop = once.has_guarded_loop;
        statement.counted_iterations = once.iterations;
        statement.inlined_size = once.size;
        return once;
    }

    // Returns the iterations that the loop may run outside the budget.
    static std::int64_t bound(Statement& loop, std::int64_t iteration_cost) {
        const auto [has_counter, count] = counting_of(loop);
        loop.has_counter = has_counter;
        if (count && *count <= limits::counted_iterations / iteration_cost) {
            return std::max<std::int64_t>(*count, 1) * iteration_cost;
        }
        loop.iteration_cost = std::min(
            iteration_cost * (has_counter ? 1 : limits::open_loop_weight), limits::loop_budget);
        return iteration_cost - 1; // A condition, or a do's body, runs once whatever is left.
    }

    std::unordered_map<const Symbol*, Work> functions_;
};

} // namespace

void bound_loops(Program& program) {
    LoopBounder bounder;
    for (Statement& item : program.items) {
        if (item.kind == Statement::Kind::function) {
            bounder.function(item);
        }
    }
}

} // namespace brume::language

#include "language/loop_trace.hpp"

#include "language/built_ins.hpp"
#include "language/limits.hpp"
#include "language/range_evaluator.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace brume::language {
namespace {

// What may be true at one place in a function.
struct Facts {
    std::map<const Symbol*, Range> values;
    std::int64_t budget_spent = 0;
    std::int64_t iterations = 0;
};

using Flow = std::optional<Facts>; // Nothing where no path leads.

void merge(Flow& into, const Flow& more) {
    if (!into || !more) {
        into = into ? into : more;
        return;
    }
    std::erase_if(into->values,
                  [&](const auto& entry) { return !more->values.contains(entry.first); });
    for (auto& [symbol, range] : into->values) {
        range = either(range, more->values.at(symbol));
    }
    into->budget_spent = std::max(into->budget_spent, more->budget_spent);
    into->iterations = std::max(into->iterations, more->iterations);
}

struct LoopIsCut {
    const Statement* loop;
};

class LoopTracer {
public:
    LoopTracer(const Program& program, const std::map<std::string, Range>& uniforms)
        : program_(program) {
        for (const UniformDeclaration& uniform : program.uniforms) {
            const pack::Uniform& description = uniform.description;
            Range range = Range::of(description.default_values);
            if (const auto given = uniforms.find(description.name); given != uniforms.end()) {
                range =
                    uniform.symbol->type.is_array() ? either(range, given->second) : given->second;
            } else if (description.range && is_whole_number(uniform.symbol->type)) {
                range = either(
                    range, Range::of(std::array{description.range->min, description.range->max}));
            }
            globals_[uniform.symbol] = range;
        }
    }

    LoopTrace run() {
        try {
            for (const Statement& item : program_.items) {
                if (item.kind == Statement::Kind::function) {
                    functions_[item.declarators[0].symbol] = &item;
                } else if (item.kind == Statement::Kind::declaration) {
                    follow(item);
                    globals_.merge(flow_->values);
                }
            }
            call(*program_.fog, {});
            return {flow_->iterations};
        } catch (const LoopIsCut& cut) {
            if (cut.loop == nullptr) {
                return {program_.fog->counted_iterations};
            }
            const std::int64_t allowed = cut.loop->has_counter
                                             ? limits::loop_budget
                                             : limits::loop_budget / limits::open_loop_weight;
            return {
                allowed,
                Warning{
                    cut.loop->token.location,
                    "this loop can run too long, and is then cut short: it has " +
                        std::to_string(allowed) +
                        " iterations, less those of other loops that are not counted; " +
                        (cut.loop->has_counter
                             ? "lower its bound"
                             : "give it a counter, as in for (int i = 0; i < 64 && ...; i++)")}};
        }
    }

private:
    // Following a shader must stay quick, whatever it holds.
    void count_work(std::size_t amount) {
        constexpr std::size_t most_work = 4'000'000;
        if ((work_ += amount) > most_work) {
            throw LoopIsCut{guarded_loop_};
        }
    }

    Flow copy_of_flow() {
        count_work(flow_ ? flow_->values.size() : 0);
        return flow_;
    }

    // ---- Expressions. They never end the flow. ----

    Range read(const Symbol* symbol) {
        if (symbol->value) {
            return Range::of(symbol->value->numbers);
        }
        auto& values = flow_->values.contains(symbol) || symbol->kind == Symbol::Kind::output
                           ? flow_->values
                           : globals_;
        Range& range = values[symbol];
        return range = range == Range{} ? evaluator_.unknown() : range;
    }

    void write(const Expression& place, Range range) {
        const Expression* root = &without_groups(place);
        const bool is_part = root->symbol == nullptr;
        while (!root->operands.empty()) {
            root = root->operands.data();
        }
        if (root->symbol != nullptr) {
            range = is_part ? either(read(root->symbol), range) : range;
            flow_->values[root->symbol] = range;
        }
    }

    Range follow(const Expression& expression) {
        count_work(1);
        ++depth_;
        const Range value = value_of(expression);
        --depth_;
        return value;
    }

    Range value_of(const Expression& expression) {
        using enum Expression::Kind;
        const Token& token = expression.token;
        const auto& operands = expression.operands;
        if (expression.kind == conditional || token.is("&&") || token.is("||")) {
            return follow_choice(expression);
        }
        std::vector<Range> values;
        values.reserve(operands.size());
        for (const Expression& operand : operands) {
            values.push_back(follow(operand));
        }
        switch (expression.kind) {
        case literal:
            return {expression.number, expression.number};
        case name:
            return read(expression.symbol);
        case group:
            return values[0];
        case index:
        case member:
            return values[0].base == 0 ? values[0] : evaluator_.part_of_unknown(token.text, values);
        case length:
            return length_of(operands[0].type);
        case construct:
            return evaluator_.constructed(expression, values);
        case call:
            return follow_call(expression, values);
        default:
            return follow_operator(expression, values);
        }
    }

    static Range length_of(const std::optional<Type>& type) {
        const double count = !type ? 4 : type->is_array() ? type->array_size : type->rows;
        return {count, count};
    }

    Range follow_operator(const Expression& expression, std::vector<Range>& values) {
        std::string_view operation = expression.token.text;
        const bool steps = operation == "++" || operation == "--";
        if (!steps && expression.kind != Expression::Kind::assignment) {
            return operation == "," ? values[1] : evaluator_.compute(expression, operation, values);
        }
        if (steps) {
            values.push_back({1, 1});
        }
        operation.remove_suffix(1);
        const Range result =
            operation.empty() ? values[1] : evaluator_.compute(expression, operation, values);
        write(expression.operands[0], result);
        return expression.kind == Expression::Kind::postfix ? values[0] : result;
    }

    // c ? a : b, and && and || as its special cases.
    Range follow_choice(const Expression& choice) {
        Flow other = split(choice.operands[0]);
        std::optional<Range> result;
        for (const bool holds : {true, false}) {
            if (flow_) {
                const bool is_settled = choice.token.is(holds ? "||" : "&&");
                const Range value =
                    is_settled ? Range{1.0 * holds, 1.0 * holds}
                               : follow(holds ? choice.operands[1] : choice.operands.back());
                result = either(result.value_or(value), value);
            }
            std::swap(flow_, other);
        }
        merge(flow_, other);
        return *result;
    }

    // Leaves the flow where the condition holds, and returns that where it does not.
    Flow split(const Expression& condition) {
        const Expression& test = without_groups(condition);
        const std::optional<bool> truth = follow(test).truth();
        if (truth) {
            return *truth ? Flow() : std::exchange(flow_, std::nullopt);
        }
        Flow otherwise = copy_of_flow();
        const std::string& comparison = test.token.text;
        const bool compares =
            comparison == "<" || comparison == "<=" || comparison == ">" || comparison == ">=";
        const Symbol* variable = compares ? test.operands[0].symbol : nullptr;
        const Expression* bound = compares ? &test.operands[1] : nullptr;
        if (variable != nullptr && bound->operands.empty()) {
            const Range value = read(variable);
            const Range limit = follow(*bound);
            flow_->values[variable] = narrowed(value, comparison, true, limit);
            otherwise->values[variable] = narrowed(value, comparison, false, limit);
        }
        return otherwise;
    }

    Range follow_call(const Expression& expression, const std::vector<Range>& arguments) {
        constexpr std::int64_t small_size = 100;
        const Statement* function = nullptr;
        for (const Symbol* callee : expression.callees) {
            const Statement* candidate = functions_.at(callee);
            function = function == nullptr || candidate->has_guarded_loop ? candidate : function;
        }
        std::vector<Range> outputs(arguments.size());
        Range result;
        if (function == nullptr) {
            result = evaluator_.compute(expression, expression.token.text, arguments);
        } else if (depth_ < 2 * limits::nesting &&
                   (function->has_guarded_loop || function->inlined_size <= small_size)) {
            result = call(*function, arguments, &outputs);
        } else { // A long function, such as noise, tells nothing of a counter.
            flow_->iterations += function->counted_iterations;
        }
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            if (function != nullptr ? !function->children[i].direction.empty()
                                    : i >= expression.built_in->first_output) {
                write(expression.operands[i], outputs[i]);
            }
        }
        return result;
    }

    Range call(const Statement& function, const std::vector<Range>& arguments,
               std::vector<Range>* outputs = nullptr) {
        auto callers_values = std::exchange(flow_->values, {});
        Flow callers_returns = std::exchange(returned_, std::nullopt);
        const std::optional<Range> callers_result = std::exchange(result_, std::nullopt);
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            const Statement& parameter = function.children[i];
            flow_->values[parameter.declarators[0].symbol] =
                parameter.direction == "out" ? Range{0, 0} : arguments[i];
        }
        follow(function.children.back());
        merge(flow_, std::exchange(returned_, std::move(callers_returns)));
        flow_ = flow_.value_or(Facts{});
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            (*outputs)[i] = read(function.children[i].declarators[0].symbol);
        }
        flow_->values = std::move(callers_values);
        return std::exchange(result_, callers_result).value_or(Range{});
    }

    // ---- Statements ----

    void follow(const Statement& statement) {
        using enum Statement::Kind;
        if (!flow_) {
            return;
        }
        count_work(1);
        ++depth_;
        switch (statement.kind) {
        case block:
            for (const Statement& child : statement.children) {
                follow(child);
            }
            break;
        case declaration:
            for (const Declarator& declarator : statement.declarators) {
                const Range value =
                    declarator.initialiser ? follow(*declarator.initialiser) : Range{0, 0};
                flow_->values[declarator.symbol] = value;
            }
            break;
        case branch:
            follow_branch(statement);
            break;
        case for_loop:
        case while_loop:
        case do_loop:
            follow_loop(statement);
            break;
        case selection:
            follow_switch(statement);
            break;
        case jump:
            follow_jump(statement);
            break;
        default:
            if (statement.value) {
                follow(*statement.value);
            }
        }
        --depth_;
    }

    void follow_branch(const Statement& branch) {
        Flow other = split(*branch.value);
        follow(branch.children[0]);
        std::swap(flow_, other);
        if (branch.children.size() > 1) {
            follow(branch.children[1]);
        }
        merge(flow_, other);
    }

    // Any case may be the one.
    void follow_switch(const Statement& selection) {
        follow(*selection.value);
        const Flow entry = std::exchange(flow_, std::nullopt);
        Flow outer_breaks = std::exchange(broken_, std::nullopt);
        bool has_default = false;
        for (const Statement& statement : selection.children[0].children) {
            if (statement.kind == Statement::Kind::label) {
                has_default |= !statement.value;
                count_work(entry->values.size());
                merge(flow_, entry);
            }
            follow(statement);
        }
        merge(flow_, std::exchange(broken_, std::move(outer_breaks)));
        merge(flow_, has_default ? Flow() : entry);
    }

    void follow_jump(const Statement& jump) {
        if (jump.value) {
            const Range value = follow(*jump.value);
            result_ = either(result_.value_or(value), value);
        }
        merge(jump.token.is("return")  ? returned_
              : jump.token.is("break") ? broken_
                                       : continued_,
              std::exchange(flow_, std::nullopt));
    }

    // A counted loop that spends no budget is followed once, with all that it writes unknown.
    void skim_loop(const Statement& loop) {
        for_each_part(loop, [&](const Expression& part) {
            count_work(1);
            if (part.is_written && part.symbol != nullptr) {
                flow_->values[part.symbol] = {};
            }
        });
        flow_->iterations += loop.counted_iterations;
        const Flow after = copy_of_flow();
        follow(loop.children.back());
        flow_ = after;
        broken_.reset();
    }

    void follow_loop(const Statement& loop) {
        if (loop.kind == Statement::Kind::for_loop) {
            follow(loop.children[0]);
        }
        Flow outer_breaks = std::exchange(broken_, std::nullopt);
        Flow outer_continues = std::exchange(continued_, std::nullopt);
        const Statement* outer_loop = guarded_loop_;
        guarded_loop_ = loop.iteration_cost != 0 ? &loop : outer_loop;
        if (loop.has_guarded_loop) {
            repeat(loop);
        } else {
            skim_loop(loop);
        }
        guarded_loop_ = outer_loop;
        continued_ = std::move(outer_continues);
        merge(flow_, std::exchange(broken_, std::move(outer_breaks)));
    }

    void repeat(const Statement& loop) {
        for (bool is_tested = loop.kind != Statement::Kind::do_loop; flow_; is_tested = true) {
            if (is_tested && loop.value) {
                merge(broken_, split(*loop.value));
            }
            if (!flow_) {
                break;
            }
            if (is_tested && loop.iteration_cost != 0 &&
                flow_->budget_spent >= limits::loop_budget) {
                throw LoopIsCut{&loop};
            }
            flow_->budget_spent += is_tested ? loop.iteration_cost : 0;
            ++flow_->iterations;
            follow(loop.children.back());
            merge(flow_, std::exchange(continued_, std::nullopt));
            if (flow_ && loop.step) {
                follow(*loop.step);
            }
        }
    }

    const Program& program_;
    std::map<const Symbol*, const Statement*> functions_;
    std::map<const Symbol*, Range> globals_; // Uniforms, constants and built-in inputs.
    Flow flow_ = Facts{};
    // The paths that have jumped, until they are taken up again.
    Flow broken_;
    Flow continued_;
    Flow returned_;
    std::optional<Range> result_;
    const Statement* guarded_loop_ = nullptr; // The innermost that is being followed.
    RangeEvaluator evaluator_;
    std::size_t work_ = 0;
    int depth_ = 0; // Of statements and expressions, through calls.
};

} // namespace

LoopTrace trace_loops(const Program& program, const std::map<std::string, Range>& uniforms) {
    if (program.fog == nullptr || !program.fog->has_guarded_loop) {
        return {program.fog == nullptr ? 0 : program.fog->counted_iterations};
    }
    return LoopTracer(program, uniforms).run();
}

} // namespace brume::language

// Godot's rules for names, declarations and statements, where they are stricter than brume's.
#include "language/built_ins.hpp"
#include "language/godot_expressions.hpp"
#include "language/program.hpp"

#include <algorithm>
#include <utility>

namespace brume::language {
namespace {

using StatementKind = Statement::Kind;

bool is_godot_built_in_function(const std::string& name) {
    static const std::set<std::string> derivatives = {"dFdx",   "dFdxCoarse",   "dFdxFine",
                                                      "dFdy",   "dFdyCoarse",   "dFdyFine",
                                                      "fwidth", "fwidthCoarse", "fwidthFine"};
    return find_built_in_function(name) != nullptr || derivatives.contains(name);
}

bool leaves_case(const Statement& statement) {
    return statement.kind == StatementKind::jump && !statement.token.is("continue");
}

// Inside a case, Godot's parser leaves a block at `break` or `return` without reading its '}', and
// so ends the case one brace early.
struct BracedJumps {
    std::vector<const Statement*> jumps;
    bool has_more_to_read = false; // Something follows what Godot takes for the end.

    void find(const Statement& statement) {
        using enum Statement::Kind;
        for (const Statement& child : statement.children) {
            const std::size_t count = jumps.size();
            if (statement.kind == block && leaves_case(child)) {
                jumps.push_back(&child);
            } else if (statement.kind != selection) {
                find(child);
            }
            const bool goes_on = statement.kind == do_loop ||
                                 (statement.kind == branch && &child != &statement.children.back());
            has_more_to_read |= goes_on && jumps.size() > count;
        }
    }
};

class GodotStatements {
public:
    explicit GodotStatements(Program& program)
        : program_(program), refusals_(program.godot_refusals), expressions_(refusals_) {
        for (const Symbol& symbol : program.symbols) {
            if (symbol.kind == Symbol::Kind::input || symbol.kind == Symbol::Kind::output) {
                built_ins_.insert(symbol.name);
            }
        }
    }

    void check(const Statement& statement) {
        const std::size_t local_count = expressions_.locals.size();
        check_struct_comparisons(statement);
        switch (statement.kind) {
        case StatementKind::declaration:
            check_variables(statement);
            return; // Its names stay in scope.
        case StatementKind::uniform:
            check_uniform(statement);
            break;
        case StatementKind::structure:
            check_structure(statement);
            break;
        case StatementKind::function:
            check_function(statement);
            break;
        case StatementKind::for_loop:
            check_for(statement);
            break;
        case StatementKind::selection:
            check_switch(statement);
            break;
        case StatementKind::jump:
            check_jump(statement);
            break;
        default:
            if (statement.value) {
                refuse_reuse(statement.token, structures_.contains(statement.token.text),
                             "a struct");
                expressions_.check(*statement.value);
            }
            for (const Statement& child : statement.children) {
                check_child(statement, child);
            }
        }
        expressions_.locals.resize(local_count);
    }

private:
    void check_child(const Statement& parent, const Statement& child) {
        const bool was_in_switch = is_in_switch_;
        is_in_switch_ &=
            parent.kind == StatementKind::block || parent.kind == StatementKind::branch;
        check(child);
        is_in_switch_ = was_in_switch;
    }

    // They crash Godot, but for `bool same = a == b;`.
    void check_struct_comparisons(const Statement& statement) {
        for_each_own_expression(statement, [&](const Expression& own) {
            for_each_part(own, [&](const Expression& part) {
                const auto& sides = part.operands;
                const bool compares = part.token.is("==") || part.token.is("!=");
                if (compares && sides[0].type && sides[0].type->structure != nullptr &&
                    !(statement.kind == StatementKind::declaration && sides[0].symbol != nullptr &&
                      sides[1].symbol != nullptr)) {
                    refusals_.add(part.token.location, "to compare structs",
                                  "compare their members");
                }
            });
        });
    }

    void refuse_reuse(const Token& name, bool is_taken, const char* owner) {
        if (is_taken) {
            refusals_.add(name.location,
                          "the name " + in_quotes(name.text) + ", which " + owner + " has",
                          "rename one of them");
        }
    }

    void check_name(const Token& name) {
        refuse_reuse(name, globals_.contains(name.text), "a uniform or a global constant");
    }

    void check_sizes(const Statement& statement) {
        const auto check_size = [&](const ArraySuffix& suffix) {
            if (suffix.size) {
                expressions_.check_known(*suffix.size, "an array size");
            }
        };
        check_size(statement.array);
        for (const Declarator& declarator : statement.declarators) {
            check_size(declarator.array);
        }
    }

    void check_variables(const Statement& statement) {
        check_sizes(statement);
        for (const Declarator& declarator : statement.declarators) {
            const Token& name = declarator.name;
            check_name(name);
            refuse_reuse(name, is_visible_built_in(name.text), "a built-in value");
            if (declarator.initialiser) {
                check_array_value(statement, declarator);
                expressions_.check_as(*declarator.initialiser, declarator.symbol->type);
            }
            if (statement.is_const) {
                expressions_.check_constant(*declarator.initialiser);
                expressions_.declare_constant(declarator, function_ == nullptr);
            }
            if (function_ != nullptr) {
                expressions_.locals.push_back(name.text);
                continue;
            }
            refuse_reuse(name, structures_.contains(name.text), "a struct");
            refuse_reuse(
                name, &declarator != statement.declarators.data() && functions_.contains(name.text),
                "a function");
            globals_.insert(name.text);
            constants_.insert(name.text);
        }
    }

    [[nodiscard]] bool is_visible_built_in(const std::string& name) const {
        return function_ == program_.fog
                   ? built_ins_.contains(name)
                   : name == "TIME" || name == "PI" || name == "TAU" || name == "E";
    }

    void check_array_value(const Statement& statement, const Declarator& declarator) {
        const Expression& value = *declarator.initialiser;
        const Type& type = declarator.symbol->type;
        if (!type.is_array() || value.token.is("{")) {
            return;
        }
        const bool is_local = function_ != nullptr;
        const bool has_size = statement.array.size || declarator.array.size;
        const bool is_refused =
            value.kind == Expression::Kind::construct
                ? !has_size || statement.has_precision || (is_local && type.structure != nullptr)
                : !is_local || value.kind == Expression::Kind::group;
        if (is_refused) {
            refusals_.add(value.token.location,
                          "this way to fill the array " + in_quotes(declarator.name.text),
                          "list its elements in braces");
        }
    }

    void check_uniform(const Statement& statement) {
        check_sizes(statement);
        for (const Declarator& declarator : statement.declarators) {
            const Token& name = declarator.name;
            const Type& type = declarator.symbol->type;
            if (&declarator != statement.declarators.data()) {
                refusals_.add(name.location, "several uniforms in one declaration",
                              "give " + in_quotes(name.text) + " its own");
            }
            if (statement.is_global && type.is_array()) {
                refusals_.add(name.location, "a global uniform that is an array",
                              "remove 'global'");
            }
            refuse_reuse(name, functions_.contains(name.text), "a function");
            check_hints(declarator);
            if (declarator.initialiser) {
                check_default(*declarator.initialiser, type);
            }
            globals_.insert(name.text);
        }
    }

    void check_default(const Expression& value, const Type& type) {
        const std::optional<Type> given = expressions_.check(value);
        if (!is_godot_literal(value)) {
            refusals_.add(value.token.location, "a default that is worked out",
                          "write its numbers");
        } else if (given && !GodotArgument{&value, *given}.fits(type)) {
            expressions_.check_as(value, type);
        }
    }

    void check_hints(const Declarator& declarator) {
        const Type& type = declarator.symbol->type;
        std::map<std::string, std::string> by_purpose;
        for (const Hint& hint : declarator.hints) {
            const Token& name = hint.name;
            const std::string purpose = name.text.substr(0, name.text.find('_'));
            const auto refuse = [&](bool is_wrong, const char* where,
                                    const char* cure = "remove it") {
                if (is_wrong) {
                    refusals_.add(name.location, in_quotes(name.text) + " " + where, cure);
                }
            };
            refuse(!by_purpose.emplace(purpose, name.text).second,
                   "after another hint of its kind");
            refuse(type.is_array() && (purpose == "hint" || purpose == "instance"), "on an array");
            refuse(purpose == "hint" && type.base == BRUME_UNIFORM_UINT, "on a uint",
                   "make the uniform an int");
            refuse(purpose == "color" && type.is_sampler(), "on a sampler",
                   "remove it and 'source_color'");
            constexpr double instance_indices = 16;
            refuse(purpose == "instance" && (hint.numbers.size() != 1 ||
                                             hint.numbers[0].kind != Expression::Kind::literal ||
                                             hint.numbers[0].number >= instance_indices),
                   "with no number from 0 to 15");
            for (const Expression& number : hint.numbers) {
                expressions_.check_known(number, "a range");
            }
        }
        expressions_.declare_sampler(declarator.symbol,
                                     by_purpose["filter"] + by_purpose["repeat"]);
    }

    void check_structure(const Statement& statement) {
        const Token& name = statement.declarators[0].name;
        if (function_ != nullptr) {
            refusals_.add(name.location, "a struct inside a function",
                          "move it above the function");
        }
        refuse_reuse(name, constants_.contains(name.text), "a constant");
        for (const Statement& members : statement.children) {
            check_sizes(members);
        }
        structures_.insert(name.text);
    }

    void check_function(const Statement& statement) {
        const Token& name = statement.declarators[0].name;
        check_sizes(statement);
        check_name(name);
        refuse_reuse(name, structures_.contains(name.text), "a struct");
        refuse_reuse(name, built_ins_.contains(name.text), "a built-in value");
        if (is_godot_built_in_function(name.text)) {
            refusals_.add(name.location,
                          "a function named like the built-in " + in_quotes(name.text),
                          "rename it");
        }
        for (const Statement& parameter :
             std::span(statement.children).first(statement.children.size() - 1)) {
            const Token& parameter_name = parameter.declarators[0].name;
            check_sizes(parameter);
            check_name(parameter_name);
            refuse_reuse(parameter_name, built_ins_.contains(parameter_name.text),
                         "a built-in value");
        }
        function_ = &statement;
        expressions_.declare_function(statement);
        check(statement.children.back());
        function_ = nullptr;
        functions_.insert(name.text);
    }

    // Only here may commas stand between expressions.
    void check_clause(const Expression& clause, bool is_condition) {
        if (clause.kind == Expression::Kind::binary && clause.token.is(",")) {
            check_clause(clause.operands[0], is_condition);
            check_clause(clause.operands[1], is_condition);
        } else if (const auto type = expressions_.check(clause);
                   is_condition && type && *type != Type{BRUME_UNIFORM_BOOL}) {
            refusals_.add(clause.token.location, "a part of a loop's condition that is no bool",
                          "move it into the loop");
        }
    }

    void check_for(const Statement& loop) {
        const Statement& first = loop.children[0];
        if (first.kind == StatementKind::expression && first.value) {
            refusals_.add(first.token.location, "a 'for' that does not begin with a declaration",
                          "move the first clause above the loop");
        }
        check(first);
        for_each_own_expression(loop, [&](const Expression& clause) {
            check_clause(clause, &clause == loop.value.get());
        });
        check_child(loop, loop.children[1]);
    }

    void check_switch(const Statement& selection) {
        const std::optional<Type> type = expressions_.check(*selection.value);
        const std::vector<Statement>& body = selection.children[0].children;
        if (body.empty()) {
            refusals_.add(selection.token.location, "an empty 'switch'", "remove it");
        }
        const bool was_in_switch = std::exchange(is_in_switch_, true);
        const std::size_t local_count = expressions_.locals.size();
        bool is_default = false;
        for (std::size_t i = 0; i < body.size(); ++i) {
            const Statement& statement = body[i];
            const bool is_last = i + 1 == body.size();
            const bool ends_case = is_last || body[i + 1].kind == StatementKind::label;
            if (statement.kind == StatementKind::label) {
                expressions_.locals.resize(local_count);
                is_default = !statement.value;
                check_label(statement, type);
            } else {
                check(statement);
            }
            BracedJumps braced;
            braced.find(statement);
            if (!braced.jumps.empty() &&
                (braced.jumps.size() > 1 || braced.has_more_to_read || !ends_case)) {
                const Statement* jump = braced.jumps.front();
                refusals_.add(jump->token.location,
                              in_quotes(jump->token.text) + " in braces in the middle of a case",
                              "remove the braces, or write if and else");
            } else if (leaves_case(statement) && !ends_case) {
                refusals_.add(body[i + 1].token.location, "a statement after the end of a case",
                              "remove it");
            } else if (ends_case && (is_last || is_default) && !leaves_case(statement) &&
                       braced.jumps.empty()) {
                refusals_.add(statement.token.location,
                              is_last ? "a last case with no 'break'"
                                      : "a 'default' that falls through",
                              "end it with 'break'");
            }
        }
        is_in_switch_ = was_in_switch;
    }

    void check_label(const Statement& label, const std::optional<Type>& type) {
        if (!label.value) {
            return;
        }
        const Expression& value = label.value->token.is("-") && label.value->operands.size() == 1
                                      ? label.value->operands[0]
                                      : *label.value;
        if (value.kind != Expression::Kind::literal && value.kind != Expression::Kind::name) {
            refusals_.add(label.token.location, "a case that is worked out",
                          "write a number, or the name of a constant");
        } else if (type) {
            expressions_.check_known(value, "a case");
            expressions_.check_as(value, *type);
        }
    }

    void check_jump(const Statement& jump) {
        if (jump.token.is("continue") && is_in_switch_) {
            refusals_.add(jump.token.location, "'continue' inside a 'switch'", "write if and else");
        } else if (jump.token.is("return") && function_ == program_.fog) {
            refusals_.add(jump.token.location, "'return' in fog()",
                          "put the rest of fog() in an 'else'");
        } else if (jump.value) {
            expressions_.check_as(*jump.value, function_->declarators[0].symbol->type);
        }
    }

    const Program& program_;
    GodotRefusals& refusals_;
    GodotExpressions expressions_;
    const Statement* function_ = nullptr;
    bool is_in_switch_ = false; // And in no loop within it.
    // The names declared so far.
    std::set<std::string> built_ins_;
    std::set<std::string> globals_;
    std::set<std::string> constants_;
    std::set<std::string> structures_;
    std::set<std::string> functions_;
};

} // namespace

void find_godot_refusals(Program& program) {
    GodotStatements statements(program);
    for (const Statement& item : program.items) {
        statements.check(item);
    }
}

} // namespace brume::language

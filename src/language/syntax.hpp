// A shader's syntax tree. The parser builds it, and later passes fill in the members that say so.
#pragma once

#include "language/lexer.hpp"
#include "language/types.hpp"

#include <memory>

namespace brume::language {

struct Expression;
struct BuiltInFunction;

struct ArraySuffix {
    bool is_present = false;
    std::unique_ptr<Expression> size; // Null for [].
};

struct Expression {
    enum class Kind : std::uint8_t {
        literal,
        name,
        group, // (a)
        prefix,
        postfix,
        binary, // The comma too.
        assignment,
        conditional,
        index,
        member, // The token is the member's name, or a swizzle.
        length, // a.length()
        call,
        construct, // vec3(a), float[2](a, b); the resolver turns lists and struct calls into these.
        list,      // {a, b}
    };

    Kind kind = Kind::literal;
    Token token; // The operator, the name or the literal.
    std::vector<Expression> operands;
    ArraySuffix array; // Of a construct.
    double number = 0; // Of a literal.
    int depth = 1;

    // From the resolver. glslang checks types; they are only inferred as far as translation needs.
    std::optional<Type> type; // The parser sets a literal's.
    Constness constness = Constness::folded;
    const Symbol* symbol = nullptr;            // Of a name.
    bool is_written = false;                   // Of a name.
    std::vector<const Symbol*> callees;        // The shader's own functions that a call may mean.
    const BuiltInFunction* built_in = nullptr; // Otherwise.
    std::optional<Type> converted_to;          // Of an integer literal that is an argument.
};

struct Hint {
    Token name;
    std::vector<Expression> numbers;
    std::vector<Token> strings;
};

struct Declarator {
    Token name;
    ArraySuffix array;
    std::vector<Hint> hints;
    std::unique_ptr<Expression> initialiser;
    const Symbol* symbol = nullptr; // From the resolver.
};

struct Statement {
    enum class Kind : std::uint8_t {
        block,
        expression,  // Or an empty statement.
        declaration, // Variables, constants, members or one parameter.
        uniform,
        structure,  // One declarator, its name. The children declare its members.
        function,   // One declarator, its name. The children are its parameters, then its body.
        branch,     // The children: then, and perhaps else.
        for_loop,   // The children: the first clause, and the body.
        while_loop, // The child is the body.
        do_loop,    // Likewise.
        selection,  // switch. The child is a block.
        label,      // case or default.
        jump,       // break, continue or return.
    };

    Kind kind = Kind::expression;
    Token token;                       // The keyword, or the name of the declared type.
    std::unique_ptr<Expression> value; // Or the condition.
    std::unique_ptr<Expression> step;
    std::vector<Statement> children;

    ArraySuffix array; // Of the declared type.
    std::vector<Declarator> declarators;
    bool is_const = false;
    bool has_precision = false;
    bool is_global = false; // Of a uniform.
    std::string group;      // Of a uniform.
    std::string direction;  // Of a parameter: "out", "inout" or empty.

    // From bound_loops. These cover what the statement calls as well.
    std::int64_t iteration_cost = 0; // What a loop's iteration takes from the budget: 0 if counted.
    bool has_counter = false;        // It is a loop that steps a counter towards a bound.
    bool has_guarded_loop = false;   // It is or holds a loop that draws on the budget.
    std::int64_t counted_iterations = 0;
    std::int64_t inlined_size = 0;
};

// Calls `visit` on an expression and all that is inside it.
template <typename Visit>
void for_each_part(const Expression& expression, const Visit& visit) {
    visit(expression);
    for (const Expression& operand : expression.operands) {
        for_each_part(operand, visit);
    }
}

// Calls `visit` on the whole expressions that a statement holds itself, not through its children.
template <typename Visit>
void for_each_own_expression(const Statement& statement, const Visit& visit) {
    for (const Expression* expression : {statement.value.get(), statement.step.get()}) {
        if (expression != nullptr) {
            visit(*expression);
        }
    }
    for (const Declarator& declarator : statement.declarators) {
        if (declarator.initialiser) {
            visit(*declarator.initialiser);
        }
    }
}

template <typename Visit>
void for_each_part(const Statement& statement, const Visit& visit) {
    for_each_own_expression(statement, [&](const Expression& own) { for_each_part(own, visit); });
    for (const Statement& child : statement.children) {
        for_each_part(child, visit);
    }
}

[[nodiscard]] inline const Expression& without_groups(const Expression& expression) {
    return expression.kind == Expression::Kind::group ? without_groups(expression.operands[0])
                                                      : expression;
}

} // namespace brume::language

#include "language/parser.hpp"

#include "language/expression_parser.hpp"

#include <utility>

namespace brume::language {
namespace {

std::unique_ptr<Expression> boxed(Expression expression) {
    return std::make_unique<Expression>(std::move(expression));
}

bool is_precision(const Token& token) {
    return token.is("lowp") || token.is("mediump") || token.is("highp");
}

class Parser : ExpressionParser {
public:
    Parser(std::vector<Token> tokens, GodotRefusals& refusals)
        : ExpressionParser(std::move(tokens), {0, 1}, refusals) {}

    std::vector<Statement> shader() {
        shader_type();
        std::vector<Statement> items;
        while (!at_end()) {
            refuse_surface_features();
            if (accept("group_uniforms")) {
                group_uniforms();
            } else if (peek().is("uniform") ||
                       ((peek().is("global") || peek().is("instance")) && peek(1).is("uniform"))) {
                items.push_back(uniform());
            } else if (peek().is("struct")) {
                items.push_back(structure());
            } else if (peek().is(";")) {
                refusals_.add(next().location, "this extra ';'", "remove it");
            } else {
                items.push_back(constant_or_function());
            }
        }
        return items;
    }

private:
    void shader_type() {
        if (!accept("shader_type")) {
            throw SourceError(peek().location, "a fog shader must begin with 'shader_type fog;'");
        }
        if (peek().is_word() && !peek().is("fog")) {
            throw SourceError(peek().location,
                              "the shader_type is " + in_quotes(peek().text) + ", not 'fog'");
        }
        expect("fog");
        expect(";");
    }

    void refuse_surface_features() const {
        const Token& token = peek();
        if (token.is("render_mode")) {
            throw SourceError(peek(1).location, "unknown render_mode " + in_quotes(peek(1).text) +
                                                    ": fog shaders have none");
        }
        if (token.is("varying")) {
            throw SourceError(token.location, "fog shaders have no 'varying'");
        }
        if (token.is("discard")) {
            throw SourceError(token.location, "fog shaders have no 'discard'; set DENSITY to 0");
        }
    }

    void group_uniforms() {
        if (group_.empty() && peek().is(";")) {
            refusals_.add(peek().location, "the end of a group where none is open", "remove it");
        }
        group_.clear();
        if (peek().is_word()) {
            check_godot_name(peek());
            group_ = next().text;
            if (peek().is(".") && peek(1).is_word()) {
                group_ += next().text;
                check_godot_name(peek());
                group_ += next().text;
            }
        }
        expect(";");
    }

    // Precision is read and dropped: everything is computed in 32 bits.
    Statement qualified_type(Statement::Kind kind, bool is_parameter = false) {
        Statement statement{.kind = kind};
        for (int last_place = 0;; next()) {
            const Token& word = peek();
            const bool is_direction =
                is_parameter && (word.is("in") || word.is("out") || word.is("inout"));
            const int place = word.is("const") ? 1 : is_direction ? 2 : is_precision(word) ? 3 : 0;
            if (place == 0) {
                break;
            }
            statement.is_const |= word.is("const");
            statement.has_precision |= is_precision(word);
            statement.direction = is_direction && !word.is("in") ? word.text : statement.direction;
            if (std::exchange(last_place, place) >= place) {
                refusals_.add(word.location, in_quotes(word.text) + " here",
                              "the order is const, then in or out, then the precision, each once");
            }
        }
        if (!is_name(peek()) && !built_in_type(peek().text)) {
            fail_expecting("a type");
        }
        statement.token = next();
        statement.array = array_suffix();
        const std::optional<Type> type = built_in_type(statement.token.text);
        if (statement.has_precision && (!type || type->base == BRUME_UNIFORM_BOOL)) {
            refusals_.add(statement.token.location,
                          "a precision for " + in_quotes(statement.token.text), "remove it");
        }
        return statement;
    }

    void check_godot_const(const Statement& statement, const char* what) {
        if (statement.is_const) {
            refusals_.add(statement.token.location, std::string("'const' on ") + what, "remove it");
        }
    }

    Statement with_declarators(Statement statement) {
        do {
            Declarator declarator{.name = expect_name(), .array = array_suffix()};
            if (statement.kind == Statement::Kind::uniform && accept(":")) {
                do {
                    declarator.hints.push_back(hint());
                } while (accept(","));
            }
            if (accept("=")) {
                declarator.initialiser = boxed(assignment());
            }
            statement.declarators.push_back(std::move(declarator));
        } while (accept(","));
        expect(";");
        return statement;
    }

    Hint hint() {
        if (!peek().is_word()) {
            fail_expecting("a hint");
        }
        Hint hint{.name = next()};
        if (accept("(")) {
            do {
                if (peek().kind == Token::Kind::string) {
                    hint.strings.push_back(next());
                } else {
                    hint.numbers.push_back(assignment());
                }
            } while (accept(","));
            expect(")");
        }
        return hint;
    }

    Statement uniform() {
        const bool is_global = accept("global");
        if (peek().is("instance")) { // Every volume has its own values anyway.
            refusals_.add(next().location, "'instance uniform' in a fog shader",
                          "remove 'instance', and give each volume its own material");
        }
        expect("uniform");
        Statement statement = qualified_type(Statement::Kind::uniform);
        check_godot_const(statement, "a uniform");
        statement.is_global = is_global;
        statement.group = group_;
        return with_declarators(std::move(statement));
    }

    Statement structure() {
        Statement statement{.kind = Statement::Kind::structure, .token = next()};
        statement.declarators.push_back({.name = expect_name()});
        expect("{");
        do {
            statement.children.push_back(
                with_declarators(qualified_type(Statement::Kind::declaration)));
            check_godot_const(statement.children.back(), "a member");
        } while (!accept("}"));
        expect(";");
        return statement;
    }

    Statement constant_or_function() {
        Statement statement = qualified_type(Statement::Kind::declaration);
        if (peek(1).is("(")) {
            return function(std::move(statement));
        }
        const Token& name = peek();
        statement = with_declarators(std::move(statement));
        if (!statement.is_const) {
            throw SourceError(name.location, in_quotes(name.text) + " is outside any function, so "
                                                                    "it must be const or uniform");
        }
        return statement;
    }

    Statement function(Statement statement) {
        statement.kind = Statement::Kind::function;
        statement.declarators.push_back({.name = expect_name()});
        check_godot_const(statement, "a function's result");
        expect("(");
        if (peek().is("void") && peek(1).is(")")) {
            refusals_.add(next().location, "'(void)'", "write ()");
        }
        while (!accept(")")) {
            Statement parameter = qualified_type(Statement::Kind::declaration, true);
            parameter.declarators.push_back({.name = expect_name(), .array = array_suffix()});
            if (!parameter.direction.empty()) {
                check_godot_const(parameter, "an output");
            }
            statement.children.push_back(std::move(parameter));
            if (!peek().is(")")) {
                expect(",");
            }
        }
        if (peek().is(";")) {
            const Token& name = statement.declarators[0].name;
            throw SourceError(name.location,
                              in_quotes(name.text) + " has no body: define it above its first use");
        }
        statement.children.push_back(block());
        return statement;
    }

    Statement block() {
        Statement block{.kind = Statement::Kind::block, .token = peek()};
        expect("{");
        while (!accept("}")) {
            if (at_end()) {
                throw SourceError(peek().location, "the '{' on line " +
                                                       std::to_string(block.token.location.line) +
                                                       " is never closed");
            }
            block.children.push_back(statement());
        }
        return block;
    }

    Statement statement() {
        const Nested nested(*this);
        refuse_surface_features();
        const Token& first = peek();
        if (first.is("{")) {
            return block();
        }
        if (first.is("struct")) {
            return structure();
        }
        if (first.is("if") || first.is("while") || first.is("switch")) {
            return guarded_statement();
        }
        if (first.is("do")) {
            return do_loop();
        }
        if (first.is("for")) {
            return for_loop();
        }
        if (accept("case") || accept("default")) {
            Statement label{.kind = Statement::Kind::label, .token = first};
            label.value = first.is("case") ? boxed(expression()) : nullptr;
            expect(":");
            return label;
        }
        if (accept("break") || accept("continue")) {
            expect(";");
            return {.kind = Statement::Kind::jump, .token = first};
        }
        if (accept("return")) {
            return {
                .kind = Statement::Kind::jump, .token = first, .value = optional_expression(";")};
        }
        return simple_statement();
    }

    // if, while or switch.
    Statement guarded_statement() {
        Statement guarded{
            .kind = Statement::Kind::selection, .token = next(), .value = condition()};
        if (guarded.token.is("switch")) {
            guarded.children.push_back(block());
            return guarded;
        }
        guarded.kind =
            guarded.token.is("if") ? Statement::Kind::branch : Statement::Kind::while_loop;
        guarded.children.push_back(statement());
        if (guarded.kind == Statement::Kind::branch && accept("else")) {
            guarded.children.push_back(statement());
        }
        return guarded;
    }

    Statement do_loop() {
        Statement loop{.kind = Statement::Kind::do_loop, .token = next()};
        loop.children.push_back(statement());
        expect("while");
        loop.value = condition();
        expect(";");
        return loop;
    }

    Statement for_loop() {
        Statement loop{.kind = Statement::Kind::for_loop, .token = next()};
        expect("(");
        loop.children.push_back(simple_statement());
        loop.value = optional_expression(";");
        loop.step = optional_expression(")");
        loop.children.push_back(statement());
        return loop;
    }

    std::unique_ptr<Expression> condition() {
        expect("(");
        auto value = boxed(expression());
        expect(")");
        return value;
    }

    std::unique_ptr<Expression> optional_expression(std::string_view closing) {
        auto value = peek().is(closing) ? nullptr : boxed(expression());
        expect(closing);
        return value;
    }

    Statement simple_statement() {
        if (starts_declaration()) {
            return with_declarators(qualified_type(Statement::Kind::declaration));
        }
        return {.kind = Statement::Kind::expression,
                .token = peek(),
                .value = optional_expression(";")};
    }

    // A type is followed by a word, perhaps after brackets; nothing else is.
    [[nodiscard]] bool starts_declaration() const {
        if (peek().is("const") || is_precision(peek())) {
            return true;
        }
        if (!is_name(peek()) && !built_in_type(peek().text)) {
            return false;
        }
        std::size_t ahead = 1;
        for (int open = 0; peek(ahead).kind != Token::Kind::end; ++ahead) {
            if (open == 0 && !peek(ahead).is("[")) {
                break;
            }
            open += int{peek(ahead).is("[")} - int{peek(ahead).is("]")};
        }
        return peek(ahead).is_word();
    }

    std::string group_;
};

} // namespace

std::vector<Statement> parse_shader(std::vector<Token> tokens, GodotRefusals& refusals) {
    return Parser(std::move(tokens), refusals).shader();
}

} // namespace brume::language

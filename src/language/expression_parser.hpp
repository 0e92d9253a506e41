#pragma once

#include "language/godot_refusals.hpp"
#include "language/syntax.hpp"

namespace brume::language {

// A cursor over tokens that reads expressions, for shaders and for #if. Throws SourceError.
class ExpressionParser {
public:
    // `start` is blamed if there are no tokens.
    ExpressionParser(std::vector<Token> tokens, Location start, GodotRefusals& refusals);

    [[nodiscard]] Expression expression();
    [[nodiscard]] bool at_end() const { return peek().kind == Token::Kind::end; }
    [[noreturn]] void fail_expecting(const std::string& wanted) const;

protected:
    // One more level of nesting, for as long as it lives.
    class Nested {
    public:
        explicit Nested(ExpressionParser& parser);
        ~Nested() { --parser_.nesting_; }
        Nested(const Nested&) = delete;
        Nested& operator=(const Nested&) = delete;

    private:
        ExpressionParser& parser_;
    };

    [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
    const Token& next();
    bool accept(std::string_view spelling);
    void expect(std::string_view spelling);
    const Token& expect_name();
    [[nodiscard]] static bool is_name(const Token& token);

    // An expression with no comma at its top.
    [[nodiscard]] Expression assignment();
    [[nodiscard]] ArraySuffix array_suffix();

    // Notes it if Godot would not take the word as a name.
    void check_godot_name(const Token& word);

    GodotRefusals& refusals_;

private:
    Expression binary(int least_precedence);
    Expression unary();
    Expression postfix();
    void check_godot_length(std::size_t operand_start);
    Expression primary();
    Expression with_arguments(Expression::Kind kind, const Token& token, std::string_view closing);

    std::vector<Token> tokens_;
    std::size_t position_ = 0;
    int nesting_ = 0;
};

} // namespace brume::language

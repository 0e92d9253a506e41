#include "language/expression_parser.hpp"

#include "language/limits.hpp"
#include "language/uniform_hints.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <sstream>

namespace brume::language {
namespace {

using Kind = Expression::Kind;

// Besides the types. Hints, `global` and `instance` are special only where they can be.
constexpr auto keywords = std::to_array<std::string_view>(
    {"break",  "case",    "const",         "continue",    "default",     "discard",
     "do",     "else",    "false",         "for",         "highp",       "if",
     "in",     "inout",   "lowp",          "mediump",     "out",         "return",
     "struct", "switch",  "true",          "render_mode", "shader_type", "uniform",
     "while",  "varying", "group_uniforms"});

bool is_one_of(const Token& token, std::initializer_list<std::string_view> spellings) {
    return std::ranges::find(spellings, token.text) != spellings.end();
}

// Higher binds tighter; 0 if the token is no binary operator.
int precedence(const Token& token) {
    static constexpr auto operators = std::to_array<std::pair<std::string_view, int>>({{"||", 1},
                                                                                       {"^^", 2},
                                                                                       {"&&", 3},
                                                                                       {"|", 4},
                                                                                       {"^", 5},
                                                                                       {"&", 6},
                                                                                       {"==", 7},
                                                                                       {"!=", 7},
                                                                                       {"<", 8},
                                                                                       {">", 8},
                                                                                       {"<=", 8},
                                                                                       {">=", 8},
                                                                                       {"<<", 9},
                                                                                       {">>", 9},
                                                                                       {"+", 10},
                                                                                       {"-", 10},
                                                                                       {"*", 11},
                                                                                       {"/", 11},
                                                                                       {"%", 11}});
    const auto found =
        std::ranges::find_if(operators, [&](const auto& known) { return token.is(known.first); });
    return found == operators.end() ? 0 : found->second;
}

void add_operand(Expression& expression, Expression operand) {
    expression.depth = std::max(expression.depth, operand.depth + 1);
    check_limit(expression.depth, limits::operator_depth, expression.token.location,
                "too many operators are chained in one expression");
    expression.operands.push_back(std::move(operand));
}

template <typename... Operands>
Expression node(Kind kind, const Token& token, Operands&&... operands) {
    Expression expression{.kind = kind, .token = token};
    (add_operand(expression, std::forward<Operands>(operands)), ...);
    return expression;
}

// A leading zero does not mean octal.
Expression number_literal(const Token& token) {
    std::string_view digits = token.text;
    const auto strip_suffix = [&](char letter) {
        const bool has_it = (digits.back() | 0x20) == letter;
        digits.remove_suffix(has_it ? 1 : 0);
        return has_it;
    };
    const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
    Expression literal = node(Kind::literal, token);
    bool is_valid = false;
    if (!is_hex && (strip_suffix('f') || digits.find_first_of(".eE") != std::string_view::npos)) {
        literal.type = Type{BRUME_UNIFORM_FLOAT};
        std::istringstream stream{std::string(digits)}; // libc++ has no from_chars for a double.
        stream.imbue(std::locale::classic());
        is_valid = stream >> literal.number && stream.eof();
    } else {
        literal.type = Type{strip_suffix('u') ? BRUME_UNIFORM_UINT : BRUME_UNIFORM_INT};
        std::uint64_t whole = 0;
        const char* end = digits.data() + digits.size();
        const auto parsed =
            std::from_chars(digits.data() + (is_hex ? 2 : 0), end, whole, is_hex ? 16 : 10);
        is_valid = parsed.ec == std::errc() && parsed.ptr == end;
        literal.number = static_cast<double>(whole);
    }
    if (!is_valid) {
        throw SourceError(token.location, in_quotes(token.text) + " is not a valid number");
    }
    return literal;
}

} // namespace

ExpressionParser::ExpressionParser(std::vector<Token> tokens, Location start,
                                   GodotRefusals& refusals)
    : refusals_(refusals), tokens_(std::move(tokens)) {
    tokens_.push_back({.location = tokens_.empty() ? start : tokens_.back().location});
}

ExpressionParser::Nested::Nested(ExpressionParser& parser) : parser_(parser) {
    check_limit(++parser.nesting_, limits::nesting, parser.peek().location,
                "brackets and blocks are nested too deeply");
}

const Token& ExpressionParser::peek(std::size_t ahead) const {
    return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

const Token& ExpressionParser::next() {
    const Token& token = peek();
    position_ += at_end() ? 0 : 1;
    return token;
}

bool ExpressionParser::accept(std::string_view spelling) {
    const bool is_next = peek().is(spelling);
    position_ += is_next ? 1 : 0;
    return is_next;
}

void ExpressionParser::expect(std::string_view spelling) {
    if (accept(spelling)) {
        return;
    }
    // A semicolon is missing from the line that it should end, not from the next one.
    const Token& previous = tokens_[position_ - (position_ > 0 ? 1 : 0)];
    if (spelling == ";" && previous.location != peek().location) {
        throw SourceError(previous.location, "expected ';' after " + in_quotes(previous.text));
    }
    fail_expecting(in_quotes(spelling));
}

void ExpressionParser::fail_expecting(const std::string& wanted) const {
    const Token& found = peek();
    std::string description = at_end() ? "nothing more" : in_quotes(found.text);
    if (!at_end() && (found.text[0] & 0x80) != 0) {
        description += ", which is not ASCII";
    }
    throw SourceError(found.location, "expected " + wanted + ", but found " + description);
}

bool ExpressionParser::is_name(const Token& token) {
    return token.is_word() && !built_in_type(token.text) &&
           std::ranges::find(keywords, token.text) == keywords.end();
}

const Token& ExpressionParser::expect_name() {
    if (!is_name(peek())) {
        fail_expecting("a name");
    }
    check_godot_name(peek());
    return next();
}

void ExpressionParser::check_godot_name(const Token& word) {
    if (!is_name(word) || is_hint_name(word.text) ||
        is_one_of(word,
                  {"flat", "smooth", "global", "instance", "stencil_mode", "isampler2D",
                   "usampler2D", "isampler2DArray", "usampler2DArray", "isampler3D", "usampler3D",
                   "samplerCubeArray", "samplerExternalOES", "hint_screen_texture",
                   "hint_depth_texture", "hint_normal_roughness_texture"})) {
        refusals_.add(word.location, "its keyword " + in_quotes(word.text) + " as a name",
                      "choose another");
    }
}

ArraySuffix ExpressionParser::array_suffix() {
    ArraySuffix suffix{.is_present = accept("[")};
    if (suffix.is_present && !accept("]")) {
        suffix.size = std::make_unique<Expression>(assignment());
        expect("]");
    }
    return suffix;
}

Expression ExpressionParser::expression() {
    Expression left = assignment();
    while (peek().is(",")) {
        const Token& comma = next();
        left = node(Kind::binary, comma, std::move(left), assignment());
    }
    return left;
}

Expression ExpressionParser::assignment() {
    const Nested nested(*this);
    Expression left = binary(1);
    if (peek().is("?")) {
        Expression choice = node(Kind::conditional, next(), std::move(left));
        add_operand(choice, expression());
        expect(":");
        add_operand(choice, assignment());
        return choice;
    }
    if (is_one_of(peek(), {"=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^="})) {
        const Token& operation = next();
        return node(Kind::assignment, operation, std::move(left), assignment());
    }
    return left;
}

Expression ExpressionParser::binary(int least_precedence) {
    Expression left = unary();
    while (precedence(peek()) >= least_precedence) {
        const Token& operation = next();
        left = node(Kind::binary, operation, std::move(left), binary(precedence(operation) + 1));
    }
    return left;
}

Expression ExpressionParser::unary() {
    if (!is_one_of(peek(), {"+", "-", "!", "~", "++", "--"})) {
        return postfix();
    }
    const Nested nested(*this);
    const Token& operation = next();
    return node(Kind::prefix, operation, unary());
}

// Godot reads all that follows a.length() as one value, in which it knows no names.
void ExpressionParser::check_godot_length(std::size_t operand_start) {
    constexpr std::size_t most_tokens = 200;
    const bool follows_operator = operand_start > 0 && precedence(tokens_[operand_start - 1]) > 0;
    int open = 0;
    for (std::size_t ahead = 0; ahead < most_tokens; ++ahead) {
        const Token& token = peek(ahead);
        open += int{token.is("(")} - int{token.is(")")};
        if (open < 0 || is_one_of(token, {";", ",", "]", "}"})) {
            return;
        }
        const bool is_test = is_one_of(token, {"<", ">", "<=", ">=", "==", "!=", "&&", "||", "?"});
        if ((token.is_word() && !token.is("true") && !token.is("false")) ||
            (follows_operator && is_test)) {
            refusals_.add(token.location, in_quotes(token.text) + " after '.length()'",
                          "put the call in brackets: (a.length())");
        }
    }
}

Expression ExpressionParser::postfix() {
    const std::size_t start = position_;
    Expression operand = primary();
    for (;;) {
        const Token& token = peek();
        if (accept("++") || accept("--")) {
            operand = node(Kind::postfix, token, std::move(operand));
        } else if (accept(".")) {
            const Token& name = expect_name();
            const bool is_length = name.is("length") && accept("(");
            if (is_length) {
                expect(")");
                check_godot_length(start);
            }
            operand = node(is_length ? Kind::length : Kind::member, name, std::move(operand));
        } else if (token.is("[")) {
            ArraySuffix suffix = array_suffix();
            if (operand.kind == Kind::name && accept("(")) { // Struct[2](a, b)
                operand = with_arguments(Kind::construct, operand.token, ")");
                operand.array = std::move(suffix);
            } else if (suffix.size) {
                operand = node(Kind::index, token, std::move(operand), std::move(*suffix.size));
            } else {
                throw SourceError(token.location, "expected an index between '[' and ']'");
            }
        } else {
            return operand;
        }
    }
}

Expression ExpressionParser::primary() {
    const Token& token = peek();
    if (token.kind == Token::Kind::number) {
        Expression literal = number_literal(next());
        const bool is_float = literal.type->base == BRUME_UNIFORM_FLOAT;
        if (is_float && token.text.find_first_of(".eE") == std::string::npos) {
            refusals_.add(token.location, in_quotes(token.text),
                          "write " + token.text.substr(0, token.text.size() - 1) + ".0");
        } else if (token.text.find_first_of("xX") == 1 && token.text.find_last_not_of("uU") >= 10) {
            refusals_.add(token.location, in_quotes(token.text), "write at most eight digits");
        }
        return literal;
    }
    if (accept("true") || accept("false")) {
        Expression literal = node(Kind::literal, token);
        literal.type = Type{BRUME_UNIFORM_BOOL};
        literal.number = token.is("true") ? 1 : 0;
        return literal;
    }
    if (accept("(")) {
        Expression group = node(Kind::group, token, expression());
        expect(")");
        return group;
    }
    if (accept("{")) {
        return with_arguments(Kind::list, token, "}");
    }
    if (built_in_type(token.text)) {
        next();
        ArraySuffix suffix = array_suffix();
        expect("(");
        Expression construct = with_arguments(Kind::construct, token, ")");
        construct.array = std::move(suffix);
        return construct;
    }
    if (!is_name(token)) {
        fail_expecting("a value");
    }
    next();
    return accept("(") ? with_arguments(Kind::call, token, ")") : node(Kind::name, token);
}

Expression ExpressionParser::with_arguments(Kind kind, const Token& token,
                                            std::string_view closing) {
    Expression call = node(kind, token);
    if (kind == Kind::list || !peek().is(closing)) {
        do {
            add_operand(call, assignment());
        } while (accept(",") && !(kind == Kind::list && peek().is(closing)));
    }
    if (tokens_[position_ - 1].is(",")) {
        refusals_.add(peek().location, "a comma before '}'", "remove it");
    }
    expect(closing);
    return call;
}

} // namespace brume::language

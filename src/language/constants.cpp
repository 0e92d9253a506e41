#include "language/constants.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace brume::language {
namespace {

using Kind = Expression::Kind;
using Value = std::optional<Constant>;

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();
constexpr double two_to_31 = 2147483648.0;

Constant boolean(bool truth) {
    return {{BRUME_UNIFORM_BOOL}, {truth ? 1.0 : 0.0}};
}

// What a constructor makes of a number.
double cast(double number, brume_uniform_type base) {
    if (base == BRUME_UNIFORM_BOOL) {
        return number != 0 ? 1 : 0;
    }
    if (base == BRUME_UNIFORM_FLOAT) {
        return number;
    }
    const double whole = std::trunc(number);
    if (base == BRUME_UNIFORM_UINT) {
        return whole < 0 ? whole + 2 * two_to_31 : whole;
    }
    return whole >= two_to_31 ? whole - 2 * two_to_31 : whole;
}

double integer_operation(const Token& operation, std::int64_t a, std::int64_t b) {
    if (operation.is("/") || operation.is("%")) {
        return b == 0 ? no_value : static_cast<double>(operation.is("/") ? a / b : a % b);
    }
    if (operation.is("<<") || operation.is(">>")) {
        const int shift = static_cast<int>(operation.is("<<") ? b : -b);
        return b < 0 || b > 31 ? no_value : std::floor(std::ldexp(static_cast<double>(a), shift));
    }
    if (operation.is("&") || operation.is("|")) {
        return static_cast<double>(operation.is("&") ? a & b : a | b);
    }
    return operation.is("^") ? static_cast<double>(a ^ b) : no_value;
}

double arithmetic(const Token& operation, double a, double b, bool is_float) {
    if (operation.is("+") || operation.is("-")) {
        return operation.is("+") ? a + b : a - b;
    }
    if (operation.is("min") || operation.is("max")) {
        return operation.is("min") ? std::min(a, b) : std::max(a, b);
    }
    if (operation.is("*")) {
        return a * b;
    }
    if (is_float) {
        return operation.is("/") ? a / b : no_value;
    }
    return integer_operation(operation, static_cast<std::int64_t>(a), static_cast<std::int64_t>(b));
}

Value compare(const Token& operation, const Constant& left, const Constant& right) {
    const double a = left.numbers[0];
    const double b = right.numbers[0];
    if (operation.is("==") || operation.is("!=")) {
        return boolean((left.numbers == right.numbers) == operation.is("=="));
    }
    if (operation.is("<") || operation.is(">=")) {
        return boolean((a < b) == operation.is("<"));
    }
    if (operation.is(">") || operation.is("<=")) {
        return boolean((a > b) == operation.is(">"));
    }
    return operation.is("^^") ? Value(boolean((a != 0) != (b != 0))) : std::nullopt;
}

Value pick(const Constant& from, const Type& type, const std::vector<std::uint32_t>& components) {
    Constant picked{type, {}};
    for (const std::uint32_t component : components) {
        if (component >= from.numbers.size()) {
            return std::nullopt;
        }
        picked.numbers.push_back(from.numbers[component]);
    }
    return components.empty() ? std::nullopt : Value(picked);
}

class Evaluator {
public:
    explicit Evaluator(Integers integers) : is_wide_(integers == Integers::wide) {}

    [[nodiscard]] Value operator()(const Expression& expression) const {
        if (expression.converted_to) { // An integer literal, perhaps with a sign.
            const Value literal = Evaluator(Integers::wide).unchecked(expression);
            const Type& type = *expression.converted_to;
            return literal ? checked(Constant{type, {cast(literal->numbers[0], type.base)}})
                           : std::nullopt;
        }
        return checked(unchecked(expression));
    }

private:
    [[nodiscard]] Value checked(Value value) const {
        const auto fits = [&](double number) {
            if (value->type.base == BRUME_UNIFORM_FLOAT) {
                return std::abs(number) <= std::numeric_limits<float>::max();
            }
            if (is_wide_) {
                return std::abs(number) < two_to_31 * two_to_31;
            }
            const double least = value->type.base == BRUME_UNIFORM_INT ? -two_to_31 : 0;
            return number >= least && number < least + 2 * two_to_31;
        };
        return value && std::ranges::all_of(value->numbers, fits) ? value : std::nullopt;
    }

    [[nodiscard]] Value unchecked(const Expression& expression) const {
        const auto& operands = expression.operands;
        switch (expression.kind) {
        case Kind::literal:
            return Constant{*expression.type, {expression.number}};
        case Kind::name:
            return expression.symbol != nullptr ? expression.symbol->value : std::nullopt;
        case Kind::group:
            return (*this)(operands[0]);
        case Kind::prefix:
            return prefix(expression.token, operands[0]);
        case Kind::binary:
            return binary(expression.token, operands[0], operands[1]);
        case Kind::conditional:
            return conditional(expression);
        case Kind::index:
            return index(operands[0], operands[1]);
        case Kind::member:
            return swizzle(operands[0], expression.token.text);
        case Kind::length:
            return length(operands[0].type);
        case Kind::call:
            return expression.built_in != nullptr ? call(expression) : std::nullopt;
        case Kind::construct:
            return construct(expression);
        default:
            return std::nullopt;
        }
    }

    [[nodiscard]] Value prefix(const Token& operation, const Expression& operand) const {
        // -2147483648 is an int, though 2147483648 is not.
        const bool is_negative_literal = operation.is("-") && operand.kind == Kind::literal;
        Value value = is_negative_literal ? unchecked(operand) : (*this)(operand);
        if (!value || operation.is("+")) {
            return value;
        }
        if (operation.is("!")) {
            return boolean(value->numbers[0] == 0);
        }
        for (double& number : value->numbers) {
            number = operation.is("-") ? -number : operation.is("~") ? -number - 1 : no_value;
        }
        return value;
    }

    [[nodiscard]] Value conditional(const Expression& expression) const {
        const Value condition = (*this)(expression.operands[0]);
        if (!condition) {
            return std::nullopt;
        }
        Value chosen = (*this)(expression.operands[condition->numbers[0] != 0 ? 1 : 2]);
        if (is_wide_) {
            return chosen;
        }
        return expression.type ? converted(chosen, *expression.type) : std::nullopt;
    }

    [[nodiscard]] Value binary(const Token& operation, const Expression& first,
                               const Expression& second) const {
        Value left = (*this)(first);
        const bool is_logical = operation.is("&&") || operation.is("||");
        if (left && is_logical && (left->numbers[0] != 0) == operation.is("||")) {
            return boolean(operation.is("||"));
        }
        Value right = left ? (*this)(second) : std::nullopt;
        if (!right) {
            return std::nullopt;
        }
        if (is_logical) {
            return boolean(right->numbers[0] != 0);
        }
        Type type = left->type.is_scalar() ? right->type : left->type;
        const bool is_shift = operation.is("<<") || operation.is(">>");
        type.base = std::max(
            {BRUME_UNIFORM_INT, left->type.base, is_shift ? BRUME_UNIFORM_INT : right->type.base});
        for (Constant* side : {&*left, &*right}) {
            if (!side->type.is_scalar() &&
                (type.is_matrix() || side->type.is_matrix() || side->type.rows != type.rows)) {
                return std::nullopt;
            }
            side->numbers.resize(type.components(), double{side->numbers[0]});
            if (!is_wide_ && type.base == BRUME_UNIFORM_UINT) {
                for (double& number : side->numbers) {
                    number = cast(number, type.base);
                }
            }
        }
        if (Value truth = compare(operation, *left, *right)) {
            return truth;
        }
        for (std::size_t i = 0; i < left->numbers.size(); ++i) {
            left->numbers[i] = arithmetic(operation, left->numbers[i], right->numbers[i],
                                          type.base == BRUME_UNIFORM_FLOAT);
        }
        return Constant{type, left->numbers};
    }

    [[nodiscard]] Value index(const Expression& base, const Expression& subscript) const {
        const Value position = (*this)(subscript);
        if (!position || position->numbers[0] < 0 || position->numbers[0] > two_to_31 / 4) {
            return std::nullopt;
        }
        const auto at = static_cast<std::uint32_t>(position->numbers[0]);
        if (base.symbol != nullptr && at < base.symbol->elements.size()) {
            return base.symbol->elements[at];
        }
        const Value whole = (*this)(base);
        if (!whole) {
            return std::nullopt;
        }
        const Type type = whole->type.element();
        std::vector<std::uint32_t> components;
        for (std::uint32_t row = 0; row < type.rows; ++row) {
            components.push_back(at * type.rows + row);
        }
        return pick(*whole, type, components);
    }

    [[nodiscard]] Value swizzle(const Expression& base, std::string_view name) const {
        const Value whole = (*this)(base);
        const std::vector<std::uint32_t> components = swizzle_components(name);
        const auto rows = static_cast<std::uint32_t>(components.size());
        return whole ? pick(*whole, {whole->type.base, rows}, components) : std::nullopt;
    }

    static Value length(const std::optional<Type>& type) {
        if (!type) {
            return std::nullopt;
        }
        const std::uint32_t count = type->is_array() ? type->array_size : type->rows;
        return Constant{{BRUME_UNIFORM_INT}, {static_cast<double>(count)}};
    }

    [[nodiscard]] Value call(const Expression& expression) const {
        const Token& name = expression.token;
        const auto& arguments = expression.operands;
        if (arguments.size() == 2 && (name.is("min") || name.is("max"))) {
            return binary(name, arguments[0], arguments[1]);
        }
        Value value = arguments.size() == 1 ? (*this)(arguments[0]) : std::nullopt;
        if (!value) {
            return std::nullopt;
        }
        if (!name.is("abs") || value->type.base != BRUME_UNIFORM_INT) {
            value->type.base = BRUME_UNIFORM_FLOAT;
        }
        for (double& number : value->numbers) {
            number = name.is("abs")     ? std::abs(number)
                     : name.is("floor") ? std::floor(number)
                     : name.is("ceil")  ? std::ceil(number)
                                        : no_value;
        }
        return value;
    }

    [[nodiscard]] Value construct(const Expression& expression) const {
        if (!expression.type || !expression.type->is_numeric()) {
            return std::nullopt;
        }
        const Type& type = *expression.type;
        std::vector<double> given;
        Type last;
        for (const Expression& operand : expression.operands) {
            const Value argument = (*this)(operand);
            if (!argument || given.size() >= type.components()) {
                return std::nullopt;
            }
            last = argument->type;
            for (const double number : argument->numbers) {
                given.push_back(cast(number, type.base));
            }
        }
        const bool is_alone = expression.operands.size() == 1;
        if (is_alone && type.is_matrix() && (last.is_scalar() || last.is_matrix())) {
            return Constant{type, resized_matrix(given, last.rows, type.rows)};
        }
        if (given.size() < type.components() && !(is_alone && last.is_scalar())) {
            return std::nullopt;
        }
        given.resize(type.components(), double{given[0]});
        return Constant{type, given};
    }

    // A scalar fills the diagonal; a matrix is cut down, or filled out with the identity.
    static std::vector<double> resized_matrix(const std::vector<double>& given,
                                              std::uint32_t given_side, std::uint32_t side) {
        const double diagonal = given_side == 1 ? given[0] : 1;
        std::vector<double> numbers;
        for (std::uint32_t column = 0; column < side; ++column) {
            for (std::uint32_t row = 0; row < side; ++row) {
                const bool is_given = column < given_side && row < given_side;
                numbers.push_back(is_given        ? given[column * given_side + row]
                                  : column == row ? diagonal
                                                  : 0);
            }
        }
        return numbers;
    }

    bool is_wide_;
};

} // namespace

std::optional<Constant> evaluate(const Expression& expression, Integers integers) {
    return Evaluator(integers)(expression);
}

std::optional<double> evaluate_scalar(const Expression& expression) {
    const Value value = evaluate(expression);
    return value && value->type.is_scalar() ? std::optional(value->numbers[0]) : std::nullopt;
}

std::optional<Constant> converted(std::optional<Constant> value, const Type& type) {
    if (!value || value->type == type) {
        return value;
    }
    if (!type.is_numeric() || value->type.rows != type.rows ||
        value->type.columns != type.columns || value->type.base == BRUME_UNIFORM_BOOL ||
        value->type.base > type.base) {
        return std::nullopt;
    }
    for (double& number : value->numbers) {
        number = cast(number, type.base);
    }
    value->type = type;
    return value;
}

} // namespace brume::language

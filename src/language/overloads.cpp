#include "language/overloads.hpp"

#include "language/built_ins.hpp"

#include <algorithm>

namespace brume::language {
namespace {

using Kind = Expression::Kind;

// The most components and the highest base type, as GLSL's conversions give.
std::optional<Type> widest(std::span<const Expression> operands) {
    Type result{BRUME_UNIFORM_BOOL};
    for (const Expression& operand : operands) {
        const std::optional<Type>& type =
            operand.converted_to ? operand.converted_to : operand.type;
        if (!type || !type->is_numeric()) {
            return std::nullopt;
        }
        result = {std::max(result.base, type->base), std::max(result.rows, type->rows),
                  std::max(result.columns, type->columns)};
    }
    return result;
}

std::optional<Type> binary_type(const Expression& expression) {
    const auto& operands = expression.operands;
    const Token& operation = expression.token;
    for (const char* test : {"==", "!=", "<", ">", "<=", ">=", "&&", "||", "^^"}) {
        if (operation.is(test)) {
            return Type{BRUME_UNIFORM_BOOL};
        }
    }
    if (operation.is(",") || operation.is("<<") || operation.is(">>")) {
        return operands[operation.is(",") ? 1 : 0].type;
    }
    std::optional<Type> type = widest(operands);
    const auto is_vector = [](const Expression& side) {
        return !side.type->is_scalar() && !side.type->is_matrix();
    };
    if (type && std::ranges::any_of(operands, is_vector)) {
        type->columns = 1; // A matrix times a vector.
    }
    return type;
}

std::optional<Type> built_in_result(const Expression& call) {
    using enum BuiltInFunction::Result;
    const BuiltInFunction::Result result = call.built_in->result;
    if (result == number || result == color) {
        return Type{BRUME_UNIFORM_FLOAT, result == number ? 1U : 4U};
    }
    std::optional<Type> type = result == unknown ? std::nullopt : language::widest(call.operands);
    if (type && result == widest_float) {
        type->base = BRUME_UNIFORM_FLOAT;
    }
    return type;
}

bool fits(const Expression& argument, const Type& parameter) {
    if (argument.kind == Kind::list) {
        const std::optional<Type> element = infer_element_type(argument);
        return parameter.array_size == argument.operands.size() &&
               (!element || *element == parameter.element());
    }
    if (integer_literal(argument) != nullptr) {
        return parameter.is_scalar() && parameter.base != BRUME_UNIFORM_BOOL;
    }
    return !argument.type || *argument.type == parameter;
}

} // namespace

const Expression* integer_literal(const Expression& expression) {
    const Expression* inner = &without_groups(expression);
    if (inner->kind == Kind::prefix && (inner->token.is("-") || inner->token.is("+"))) {
        inner = &without_groups(inner->operands[0]);
    }
    const bool is_integer =
        inner->kind == Kind::literal &&
        (inner->type->base == BRUME_UNIFORM_INT || inner->type->base == BRUME_UNIFORM_UINT);
    return is_integer ? inner : nullptr;
}

std::optional<Type> member_type(const Type& owner, const std::string& name) {
    if (owner.structure != nullptr) {
        const auto& members = owner.structure->members;
        const auto member = std::ranges::find(members, name, &Member::name);
        return member == members.end() ? std::nullopt : std::optional(member->type);
    }
    const auto rows = static_cast<std::uint32_t>(swizzle_components(name).size());
    return rows == 0 ? std::nullopt : std::optional(Type{owner.base, rows});
}

std::optional<Type> infer_type(const Expression& expression) {
    const auto& operands = expression.operands;
    const std::optional<Type> first = operands.empty() ? std::nullopt : operands[0].type;
    switch (expression.kind) {
    case Kind::binary:
        return binary_type(expression);
    case Kind::conditional:
        return operands[1].type == operands[2].type ? operands[1].type
                                                    : widest(std::span(operands).subspan(1));
    case Kind::index:
        return first ? std::optional(first->element()) : std::nullopt;
    case Kind::member:
        return first ? member_type(*first, expression.token.text) : std::nullopt;
    case Kind::length:
        return Type{BRUME_UNIFORM_INT};
    case Kind::call:
        return built_in_result(expression);
    default:
        return first;
    }
}

std::optional<Type> infer_element_type(const Expression& list) {
    const auto known = std::ranges::find_if(
        list.operands, [](const Expression& element) { return element.type.has_value(); });
    return known == list.operands.end() ? std::nullopt : known->type;
}

std::vector<const Symbol*> matching_overloads(std::vector<const Symbol*> overloads,
                                              const std::vector<Expression>& arguments) {
    std::erase_if(overloads, [&](const Symbol* function) {
        return !std::ranges::equal(arguments, function->members, fits, {}, &Member::type);
    });
    const bool all_are_known = std::ranges::all_of(arguments, [](const Expression& argument) {
        return argument.type || (argument.kind == Kind::list && infer_element_type(argument));
    });
    if (!all_are_known || overloads.empty()) {
        return overloads;
    }
    const auto exact_arguments = [&](const Symbol* function) {
        std::size_t count = 0;
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            count += arguments[i].type == function->members[i].type ? 1 : 0;
        }
        return count;
    };
    return {*std::ranges::max_element(overloads, {}, exact_arguments)};
}

} // namespace brume::language

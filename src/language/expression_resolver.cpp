#include "language/expression_resolver.hpp"

#include "language/built_ins.hpp"
#include "language/constants.hpp"
#include "language/limits.hpp"
#include "language/overloads.hpp"

#include <algorithm>

namespace brume::language {
namespace {

using Kind = Expression::Kind;

Expression& root_of(Expression& place) {
    const bool is_part =
        place.kind == Kind::group || place.kind == Kind::index || place.kind == Kind::member;
    return is_part ? root_of(place.operands[0]) : place;
}

void mark_written(Expression& place) {
    Expression& root = root_of(place);
    root.is_written = true;
    if (root.kind != Kind::name) {
        return; // glslang refuses it.
    }
    const Symbol::Kind kind = root.symbol->kind;
    if (kind != Symbol::Kind::variable && kind != Symbol::Kind::output) {
        const char* what = kind == Symbol::Kind::uniform    ? " is a uniform"
                           : kind == Symbol::Kind::constant ? " is constant"
                                                            : " is read-only";
        throw SourceError(root.token.location, in_quotes(root.token.text) + what +
                                                   "; copy it to a variable to change it");
    }
}

void convert_literal(Expression& argument, const Type& wanted) {
    if (integer_literal(argument) != nullptr && wanted.is_scalar() &&
        wanted.base != BRUME_UNIFORM_BOOL) {
        argument.converted_to = wanted;
    }
}

// What `property` gives for all of the functions, if they agree.
template <typename Property>
auto agreed(const std::vector<const Symbol*>& functions, Property property) {
    std::optional answer = property(*functions.front());
    const bool all_agree = std::ranges::all_of(
        functions, [&](const Symbol* function) { return property(*function) == *answer; });
    return all_agree ? answer : std::nullopt;
}

SourceError no_overload(const Expression& call, const std::vector<const Symbol*>& overloads) {
    std::string forms;
    for (const Symbol* function : overloads) {
        std::string parameters;
        for (const Member& parameter : function->members) {
            parameters += (parameters.empty() ? "" : ", ") + parameter.type.spelling();
        }
        forms += (forms.empty() ? "(" : " or (") + parameters + ")";
    }
    return {call.token.location, in_quotes(call.token.text) + " takes " + forms + ", not " +
                                     std::to_string(call.operands.size()) + " argument(s)"};
}

} // namespace

void ExpressionResolver::resolve(Expression& expression, const std::optional<Type>& wanted) {
    switch (expression.kind) {
    case Kind::literal:
        break;
    case Kind::name:
        expression.symbol = &scopes_.value(expression.token);
        expression.type = expression.symbol->type;
        expression.constness = expression.symbol->constness;
        break;
    case Kind::list:
        resolve_all_but_lists(expression.operands);
        resolve_list(expression, wanted);
        break;
    case Kind::construct:
        resolve_construct(expression);
        break;
    case Kind::call:
        resolve_call(expression);
        break;
    default:
        resolve_operands(expression, wanted);
        expression.type = infer_type(expression);
    }
    if (expression.kind != Kind::length) {
        for (const Expression& operand : expression.operands) {
            expression.constness = std::max(expression.constness, operand.constness);
        }
    }
}

void ExpressionResolver::resolve_argument(Expression& expression, const Type& wanted) {
    resolve(expression, wanted);
    convert_literal(expression, wanted);
}

void ExpressionResolver::resolve_operands(Expression& expression,
                                          const std::optional<Type>& wanted) {
    const Kind kind = expression.kind;
    const Token& operation = expression.token;
    auto& operands = expression.operands;
    resolve(operands[0], kind == Kind::group ? wanted : std::nullopt);
    for (std::size_t i = 1; i < operands.size(); ++i) {
        const bool is_like_first = operation.is("=") || operation.is("==") || operation.is("!=");
        resolve(operands[i], kind == Kind::conditional ? wanted
                             : is_like_first           ? operands[0].type
                                                       : std::nullopt);
    }
    if (kind == Kind::assignment || operation.is("++") || operation.is("--")) {
        mark_written(operands[0]);
    }
    if (operation.is(",")) {
        expression.constness = Constness::varying;
    }
    if (kind == Kind::index) {
        resolve_index(expression);
    }
}

void ExpressionResolver::resolve_index(Expression& expression) {
    const std::optional<Type>& indexed = expression.operands[0].type;
    const Expression& subscript = expression.operands[1];
    if (const Symbol* named = expression.operands[0].symbol;
        named != nullptr && indexed->is_scalar()) {
        throw SourceError(expression.token.location,
                          in_quotes(named->name) + " is one number, and cannot be indexed");
    }
    if (indexed && indexed->is_array() && subscript.constness == Constness::folded) {
        const double position = evaluate_scalar(subscript).value_or(0);
        if (position < 0 || position >= indexed->array_size) {
            throw SourceError(expression.token.location,
                              "the index is out of range for " +
                                  in_quotes(root_of(expression).token.text) + ", a " +
                                  indexed->spelling());
        }
    }
}

// Braces wait until it is known what they are given to; their elements need not.
void ExpressionResolver::resolve_all_but_lists(std::vector<Expression>& expressions) {
    for (Expression& expression : expressions) {
        if (expression.kind == Kind::list) {
            resolve_all_but_lists(expression.operands);
        } else {
            resolve(expression);
        }
    }
}

void ExpressionResolver::resolve_list(Expression& list, const std::optional<Type>& wanted) {
    std::optional<Type> type = wanted;
    if (!type || type->is_scalar() || type->is_sampler() || type->is_void()) {
        type = infer_element_type(list);
        if (!type || type->is_array() || type->is_void()) {
            throw SourceError(list.token.location,
                              "the type of these braces is unclear; name it, as in float[](a, b)");
        }
        type->array_size = 1;
    }
    if (type->is_array()) {
        type->array_size = static_cast<std::uint32_t>(list.operands.size());
    }
    resolve_arguments(list, *type);
}

void ExpressionResolver::resolve_construct(Expression& construct) {
    Type type = scopes_.type(construct.token);
    type.array_size = array_size(construct.array, construct.token, construct.operands.size());
    resolve_all_but_lists(construct.operands);
    resolve_arguments(construct, type);
}

// Makes braces or a call into a constructor of `type`. All but its lists are resolved already.
void ExpressionResolver::resolve_arguments(Expression& construct, const Type& type) {
    const Location location = construct.token.location;
    if (type.is_sampler() || type.is_void()) {
        throw SourceError(location, in_quotes(type.spelling()) + " has no constructor");
    }
    check_limit(type.words(), limits::variable_words, location, "a value holds too many numbers");
    construct.kind = Kind::construct;
    construct.type = type;
    for (std::size_t i = 0; i < construct.operands.size(); ++i) {
        Expression& argument = construct.operands[i];
        Type wanted = type.element();
        if (type.structure != nullptr && !type.is_array() && i < type.structure->members.size()) {
            wanted = type.structure->members[i].type;
        }
        if (argument.kind == Kind::list) {
            resolve_list(argument, wanted);
        }
        convert_literal(argument, type.is_matrix() ? Type{} : wanted);
        construct.constness = std::max(construct.constness, argument.constness);
    }
}

void ExpressionResolver::resolve_call(Expression& call) {
    const Token& name = call.token;
    if (scopes_.find_structure(name.text) != nullptr) {
        resolve_construct(call);
        return;
    }
    const std::vector<const Symbol*>& overloads = scopes_.overloads(name.text);
    const BuiltInFunction* built_in = find_built_in_function(name.text);
    if (overloads.empty() && built_in == nullptr) {
        throw unknown("function", name, scopes_.function_names());
    }
    resolve_all_but_lists(call.operands);
    call.callees = matching_overloads(overloads, call.operands);
    if (built_in != nullptr) {
        std::erase(call.callees, function_);
    } else if (call.callees.empty()) { // Conversions may yet make one fit.
        std::ranges::copy_if(overloads, std::back_inserter(call.callees), [&](const Symbol* own) {
            return own->members.size() == call.operands.size();
        });
    }
    if (!call.callees.empty()) {
        resolve_own_call(call);
    } else if (built_in != nullptr) {
        call.built_in = built_in;
        resolve_built_in_call(call);
    } else {
        throw no_overload(call, overloads);
    }
}

void ExpressionResolver::resolve_own_call(Expression& call) {
    if (call.callees.size() == 1 && call.callees[0] == function_) {
        throw SourceError(call.token.location,
                          in_quotes(call.token.text) + " calls itself; recursion is not allowed");
    }
    call.constness = Constness::varying;
    call.type = agreed(call.callees, [](const Symbol& function) { return function.type; });
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
        Expression& argument = call.operands[i];
        const std::optional<Type> wanted =
            agreed(call.callees, [&](const Symbol& own) { return own.members[i].type; });
        if (argument.kind == Kind::list) {
            resolve_list(argument, wanted);
        } else if (wanted) {
            convert_literal(argument, *wanted);
        }
        const std::optional<bool> is_output =
            agreed(call.callees, [&](const Symbol& own) { return own.members[i].is_output; });
        if (!is_output) {
            root_of(argument).is_written = true; // Or not; glslang will know.
        } else if (*is_output) {
            mark_written(argument);
        }
    }
}

// GLSL converts an int to whatever is wanted, but a uint never to an int. So 2u is passed as 2,
// wherever the function has another way to tell which of its forms is meant.
void ExpressionResolver::resolve_built_in_call(Expression& call) {
    const BuiltInFunction& function = *call.built_in;
    auto& arguments = call.operands;
    const bool all_are_literals = std::ranges::all_of(
        arguments, [](const Expression& argument) { return integer_literal(argument) != nullptr; });
    const std::size_t first_count = call.token.is("bitfieldExtract")  ? 1
                                    : call.token.is("bitfieldInsert") ? 2
                                    : call.token.is("ldexp")          ? 1
                                                                      : SIZE_MAX;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        Expression& argument = arguments[i];
        if (argument.kind == Kind::list) {
            resolve_list(argument, std::nullopt);
        }
        if (i >= function.first_output) {
            mark_written(argument);
        }
        const Expression* literal = integer_literal(argument);
        if (literal == nullptr) {
            continue;
        }
        const bool is_small = literal->number <= INT32_MAX;
        if (i >= first_count || call.token.is("intBitsToFloat") ||
            (is_small && !all_are_literals && first_count == SIZE_MAX)) {
            argument.converted_to = Type{BRUME_UNIFORM_INT};
        } else if (!is_small) {
            const bool is_uint = literal == &argument && literal->number <= UINT32_MAX;
            argument.converted_to = Type{is_uint ? BRUME_UNIFORM_UINT : BRUME_UNIFORM_FLOAT};
        }
    }
    call.constness = function.constness;
    call.type = infer_type(call);
}

std::uint32_t ExpressionResolver::array_size(ArraySuffix& suffix, const Token& name,
                                             std::size_t count) {
    if (!suffix.is_present) {
        return 0;
    }
    auto size = static_cast<double>(count);
    if (suffix.size) {
        resolve(*suffix.size);
        const auto value = converted(evaluate(*suffix.size), {BRUME_UNIFORM_UINT});
        size = value && value->numbers[0] <= INT32_MAX ? value->numbers[0] : 0;
    }
    if (size < 1) {
        throw SourceError(name.location, "the size of array " + in_quotes(name.text) +
                                             " must be a constant whole number above 0");
    }
    return static_cast<std::uint32_t>(size);
}

} // namespace brume::language

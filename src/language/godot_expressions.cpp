#include "language/godot_expressions.hpp"

#include "language/built_ins.hpp"
#include "language/overloads.hpp"

#include <algorithm>

namespace brume::language {
namespace {

using Kind = Expression::Kind;

// "(vec3, int)"
std::string spell_types(std::span<const GodotArgument> arguments) {
    std::string text;
    for (const GodotArgument& argument : arguments) {
        text += (text.empty() ? "" : ", ") + argument.type.spelling();
    }
    return "(" + text + ")";
}

std::string conversion_cure(const GodotArgument& given, const Type& wanted) {
    const Expression* literal = integer_literal(*given.expression);
    if (literal != nullptr && wanted.base != BRUME_UNIFORM_BOOL) {
        const char* ending = wanted.base == BRUME_UNIFORM_FLOAT  ? ".0"
                             : wanted.base == BRUME_UNIFORM_UINT ? "u"
                                                                 : "";
        return "write " +
               std::to_string(static_cast<std::uint64_t>(std::min(literal->number, 1e18))) +
               ending + " for " + literal->token.text;
    }
    return "convert the " + given.type.spelling() + " with " +
           Type{wanted.base, given.type.rows}.spelling() + "(...)";
}

// GLSL would convert the operand of the lowest type to the highest. Empty if all are alike.
std::string widening_cure(std::span<const GodotArgument> operands) {
    const GodotArgument* lowest = nullptr;
    Type highest{BRUME_UNIFORM_BOOL};
    for (const GodotArgument& operand : operands) {
        if (operand.type.is_numeric()) {
            lowest = lowest == nullptr || operand.type.base < lowest->type.base ? &operand : lowest;
            highest.base = std::max(highest.base, operand.type.base);
        }
    }
    return lowest == nullptr || lowest->type.base == highest.base
               ? ""
               : conversion_cure(*lowest, highest);
}

// A part of a named array, which Godot treats as a variable, unlike a part of a vector.
bool is_array_element(const Expression& expression) {
    if (expression.kind != Kind::index) {
        return false;
    }
    const Expression& whole = expression.operands[0];
    return whole.type && whole.type->is_array() &&
           (whole.kind == Kind::name || whole.kind == Kind::member);
}

const Symbol* variable_of(const Expression& expression) {
    const Expression& bare = without_groups(expression);
    return is_array_element(bare) ? bare.operands[0].symbol : bare.symbol;
}

// What Godot takes as an argument of the call that gives a constant its value.
bool is_plain_argument(const Expression& argument) {
    if (is_godot_literal(argument) || variable_of(argument) != nullptr) {
        return true;
    }
    return argument.kind != Kind::member && argument.kind != Kind::construct &&
           std::ranges::all_of(argument.operands, is_plain_argument);
}

} // namespace

void GodotExpressions::declare_function(const Statement& function) {
    functions_[function.declarators[0].name.text].push_back(&function);
}

// Godot does not follow one constant that only names another.
void GodotExpressions::declare_constant(const Declarator& constant, bool is_global) {
    if (is_global) {
        global_constants_.insert(constant.symbol);
    }
    const Expression& value = without_groups(*constant.initialiser);
    if (value.kind != Kind::name && is_known(value)) {
        known_constants_.insert(constant.symbol);
    }
}

void GodotExpressions::declare_sampler(const Symbol* uniform, const std::string& modes) {
    sampler_modes_[uniform] = modes;
}

// Godot works out no '-' or '~' before a value, but for the sign of a literal that stands alone.
bool GodotExpressions::is_known(const Expression& expression) const {
    if (is_godot_literal(expression) || known_constants_.contains(expression.symbol)) {
        return true;
    }
    const auto is_known_part = [&](const Expression& part) {
        return is_known(part) &&
               (expression.kind == Kind::group || part.kind != Kind::prefix || part.token.is("+"));
    };
    return (expression.kind == Kind::group || expression.kind == Kind::binary ||
            expression.token.is("+")) &&
           std::ranges::all_of(expression.operands, is_known_part);
}

void GodotExpressions::check_known(const Expression& expression, const char* role) {
    if (check(expression) && !is_known(expression)) {
        refusals_.add(expression.token.location, std::string(role) + " that it cannot work out",
                      "write the number out");
    }
}

void GodotExpressions::check_constant(const Expression& initialiser) {
    for_each_part(initialiser, [&](const Expression& part) {
        const bool varies = part.symbol != nullptr && part.symbol->kind != Symbol::Kind::constant &&
                            part.symbol->kind != Symbol::Kind::input;
        if (varies || !part.callees.empty()) {
            refusals_.add(part.token.location,
                          "a constant that depends on " + in_quotes(part.token.text),
                          "remove 'const'");
        }
    });
    const Expression& value = without_groups(initialiser);
    if (value.kind == Kind::call && !std::ranges::all_of(value.operands, is_plain_argument)) {
        refusals_.add(
            value.token.location,
            "a constant that passes a swizzle, a member or a constructor of more than numbers to " +
                in_quotes(value.token.text),
            "give that argument a constant of its own");
    }
    for (const Expression& element : value.operands) {
        if (value.kind == Kind::construct && value.type->is_array() &&
            without_groups(element).kind == Kind::call) {
            refusals_.add(element.token.location, "a call as an element of a constant array",
                          "give it a constant of its own");
        }
    }
}

void GodotExpressions::refuse_conversion(const GodotArgument& given, const Type& wanted) {
    refusals_.add(given.expression->token.location,
                  "to convert " + given.type.spelling() + " to " + wanted.spelling(),
                  conversion_cure(given, wanted));
}

void GodotExpressions::check_as(const Expression& expression, const Type& wanted) {
    if (const std::optional<Type> type = check(expression); type && *type != wanted) {
        refuse_conversion({&expression, *type}, wanted);
    }
}

std::optional<Type> GodotExpressions::check(const Expression& expression) {
    const Token& token = expression.token;
    Arguments operands;
    for (const Expression& operand : expression.operands) {
        if (const std::optional<Type> type = check(operand)) {
            operands.push_back({&operand, *type});
        }
    }
    if (operands.size() != expression.operands.size()) {
        return std::nullopt;
    }
    switch (expression.kind) {
    case Kind::literal:
    case Kind::name:
        return expression.type;
    case Kind::construct:
        return check_construct(expression, operands);
    case Kind::call:
        if (std::ranges::find(locals, token.text) != locals.end()) {
            refusals_.add(token.location,
                          "to call " + in_quotes(token.text) + " where a variable has that name",
                          "rename the variable");
        }
        return expression.built_in != nullptr ? check_built_in_call(expression, operands)
                                              : check_own_call(expression, operands);
    case Kind::index:
        return operands[0].type.element();
    case Kind::member:
        if (operands[0].type.is_scalar()) {
            refusals_.add(token.location, "a swizzle of one number",
                          "write a constructor, such as vec3(x)");
        }
        return member_type(operands[0].type, token.text);
    case Kind::length:
        if (!operands[0].type.is_array()) {
            refusals_.add(token.location, "'.length()' of a " + operands[0].type.spelling(),
                          "write " + std::to_string(operands[0].type.rows));
        }
        return expression.type;
    case Kind::prefix:
    case Kind::postfix:
        if (operands[0].type.is_matrix() && !token.is("+")) {
            refusals_.add(token.location, in_quotes(token.text) + " on a matrix",
                          "write m * -1.0, m += 1.0 or the like");
        } else if (token.is("~") && operands[0].type.base == BRUME_UNIFORM_FLOAT) {
            refuse_conversion(operands[0], {BRUME_UNIFORM_INT});
        }
        return operands[0].type;
    case Kind::group:
        return operands[0].type;
    default:
        return check_operator(expression, operands);
    }
}

std::optional<Type> GodotExpressions::check_operator(const Expression& operation,
                                                     const Arguments& operands) {
    const Token& token = operation.token;
    if (token.is(",") || token.is("^^")) {
        refusals_.add(token.location, "the operator " + in_quotes(token.text),
                      token.is(",") ? "write a statement for each part" : "write '!='");
        return std::nullopt;
    }
    const auto sides = std::span(operands).last(2);
    const Type& left = sides[0].type;
    const Type& right = sides[1].type;
    std::optional<Type> type;
    if (operation.kind != Kind::conditional) {
        type = godot_operator_result(operation, left, right);
    } else if (left == right && !left.is_sampler()) {
        type = left;
    }
    if (type) {
        return type;
    }
    const bool keeps_left = operation.kind == Kind::assignment || token.is("<<") || token.is(">>");
    const std::string cure = left.is_array()           ? "compare the elements"
                             : left.is_sampler()       ? "choose with 'if'"
                             : left.base == right.base ? "make both sides vectors"
                             : keeps_left              ? conversion_cure(sides[1], left)
                                                       : widening_cure(sides);
    refusals_.add(
        token.location,
        in_quotes(token.text) + " between " + left.spelling() + " and " + right.spelling(), cure);
    return std::nullopt;
}

std::optional<Type> GodotExpressions::check_construct(const Expression& construct,
                                                      const Arguments& arguments) {
    const Type& type = *construct.type;
    const Location location = construct.token.location;
    if (construct.array.size) {
        check_known(*construct.array.size, "an array size");
    }
    if (construct.token.is("{") && !type.is_array()) {
        refusals_.add(location, "braces for a " + type.spelling(),
                      "write " + type.spelling() + "(...)");
    } else if (!type.is_numeric()) {
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            const bool is_member = !type.is_array() && i < type.structure->members.size();
            const Type wanted = is_member ? type.structure->members[i].type : type.without_array();
            if (arguments[i].type != wanted) {
                refuse_conversion(arguments[i], wanted);
            }
        }
    } else if (!godot_constructs(type, arguments)) {
        const auto misfit = std::ranges::find_if(arguments, [&](const GodotArgument& argument) {
            return argument.type.base != type.base && !argument.fits({type.base});
        });
        const std::string size = std::to_string(type.rows);
        refusals_.add(location, type.spelling() + spell_types(arguments),
                      misfit != arguments.end() ? conversion_cure(*misfit, type)
                      : type.is_matrix()
                          ? "give it " + size + " columns, each a vec" + size
                          : "give it exactly " + size + " component(s), with a swizzle");
    }
    return type;
}

std::optional<Type> GodotExpressions::check_built_in_call(const Expression& call,
                                                          const Arguments& arguments) {
    const Token& name = call.token;
    const std::optional<Type> result = godot_call_result(name.text, arguments);
    if (!result) {
        const std::string cure =
            name.is("mix") && arguments.size() == 3 && arguments[2].type.base == BRUME_UNIFORM_BOOL
                ? "choose with '?'"
                : widening_cure(arguments);
        refusals_.add(name.location, name.text + spell_types(arguments),
                      cure.empty() ? "it has no form for these types, so convert the arguments"
                                   : cure);
        return std::nullopt;
    }
    for (std::size_t i = call.built_in->first_output; i < arguments.size(); ++i) {
        check_output(call.operands[i]);
    }
    if (name.is("textureGather") && arguments.size() == 3 && !is_known(call.operands[2])) {
        refusals_.add(name.location, "a component that it cannot work out", "write the number out");
    }
    if (name.is("ldexp")) { // Godot takes the exponent for an output.
        const Expression* owner = &without_groups(call.operands[1]);
        while (owner->kind == Kind::member || is_array_element(*owner)) {
            owner = &without_groups(owner->operands[0]);
        }
        if (owner->symbol == nullptr || owner->symbol->kind != Symbol::Kind::variable) {
            refusals_.add(name.location, "an exponent for 'ldexp' that is not a variable",
                          "copy it to one");
        }
    }
    return result;
}

// Literals are converted only for a function that has no overloads.
std::optional<Type> GodotExpressions::check_own_call(const Expression& call,
                                                     const Arguments& arguments) {
    const std::vector<const Statement*>& overloads = functions_[call.token.text];
    const auto is_taken = [&](const GodotArgument& argument, const Member& parameter) {
        return overloads.size() == 1 ? argument.fits(parameter.type)
                                     : argument.type == parameter.type;
    };
    for (const Statement* function : overloads) {
        const Symbol& symbol = *function->declarators[0].symbol;
        if (std::ranges::equal(arguments, symbol.members, is_taken)) {
            for (std::size_t i = 0; i < arguments.size(); ++i) {
                check_passing(call.operands[i], function->children[i]);
            }
            return symbol.type;
        }
    }
    const auto [argument, parameter] =
        std::ranges::mismatch(arguments, call.callees[0]->members, is_taken);
    if (argument != arguments.end() && parameter != call.callees[0]->members.end()) {
        refusals_.add(call.token.location, call.token.text + spell_types(arguments),
                      conversion_cure(*argument, parameter->type));
    }
    return std::nullopt;
}

void GodotExpressions::check_passing(const Expression& argument, const Statement& parameter) {
    const Symbol* given = variable_of(argument);
    const Symbol* taker = parameter.declarators[0].symbol;
    const Location location = argument.token.location;
    if (!parameter.direction.empty()) {
        check_output(argument);
    }
    if (given == nullptr) {
        return;
    }
    if (parameter.is_const &&
        (given->kind == Symbol::Kind::uniform || given->kind == Symbol::Kind::input ||
         global_constants_.contains(given))) {
        refusals_.add(location, in_quotes(given->name) + " for a 'const' parameter",
                      "remove 'const' from " + in_quotes(taker->name));
    }
    if (given->type.is_sampler() && given->kind == Symbol::Kind::uniform) {
        pass_sampler(taker, sampler_modes_[given], location);
    } else if (given->type.is_sampler()) {
        passed_on_.emplace(given, taker);
    }
}

void GodotExpressions::check_output(const Expression& argument) {
    const Expression& place = without_groups(argument);
    if (place.kind == Kind::index && !is_array_element(place)) {
        refusals_.add(place.token.location, "an indexed vector or matrix as an output",
                      "pass a variable, and copy it back");
    }
}

void GodotExpressions::pass_sampler(const Symbol* parameter, const std::string& modes,
                                    Location location) {
    const auto [entry, is_first] = sampler_modes_.emplace(parameter, modes);
    if (entry->second != modes) {
        refusals_.add(location,
                      "samplers with different filter or repeat hints for the one parameter " +
                          in_quotes(parameter->name),
                      "give them the same hints, or copy the function");
    }
    for (auto [next, end] = passed_on_.equal_range(parameter); is_first && next != end; ++next) {
        pass_sampler(next->second, modes, location);
    }
}

} // namespace brume::language

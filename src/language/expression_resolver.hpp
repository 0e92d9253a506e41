#pragma once

#include "language/scopes.hpp"

namespace brume::language {

// Ties the names in expressions to what they mean, refuses writes to what is read-only, and gives
// braces and literal arguments the types that their places call for. Throws SourceError.
class ExpressionResolver {
public:
    explicit ExpressionResolver(const Scopes& scopes) : scopes_(scopes) {}

    // The function that expressions are in, which they may not call.
    void enter(const Symbol* function) { function_ = function; }

    // `wanted` is the type that the place calls for, if that is known.
    void resolve(Expression& expression, const std::optional<Type>& wanted = std::nullopt);
    // The same for a value given to a parameter, a member or a uniform.
    void resolve_argument(Expression& expression, const Type& wanted);

    // The suffix's size, which is `count` for []. 0 when there is no suffix.
    std::uint32_t array_size(ArraySuffix& suffix, const Token& name, std::size_t count = 0);

private:
    void resolve_operands(Expression& expression, const std::optional<Type>& wanted);
    void resolve_index(Expression& expression);
    void resolve_list(Expression& list, const std::optional<Type>& wanted);
    void resolve_construct(Expression& construct);
    void resolve_arguments(Expression& construct, const Type& type);
    void resolve_call(Expression& call);
    void resolve_own_call(Expression& call);
    void resolve_built_in_call(Expression& call);
    void resolve_all_but_lists(std::vector<Expression>& expressions);

    const Scopes& scopes_;
    const Symbol* function_ = nullptr;
};

} // namespace brume::language

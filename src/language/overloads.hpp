// Just enough type inference to tell which overload a call means.
#pragma once

#include "language/syntax.hpp"

namespace brume::language {

// The literal in 2, -2 or (2u); null for anything else.
[[nodiscard]] const Expression* integer_literal(const Expression& expression);

// The type of a struct's member, or of a swizzle.
[[nodiscard]] std::optional<Type> member_type(const Type& owner, const std::string& name);

// The type of an operator's or a built-in function's result, if its operands' types settle it.
[[nodiscard]] std::optional<Type> infer_type(const Expression& expression);

// The element type of braces, from the first element whose type is known.
[[nodiscard]] std::optional<Type> infer_element_type(const Expression& list);

// The overloads that take the arguments with no conversion but of literals, as far as the
// arguments' types are known. If all are known, that is at most one.
[[nodiscard]] std::vector<const Symbol*>
matching_overloads(std::vector<const Symbol*> overloads, const std::vector<Expression>& arguments);

} // namespace brume::language

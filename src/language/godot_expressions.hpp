#pragma once

#include "language/godot_forms.hpp"
#include "language/godot_refusals.hpp"

#include <set>

namespace brume::language {

// Works out the types of resolved expressions as Godot does, and notes what it would refuse.
class GodotExpressions {
public:
    explicit GodotExpressions(GodotRefusals& refusals) : refusals_(refusals) {}

    // Gives nothing if a part of it is refused, or is wrong in GLSL too.
    std::optional<Type> check(const Expression& expression);
    // For a place that takes only that type.
    void check_as(const Expression& expression, const Type& wanted);
    // For the size of an array, a range's end and the like, which Godot's parser must work out.
    void check_known(const Expression& expression, const char* role);
    void check_constant(const Expression& initialiser);

    // Its caller tells it of names as they are declared.
    void declare_function(const Statement& function);
    void declare_constant(const Declarator& constant, bool is_global);
    void declare_sampler(const Symbol* uniform, const std::string& modes);
    std::vector<std::string> locals; // Those in scope, without the parameters.

private:
    using Arguments = std::vector<GodotArgument>;

    std::optional<Type> check_operator(const Expression& operation, const Arguments& operands);
    std::optional<Type> check_construct(const Expression& construct, const Arguments& arguments);
    std::optional<Type> check_built_in_call(const Expression& call, const Arguments& arguments);
    std::optional<Type> check_own_call(const Expression& call, const Arguments& arguments);
    void check_passing(const Expression& argument, const Statement& parameter);
    void check_output(const Expression& argument);
    void pass_sampler(const Symbol* parameter, const std::string& modes, Location location);
    void refuse_conversion(const GodotArgument& given, const Type& wanted);
    [[nodiscard]] bool is_known(const Expression& expression) const;

    GodotRefusals& refusals_;
    std::map<std::string, std::vector<const Statement*>> functions_;
    std::set<const Symbol*> known_constants_;
    std::set<const Symbol*> global_constants_;
    // Each sampler's filter and repeat hints. A parameter has those of the first that it is given.
    std::map<const Symbol*, std::string> sampler_modes_;
    std::multimap<const Symbol*, const Symbol*> passed_on_; // From a parameter to a parameter.
};

} // namespace brume::language

// Declares a shader's names, statement by statement.
#include "language/constants.hpp"
#include "language/expression_resolver.hpp"
#include "language/limits.hpp"
#include "language/program.hpp"
#include "language/uniform_hints.hpp"

#include <algorithm>

namespace brume::language {
namespace {

void refuse_sampler(const Type& type, const Token& name) {
    if (type.is_sampler()) {
        throw SourceError(name.location, in_quotes(name.text) + " cannot be a sampler: only "
                                                                "uniforms and 'in' parameters can");
    }
}

// Notes what is known of a constant's value, for array sizes and loop bounds.
void remember_value(Symbol& symbol, const Expression& initialiser) {
    symbol.constness = initialiser.constness;
    symbol.value = converted(evaluate(initialiser), symbol.type);
    if (symbol.type.is_array() && initialiser.kind == Expression::Kind::construct) {
        for (const Expression& element : initialiser.operands) {
            symbol.elements.push_back(converted(evaluate(element), symbol.type.element()));
        }
    }
}

class Resolver {
public:
    explicit Resolver(Program& program)
        : program_(program), scopes_(program.symbols, program.mangler), expressions_(scopes_) {}

    void resolve(Statement& statement) {
        switch (statement.kind) {
        case Statement::Kind::declaration:
            variables(statement);
            break;
        case Statement::Kind::uniform:
            uniforms(statement);
            break;
        case Statement::Kind::structure:
            structure(statement);
            break;
        case Statement::Kind::function:
            function(statement);
            break;
        case Statement::Kind::block:
            scopes_.open();
            resolve_children(statement);
            scopes_.close();
            break;
        case Statement::Kind::for_loop:
            scopes_.open();
            resolve(statement.children[0]);
            resolve_optional(statement.value.get());
            resolve_optional(statement.step.get());
            resolve_scoped(statement.children[1]);
            scopes_.close();
            break;
        case Statement::Kind::jump:
            resolve_optional(statement.value.get(), result_type_);
            break;
        default:
            resolve_optional(statement.value.get());
            for (Statement& child : statement.children) {
                resolve_scoped(child);
            }
        }
    }

private:
    void resolve_optional(Expression* expression, const std::optional<Type>& wanted = {}) {
        if (expression != nullptr) {
            expressions_.resolve(*expression, wanted);
        }
    }

    void resolve_scoped(Statement& statement) {
        scopes_.open();
        resolve(statement);
        scopes_.close();
    }

    void resolve_children(Statement& block) {
        for (Statement& child : block.children) {
            if (child.kind == Statement::Kind::label) { // Each case is a scope of its own.
                scopes_.close();
                scopes_.open();
            }
            resolve(child);
        }
    }

    // The type before the names. With [], its array_size is left for each initialiser to give.
    Type common_type(Statement& statement) {
        Type type = scopes_.type(statement.token);
        if (statement.array.size) {
            type.array_size =
                expressions_.array_size(statement.array, statement.declarators[0].name);
        }
        return type;
    }

    // Also resolves the initialiser, which may be what gives an array its size.
    Type declared_type(const Statement& statement, Type type, Declarator& declarator) {
        const Token& name = declarator.name;
        if (type.is_void()) {
            throw SourceError(name.location, in_quotes(name.text) + " cannot be void");
        }
        if (statement.array.is_present && declarator.array.is_present) {
            throw SourceError(name.location,
                              in_quotes(name.text) + " cannot be an array of arrays");
        }
        if (declarator.array.size) {
            type.array_size = expressions_.array_size(declarator.array, name);
        }
        const bool is_unsized =
            !type.is_array() && (statement.array.is_present || declarator.array.is_present);
        type.array_size += is_unsized ? 1 : 0;
        Expression* initialiser = declarator.initialiser.get();
        if (initialiser != nullptr && statement.kind == Statement::Kind::uniform) {
            expressions_.resolve_argument(*initialiser, type);
        } else {
            resolve_optional(initialiser, type);
        }
        if (is_unsized) {
            ArraySuffix empty{.is_present = true};
            const bool is_known = initialiser != nullptr && initialiser->type;
            type.array_size =
                expressions_.array_size(empty, name, is_known ? initialiser->type->array_size : 0);
        }
        check_limit(type.words(), limits::variable_words, name.location,
                    "a variable holds too many numbers");
        total_words_ += type.words();
        check_limit(total_words_, limits::total_words, name.location,
                    "the shader's variables hold too many numbers");
        return type;
    }

    void variables(Statement& statement) {
        const Type common = common_type(statement);
        for (Declarator& declarator : statement.declarators) {
            const Token& name = declarator.name;
            const Type type = declared_type(statement, common, declarator);
            refuse_sampler(type, name);
            Symbol& symbol = declare_variable(statement, declarator, type);
            if (!statement.is_const) {
                continue;
            }
            if (!declarator.initialiser) {
                throw SourceError(name.location,
                                  in_quotes(name.text) + " is const and needs a value");
            }
            remember_value(symbol, *declarator.initialiser);
            if (scopes_.is_global() && symbol.constness == Constness::varying) {
                throw SourceError(
                    name.location,
                    "the value of " + in_quotes(name.text) +
                        " must be constant: no uniforms, TIME or functions of your own");
            }
        }
    }

    Symbol& declare_variable(const Statement& statement, Declarator& declarator, const Type& type) {
        const Symbol::Kind kind = statement.kind == Statement::Kind::uniform ? Symbol::Kind::uniform
                                  : statement.is_const || type.is_sampler()
                                      ? Symbol::Kind::constant
                                      : Symbol::Kind::variable;
        Symbol& symbol = scopes_.declare(kind, declarator.name, type);
        declarator.symbol = &symbol;
        return symbol;
    }

    void uniforms(Statement& statement) {
        const Type common = common_type(statement);
        for (Declarator& declarator : statement.declarators) {
            const Type type = declared_type(statement, common, declarator);
            for (Hint& hint : declarator.hints) {
                for (Expression& number : hint.numbers) {
                    expressions_.resolve(number);
                }
            }
            declare_variable(statement, declarator, type);
            uniform_words_ += type.words();
            check_limit(uniform_words_, pack::max_shader_words, declarator.name.location,
                        "the shader's uniforms hold too many numbers");
            program_.uniforms.push_back(describe_uniform(statement, declarator, program_.warnings));
        }
    }

    void structure(Statement& statement) {
        const Token& name = statement.declarators[0].name;
        Symbol described;
        for (Statement& declaration : statement.children) {
            const Type common = common_type(declaration);
            for (Declarator& member : declaration.declarators) {
                add_member(described, member, declared_type(declaration, common, member));
            }
        }
        check_limit(described.struct_depth, limits::nesting, name.location,
                    "structs are nested too deeply");
        Symbol& symbol = scopes_.declare(Symbol::Kind::structure, name, {});
        symbol.type = {.rows = 0, .structure = &symbol};
        symbol.members = std::move(described.members);
        symbol.struct_words = described.struct_words;
        symbol.struct_depth = described.struct_depth;
        statement.declarators[0].symbol = &symbol;
    }

    static void add_member(Symbol& structure, const Declarator& member, const Type& type) {
        const Token& name = member.name;
        refuse_sampler(type, name);
        if (member.initialiser) {
            throw SourceError(name.location,
                              "member " + in_quotes(name.text) + " cannot have a value");
        }
        if (std::ranges::count(structure.members, name.text, &Member::name) != 0) {
            throw SourceError(name.location, in_quotes(name.text) + " is already declared");
        }
        structure.members.push_back({name.text, type});
        check_limit(structure.members.size(), limits::parameters, name.location,
                    "too many members");
        structure.struct_words += type.words();
        if (type.structure != nullptr) {
            structure.struct_depth =
                std::max(structure.struct_depth, type.structure->struct_depth + 1);
        }
    }

    void function(Statement& statement) {
        const Token& name = statement.declarators[0].name;
        check_limit(++function_count_, limits::functions, name.location, "too many functions");
        const std::size_t parameter_count = statement.children.size() - 1;
        check_limit(parameter_count, limits::parameters, name.location, "too many parameters");
        Type result = scopes_.type(statement.token);
        result.array_size = expressions_.array_size(statement.array, name);
        refuse_sampler(result, name);
        check_limit(result.words(), limits::variable_words, name.location,
                    "a value holds too many numbers");
        if (name.is("fog")) {
            if (!result.is_void() || parameter_count != 0) {
                throw SourceError(name.location, "'fog' must be declared as 'void fog()'");
            }
            program_.fog = &statement;
            scopes_.open_fog();
        } else {
            scopes_.open();
        }
        Symbol& symbol = scopes_.declare(Symbol::Kind::function, name, result);
        statement.declarators[0].symbol = &symbol;
        for (Statement& declaration : std::span(statement.children).first(parameter_count)) {
            symbol.members.push_back(parameter(declaration));
        }
        result_type_ = result;
        expressions_.enter(&symbol);
        resolve_children(statement.children.back());
        expressions_.enter(nullptr);
        scopes_.close();
    }

    Member parameter(Statement& declaration) {
        Declarator& declarator = declaration.declarators[0];
        const Type type = declared_type(declaration, common_type(declaration), declarator);
        const bool is_output = !declaration.direction.empty();
        if (is_output) {
            refuse_sampler(type, declarator.name);
        }
        declare_variable(declaration, declarator, type);
        return {declarator.name.text, type, is_output};
    }

    Program& program_;
    Scopes scopes_;
    ExpressionResolver expressions_;
    Type result_type_;
    std::uint64_t total_words_ = 0;
    std::uint64_t uniform_words_ = 0;
    std::size_t function_count_ = 0;
};

} // namespace

void resolve_names(Program& program) {
    Resolver resolver(program);
    for (Statement& item : program.items) {
        resolver.resolve(item);
    }
}

} // namespace brume::language

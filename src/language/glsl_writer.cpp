#include "language/glsl_writer.hpp"

#include "language/built_ins.hpp"
#include "language/constants.hpp"
#include "language/limits.hpp"
#include "language/overloads.hpp"
#include "language/portable_operations.hpp"
#include "pack/uniforms.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <utility>

namespace brume::language {
namespace {

// By Unbound.
constexpr std::array unbound_colors = {"vec4(1)", "vec4(0, 0, 0, 1)", "vec4(0)",
                                       "vec4(0.5, 0.5, 1, 1)"};

std::string spell_number(double number, brume_uniform_type base) {
    if (base == BRUME_UNIFORM_BOOL) {
        return number != 0 ? "true" : "false";
    }
    if (base != BRUME_UNIFORM_FLOAT) {
        return std::to_string(static_cast<std::int64_t>(number)) +
               (base == BRUME_UNIFORM_UINT ? "u" : "");
    }
    std::array<char, 32> digits{};
    const auto end = std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                   std::chars_format::scientific);
    return {digits.data(), end.ptr};
}

bool is_uniform_array(const Expression& expression) {
    const Symbol* symbol = expression.symbol;
    return symbol != nullptr && symbol->kind == Symbol::Kind::uniform && symbol->type.is_array();
}

bool is_label(const Statement& statement) {
    return statement.kind == Statement::Kind::label;
}

bool ends_in_jump(const Statement& statement) {
    return statement.kind == Statement::Kind::jump ||
           (statement.kind == Statement::Kind::block && !statement.children.empty() &&
            ends_in_jump(statement.children.back()));
}

// Whether the statements of one case may run on into those of the next.
bool falls_through(std::span<const Statement> body) {
    return std::ranges::adjacent_find(body, [](const Statement& before, const Statement& after) {
               return is_label(after) && !is_label(before) && !ends_in_jump(before);
           }) != body.end();
}

class Writer {
public:
    Writer(Program& program, const pack::Block& own, const pack::Block& globals)
        : program_(program), own_(own), globals_(globals) {}

    Translation run() {
        output_.origins.emplace_back();
        for (const UniformDeclaration& uniform : program_.uniforms) {
            write_uniform(uniform);
        }
        for (const Statement& item : program_.items) {
            write(item);
        }
        if (program_.fog != nullptr) {
            output_.entry = program_.fog->declarators[0].symbol->glsl;
        }
        if (!program_.shortcut.factors.empty()) {
            write_shortcut(program_.shortcut);
        }
        output_.glsl += '\n';
        for (const std::string_view definitions : definitions_) {
            output_.glsl.insert(0, definitions);
            output_.origins.insert(output_.origins.begin(), std::ranges::count(definitions, '\n'),
                                   Location{});
        }
        return std::move(output_);
    }

private:
    // Writes the pieces in turn. A Location starts a new line, unless this one is from there too.
    template <typename... Pieces>
    void put(const Pieces&... pieces) {
        (write(pieces), ...);
    }

    void write(std::string_view text) { output_.glsl.append(text).push_back(' '); }

    void write(Location location) {
        if (output_.origins.back() != location) {
            output_.glsl += '\n';
            output_.origins.push_back(location);
        }
        check_limit(output_.glsl.size(), limits::glsl_bytes, location,
                    "the shader translates to too many bytes");
    }

    void write(const Type& type) {
        if (type.is_sampler()) {
            auto& modes = output_.sampler_modes.at(type.base - BRUME_UNIFORM_SAMPLER_2D);
            modes = modes.value_or(0);
        }
        const std::string name = type.without_array().spelling();
        write(type.structure != nullptr ? type.structure->glsl
              : type.is_sampler()       ? "gd_" + name
                                        : name);
        if (type.is_array()) {
            put("[", std::to_string(type.array_size), "]");
        }
    }

    void write(const std::unique_ptr<Expression>& expression) {
        if (expression) {
            write(*expression);
        }
    }

    // Struct members that look like swizzles keep their names, so neither need be told apart.
    const std::string& member_name(const std::string& name) {
        return swizzle_components(name).empty() ? program_.mangler.shared(name) : name;
    }

    // A uniform becomes a function that loads it; an array, one that loads an element as well.
    void write_uniform(const UniformDeclaration& uniform) {
        const pack::Uniform& description = uniform.description;
        const Symbol& symbol = *uniform.symbol;
        const Type element = symbol.type.without_array();
        const auto fields = pack::find_fields(description.is_global ? globals_ : own_, symbol.name);
        const auto field = std::ranges::find(fields, description.type, &pack::Field::type);
        put(element, symbol.glsl, symbol.type.is_array() ? "(int i) {" : "() { const int i = 0;",
            "uint first =", description.is_global ? "" : "fog_point.uniforms +",
            std::to_string(field->word_offset), "+ i *", std::to_string(element.components()),
            "; return", element, "(");
        for (std::uint32_t word = 0; word < element.components(); ++word) {
            put(word == 0 ? "" : ",", element.base == BRUME_UNIFORM_FLOAT ? "uintBitsToFloat" : "",
                "(uniform_words[first +", std::to_string(word), "])");
        }
        if (element.is_sampler()) {
            *output_.sampler_modes.at(element.base - BRUME_UNIFORM_SAMPLER_2D) |=
                1U << uniform.sampler_mode;
            put(",", std::to_string(uniform.sampler_mode), ",",
                unbound_colors.at(static_cast<std::size_t>(uniform.unbound)));
        }
        put("); }");
        if (symbol.type.is_array()) {
            put(symbol.type, symbol.glsl, "() {", symbol.type, "whole;",
                "for (int i = 0; i < whole.length(); i++) { whole[i] =", symbol.glsl,
                "(i); } return whole; }");
        }
    }

    void write(const Expression& expression) {
        using enum Expression::Kind;
        const Token& token = expression.token;
        const auto& operands = expression.operands;
        if (expression.converted_to || expression.kind == literal) {
            write_literal(expression);
            return;
        }
        switch (expression.kind) {
        case name:
            put(token.location, expression.symbol->glsl,
                expression.symbol->kind == Symbol::Kind::uniform ? "()" : "");
            break;
        case group:
            put(token.location, "(", operands[0], ")");
            break;
        case prefix:
            put(token.location, token.text, operands[0]);
            break;
        case postfix:
            put(operands[0], token.location, token.text);
            break;
        case conditional:
            put(operands[0], token.location, "?", operands[1], ":", operands[2]);
            break;
        case index:
            write_index(expression);
            break;
        case member:
            put(operands[0], token.location, ".", member_name(token.text));
            break;
        case length:
            write_length(operands[0]);
            break;
        case call:
        case construct:
            write_call(expression);
            break;
        default:
            write_binary(expression);
        }
    }

    // glslang folds % as C does, and what it folds must stay a constant expression.
    void write_binary(const Expression& expression) {
        const Token& token = expression.token;
        const auto& operands = expression.operands;
        if (token.is("%=") || (token.is("%") && expression.constness != Constness::folded)) {
            definitions_.insert(remainder_glsl);
            put(token.is("%") ? "gd_remainder(" : "gd_assign_remainder(", operands[0], ",",
                operands[1], token.location, ")");
        } else {
            put(operands[0], token.location, token.text, operands[1]);
        }
    }

    void write_literal(const Expression& expression) {
        const Token& token =
            (expression.converted_to ? *integer_literal(expression) : expression).token;
        std::optional<Constant> value = Constant{*expression.type, {expression.number}};
        if (expression.converted_to) {
            value = evaluate(expression);
        }
        if (!value || (value->type.base != BRUME_UNIFORM_FLOAT && value->numbers[0] > UINT32_MAX)) {
            throw SourceError(token.location, in_quotes(token.text) + " does not fit in 32 bits");
        }
        put(token.location, spell_number(value->numbers[0], value->type.base));
    }

    void write_call(const Expression& call) {
        put(call.token.location);
        if (call.kind == Expression::Kind::construct) {
            put(*call.type);
        } else if (call.built_in != nullptr) {
            const bool is_replaced =
                call.built_in->is_replaced && call.constness != Constness::folded;
            if (is_replaced && (call.token.is("isnan") || call.token.is("isinf"))) {
                definitions_.insert(float_tests_glsl);
            }
            put((is_replaced ? "gd_" : "") + call.token.text);
        } else {
            put(call.callees[0]->glsl);
        }
        put("(");
        for (const Expression& argument : call.operands) {
            put(&argument == call.operands.data() ? "" : ",", argument);
        }
        put(call.token.location, ")"); // glslang blames the line of this bracket.
    }

    // An index that glslang cannot check is clamped into range.
    void write_index(const Expression& expression) {
        const Expression& indexed = without_groups(expression.operands[0]);
        const Expression& subscript = expression.operands[1];
        const Location location = expression.token.location;
        const bool is_load = is_uniform_array(indexed);
        if (is_load) {
            put(location, indexed.symbol->glsl, "(");
        } else {
            put(expression.operands[0], location, "[");
        }
        if (is_measuring_) {
            put("0");
        } else if (subscript.constness == Constness::folded && !is_load) {
            put(subscript);
        } else {
            put("gd_clamp_index((", subscript, "),");
            write_length(expression.operands[0]);
            put(location, ")");
        }
        put(is_load ? ")" : "]");
    }

    // GLSL does not run what it takes the length of, so writing that again repeats no side effect.
    void write_length(const Expression& measured) {
        if (measured.type && measured.type->is_array()) {
            put(std::to_string(measured.type->array_size));
            return;
        }
        const bool was_measuring = std::exchange(is_measuring_, true);
        put(measured, ".length()");
        is_measuring_ = was_measuring;
    }

    void write(const Statement& statement) {
        using enum Statement::Kind;
        const auto& children = statement.children;
        put(statement.token.location);
        switch (statement.kind) {
        case block:
            put("{");
            write_all(children);
            put("}");
            break;
        case expression:
            put(statement.value, ";");
            break;
        case declaration:
            for (const Declarator& declarator : statement.declarators) {
                put(declarator);
            }
            break;
        case uniform:
            break;
        case structure:
            write_structure(*statement.declarators[0].symbol);
            break;
        case function:
            write_function(statement);
            break;
        case branch:
            put("if (", statement.value, ") {", children[0], "}");
            if (children.size() > 1) {
                put("else {", children[1], "}");
            }
            break;
        case for_loop:
            put("{", children[0], statement.token.location, "for (;");
            write_condition(statement);
            put(";", statement.step, ") {", children[1], "} }");
            break;
        case while_loop:
            put("while (");
            write_condition(statement);
            put(") {", children[0], "}");
            break;
        case do_loop:
            put("do {", children[0], "} while (");
            write_condition(statement);
            put(");");
            break;
        case selection:
            write_switch(statement);
            break;
        case label:
            put(statement.token.text, statement.value, ":");
            break;
        case jump:
            put(statement.token.text, statement.value, ";");
            break;
        }
    }

    void write_all(std::span<const Statement> statements) {
        for (const Statement& statement : statements) {
            write(statement);
        }
    }

    // WGSL has no fall-through. So one switch numbers the label that is chosen, and then all that
    // follows that label runs in a second, which is there for `break` to leave.
    void write_switch(const Statement& selection) {
        const std::span<const Statement> body = selection.children[0].children;
        if (!falls_through(body) || !is_label(body.front())) { // glslang refuses the latter.
            put("switch (", selection.value, ") {");
            write_all(body);
            put(body.empty() ? "" : "break;", selection.token.location, "}");
            return;
        }
        put("{ int gd_chosen =", std::to_string(body.size()), "; switch (", selection.value, ") {");
        for (std::size_t i = 0; i < body.size(); ++i) {
            if (is_label(body[i])) {
                put(body[i], "gd_chosen =", std::to_string(i), "; break;");
            }
        }
        put(selection.token.location, "} switch (0) { default: {");
        for (std::size_t i = 0; i < body.size(); ++i) {
            if (is_label(body[i])) {
                put("} if (gd_chosen <=", std::to_string(i), ") {");
            } else {
                put(body[i]);
            }
        }
        put("} break; } }");
    }

    void write_condition(const Statement& loop) {
        if (loop.iteration_cost == 0) {
            put(loop.value);
        } else {
            put("gd_keep_looping((", loop.value, loop.value ? ")," : "true),",
                std::to_string(loop.iteration_cost), ")");
        }
    }

    // The resolver guards constants against writes, so GLSL needs `const` only in order to fold.
    void write(const Declarator& declarator) {
        const Symbol& symbol = *declarator.symbol;
        put(declarator.name.location, symbol.constness == Constness::folded ? "const" : "",
            symbol.type, symbol.glsl, "=", declarator.initialiser,
            declarator.initialiser ? ";" : "{};");
    }

    // It comes last, so that a mistake is reported from fog() itself.
    void write_shortcut(const Shortcut& shortcut) {
        const std::string fog = std::exchange(output_.entry, output_.entry + "_unless_empty");
        put("void", output_.entry, "() {");
        for (const Declarator* local : shortcut.locals) {
            put(*local);
        }
        for (const Expression* factor : shortcut.factors) {
            put("if (float((", *factor, ")) == 0.0) { return; }");
        }
        put(fog, "(); }");
    }

    void write_structure(const Symbol& structure) {
        put("struct", structure.glsl, "{");
        for (const Member& member : structure.members) {
            put(member.type, member_name(member.name), ";");
        }
        put("};");
    }

    void write_function(const Statement& statement) {
        const Declarator& function = statement.declarators[0];
        const auto parameters = std::span(statement.children).first(statement.children.size() - 1);
        put(function.name.location, function.symbol->type, function.symbol->glsl, "(");
        for (const Statement& parameter : parameters) {
            const Symbol& symbol = *parameter.declarators[0].symbol;
            put(&parameter == parameters.data() ? "" : ",", parameter.direction, symbol.type,
                symbol.glsl);
        }
        put(") {");
        for (const Statement& parameter : parameters) {
            const Symbol& symbol = *parameter.declarators[0].symbol;
            if (parameter.direction == "out") {
                put("{", symbol.type, "zero = {};", symbol.glsl, "= zero; }");
            }
        }
        write_all(statement.children.back().children);
        put("}");
    }

    Program& program_;
    const pack::Block& own_;
    const pack::Block& globals_;
    Translation output_;
    std::set<std::string_view> definitions_; // Those of portable_operations.hpp that are in use.
    bool is_measuring_ = false;
};

} // namespace

Translation write_glsl(Program& program, const pack::Block& own, const pack::Block& globals) {
    return Writer(program, own, globals).run();
}

} // namespace brume::language

// What names mean at a place in a shader.
#pragma once

#include "language/syntax.hpp"

#include <deque>
#include <unordered_map>

namespace brume::language {

// Gives a shader's names stand-ins that are legal in GLSL and clash with nothing, and reads them
// back out of glslang's messages.
class Mangler {
public:
    explicit Mangler(std::uint32_t shader) : prefix_("s" + std::to_string(shader) + "_") {}

    // A stand-in that no other call returns.
    [[nodiscard]] std::string unique(const std::string& name);
    // The same stand-in for each call with this name: for members, and for overloads.
    [[nodiscard]] const std::string& shared(const std::string& name);
    // The author's name for a stand-in; any other word as it is.
    [[nodiscard]] std::string_view original(std::string_view word) const;

private:
    std::string prefix_;
    std::vector<std::string> originals_;
    std::unordered_map<std::string, std::string> shared_;
};

// Values, structs and functions have separate names, so `step` can be a uniform and stay callable.
class Scopes {
public:
    // Declares the built-in values that every function has. Symbols are kept in `symbols`.
    Scopes(std::deque<Symbol>& symbols, Mangler& mangler);

    void open() { scopes_.emplace_back(); }
    void close() { scopes_.pop_back(); }
    // Opens the scope of fog(), with the built-in values that only it has.
    void open_fog();
    [[nodiscard]] bool is_global() const { return scopes_.size() == 1; }

    // Throws SourceError if the scope has the name already, unless both are functions.
    Symbol& declare(Symbol::Kind kind, const Token& name, const Type& type);

    // These two throw SourceError for an unknown name.
    [[nodiscard]] const Symbol& value(const Token& name) const;
    [[nodiscard]] Type type(const Token& name) const;

    [[nodiscard]] const Symbol* find_structure(const std::string& name) const;
    [[nodiscard]] const std::vector<const Symbol*>& overloads(const std::string& name) const;
    [[nodiscard]] std::vector<std::string_view> function_names() const;

private:
    using Table = std::unordered_map<std::string, const Symbol*>;
    struct Scope {
        Table values;
        Table structures;
    };

    [[nodiscard]] const Symbol* find(Table Scope::* table, const std::string& name) const;
    [[nodiscard]] std::vector<std::string_view> names(Table Scope::* table) const;

    std::deque<Symbol>& symbols_;
    Mangler& mangler_;
    std::vector<Scope> scopes_;
    Scope fog_scope_;
    std::unordered_map<std::string, std::vector<const Symbol*>> functions_;
};

// "unknown KIND 'name'", with advice or the nearest of the known names.
[[nodiscard]] SourceError unknown(const char* kind, const Token& name,
                                  const std::vector<std::string_view>& known);

} // namespace brume::language

#include "language/scopes.hpp"

#include "language/built_ins.hpp"
#include "language/limits.hpp"

#include <charconv>
#include <numbers>

namespace brume::language {

std::string Mangler::unique(const std::string& name) {
    originals_.push_back(name);
    return prefix_ + std::to_string(originals_.size() - 1);
}

const std::string& Mangler::shared(const std::string& name) {
    std::string& stand_in = shared_[name];
    if (stand_in.empty()) {
        stand_in = unique(name);
    }
    return stand_in;
}

std::string_view Mangler::original(std::string_view word) const {
    std::size_t number = originals_.size();
    if (word.starts_with(prefix_)) {
        std::from_chars(word.data() + prefix_.size(), word.data() + word.size(), number);
    }
    return number < originals_.size() ? originals_[number] : word;
}

Scopes::Scopes(std::deque<Symbol>& symbols, Mangler& mangler)
    : symbols_(symbols), mangler_(mangler), scopes_(1) {
    using enum Symbol::Kind;
    const auto add = [&](Scope& scope, Symbol::Kind kind, const char* name, const char* glsl,
                         std::uint32_t rows) -> Symbol& {
        Symbol& symbol = symbols_.emplace_back(Symbol{kind, name, glsl, {.rows = rows}});
        scope.values[name] = &symbol;
        return symbol;
    };
    const auto add_constant = [&](const char* name, const char* glsl, double number) {
        Symbol& symbol = add(scopes_[0], input, name, glsl, 1);
        symbol.constness = Constness::folded;
        symbol.value = Constant{{}, {number}};
    };
    add_constant("PI", "gd_PI", std::numbers::pi);
    add_constant("TAU", "gd_TAU", 2 * std::numbers::pi);
    add_constant("E", "gd_E", std::numbers::e);
    add(scopes_[0], input, "TIME", "fog_point.time", 1);
    add(fog_scope_, input, "WORLD_POSITION", "fog_point.world_position", 3);
    add(fog_scope_, input, "OBJECT_POSITION", "fog_point.object_position", 3);
    add(fog_scope_, input, "SIZE", "fog_point.size", 3);
    add(fog_scope_, input, "UVW", "fog_point.uvw", 3);
    add(fog_scope_, input, "SDF", "fog_point.sdf", 1);
    add(fog_scope_, output, "DENSITY", "fog_result.density", 1);
    add(fog_scope_, output, "ALBEDO", "fog_result.albedo", 3);
    add(fog_scope_, output, "EMISSION", "fog_result.emission", 3);
}

void Scopes::open_fog() {
    scopes_.push_back(fog_scope_);
}

Symbol& Scopes::declare(Symbol::Kind kind, const Token& name, const Type& type) {
    Symbol& symbol = symbols_.emplace_back(Symbol{kind, name.text, {}, type});
    if (kind == Symbol::Kind::function) {
        symbol.glsl = mangler_.shared(name.text);
        auto& overloads = functions_[name.text];
        overloads.push_back(&symbol);
        check_limit(overloads.size(), limits::overloads, name.location,
                    "too many functions have this name");
        return symbol;
    }
    symbol.glsl = mangler_.unique(name.text);
    Scope& scope = scopes_.back();
    Table& table = kind == Symbol::Kind::structure ? scope.structures : scope.values;
    const auto [entry, is_new] = table.emplace(name.text, &symbol);
    const Symbol::Kind first = entry->second->kind;
    if (first == Symbol::Kind::input || first == Symbol::Kind::output ||
        (is_global() && fog_scope_.values.contains(name.text))) {
        throw SourceError(name.location,
                          in_quotes(name.text) + " is built in, and cannot be declared again");
    }
    if (!is_new) {
        throw SourceError(name.location, in_quotes(name.text) + " is already declared");
    }
    return symbol;
}

const Symbol* Scopes::find(Table Scope::* table, const std::string& name) const {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
        if (const auto found = ((*scope).*table).find(name); found != ((*scope).*table).end()) {
            return found->second;
        }
    }
    return nullptr;
}

std::vector<std::string_view> Scopes::names(Table Scope::* table) const {
    std::vector<std::string_view> names;
    for (const Scope& scope : scopes_) {
        for (const auto& entry : scope.*table) {
            names.emplace_back(entry.first);
        }
    }
    return names;
}

const Symbol& Scopes::value(const Token& name) const {
    if (const Symbol* symbol = find(&Scope::values, name.text)) {
        return *symbol;
    }
    if (fog_scope_.values.contains(name.text)) {
        throw SourceError(name.location,
                          in_quotes(name.text) + " exists only in fog(); pass it as an argument");
    }
    throw unknown("name", name, names(&Scope::values));
}

Type Scopes::type(const Token& name) const {
    if (const Symbol* structure = find_structure(name.text)) {
        return structure->type;
    }
    if (const std::optional<Type> type = built_in_type(name.text)) {
        return *type;
    }
    throw unknown("type", name, names(&Scope::structures));
}

const Symbol* Scopes::find_structure(const std::string& name) const {
    return find(&Scope::structures, name);
}

const std::vector<const Symbol*>& Scopes::overloads(const std::string& name) const {
    static const std::vector<const Symbol*> none;
    const auto found = functions_.find(name);
    return found == functions_.end() ? none : found->second;
}

std::vector<std::string_view> Scopes::function_names() const {
    std::vector<std::string_view> names;
    for (const auto& entry : functions_) {
        names.emplace_back(entry.first);
    }
    for (const BuiltInFunction& function : built_in_functions()) {
        names.push_back(function.name);
    }
    return names;
}

SourceError unknown(const char* kind, const Token& name,
                    const std::vector<std::string_view>& known) {
    const std::string advice = advice_for(name.text);
    return {name.location, std::string("unknown ") + kind + " " + in_quotes(name.text) +
                               (advice.empty() ? suggestion(name.text, known) : advice)};
}

} // namespace brume::language

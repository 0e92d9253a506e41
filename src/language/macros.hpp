#pragma once

#include "language/godot_refusals.hpp"
#include "language/lexer.hpp"

#include <span>
#include <unordered_map>

namespace brume::language {

// The macros that are defined, and their expansion by C's rules.
class Macros {
public:
    explicit Macros(GodotRefusals& refusals) : refusals_(refusals) {}

    // `definition` is what follows #define, starting with a word.
    void define(std::span<const Token> definition);
    void undefine(const std::string& name) { macros_.erase(name); }
    [[nodiscard]] bool is_defined(const std::string& name) const { return macros_.contains(name); }

    // Tokens from a macro's body take the location of its use.
    [[nodiscard]] std::vector<Token> expand(std::span<const Token> tokens, int depth = 0);

private:
    struct Macro {
        bool takes_arguments = false;
        std::vector<std::string> parameters;
        std::vector<Token> body;
        bool is_expanding = false;
    };
    using Arguments = std::vector<std::vector<Token>>;

    bool skip_markers(std::vector<Token>& pending);
    Arguments read_arguments(const Macro& macro, const Token& use, std::vector<Token>& pending);
    std::vector<Token> substitute(const Macro& macro, const Token& use, const Arguments& arguments,
                                  int depth);
    void count_work(const Token& token, Location use);

    GodotRefusals& refusals_;
    std::unordered_map<std::string, Macro> macros_;
    std::size_t work_ = 0;
};

} // namespace brume::language

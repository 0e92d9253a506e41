#include "language/macros.hpp"

#include "language/limits.hpp"

#include <algorithm>
#include <optional>

namespace brume::language {
namespace {

// Replaces the last token with what it and `right` spell together.
void paste(std::vector<Token>& tokens, const Token& right, Location use) {
    const std::string joined = tokens.back().text + right.text;
    tokens.pop_back();
    for (Token& token : tokenise(joined, use)) {
        token.starts_line = false;
        tokens.push_back(std::move(token));
    }
}

} // namespace

void Macros::define(std::span<const Token> definition) {
    const Token& name = definition.front();
    auto rest = definition.subspan(1);
    Macro macro;
    macro.takes_arguments = !rest.empty() && rest[0].is("(") && !rest[0].follows_space;
    if (macro.takes_arguments) {
        rest = rest.subspan(1);
        while (rest.size() >= 2 && rest[0].is_word() && (rest[1].is(",") || rest[1].is(")"))) {
            macro.parameters.push_back(rest[0].text);
            rest = rest.subspan(rest[1].is(",") ? 2 : 1);
        }
        if (rest.empty() || !rest[0].is(")")) {
            throw SourceError(name.location, "the parameters of " + in_quotes(name.text) +
                                                 " must be names with commas between, then ')'");
        }
        check_limit(macro.parameters.size(), limits::parameters, name.location,
                    "too many parameters");
        rest = rest.subspan(1);
    }
    if (!rest.empty() && (rest.front().is("##") || rest.back().is("##"))) {
        throw SourceError(name.location, "'##' needs something on both sides");
    }
    macro.body.assign(rest.begin(), rest.end());
    if (!macros_.insert_or_assign(name.text, std::move(macro)).second) {
        refusals_.add(name.location, "a second #define of " + in_quotes(name.text),
                      "#undef it first");
    }
}

// `pending` is the input backwards. In it, an `end` token marks where the expansion of the macro
// that it names stops. Returns whether a real token is left.
bool Macros::skip_markers(std::vector<Token>& pending) {
    for (; !pending.empty() && pending.back().kind == Token::Kind::end; pending.pop_back()) {
        macros_.at(pending.back().text).is_expanding = false;
    }
    return !pending.empty();
}

std::vector<Token> Macros::expand(std::span<const Token> tokens, int depth) {
    std::vector<Token> output;
    std::vector<Token> pending(tokens.rbegin(), tokens.rend());
    while (skip_markers(pending)) {
        Token token = std::move(pending.back());
        pending.pop_back();
        const auto found = token.is_word() ? macros_.find(token.text) : macros_.end();
        Macro* macro = found == macros_.end() ? nullptr : &found->second;
        token.never_expands |= macro != nullptr && macro->is_expanding;
        if (macro == nullptr || token.never_expands ||
            (macro->takes_arguments && !(skip_markers(pending) && pending.back().is("(")))) {
            if (macro != nullptr && depth == 0) {
                refusals_.add(token.location,
                              "the name of macro " + in_quotes(token.text) +
                                  " where it does not expand",
                              "rename one of them");
            }
            output.push_back(std::move(token));
            continue;
        }
        check_limit(depth, limits::nesting, token.location, "macro calls are nested too deeply");
        const Arguments arguments =
            macro->takes_arguments ? read_arguments(*macro, token, pending) : Arguments();
        std::vector<Token> replacement = substitute(*macro, token, arguments, depth);
        macro->is_expanding = true;
        pending.push_back({.kind = Token::Kind::end, .text = token.text});
        std::move(replacement.rbegin(), replacement.rend(), std::back_inserter(pending));
    }
    return output;
}

Macros::Arguments Macros::read_arguments(const Macro& macro, const Token& use,
                                         std::vector<Token>& pending) {
    const auto refuse_for_godot = [&](bool is_wrong, const char* what, const char* cure) {
        if (is_wrong) {
            refusals_.add(use.location, what + (" in a call of macro " + in_quotes(use.text)),
                          cure);
        }
    };
    Arguments arguments(1);
    refuse_for_godot(pending.back().starts_line, "a line break", "join the lines");
    pending.pop_back();
    int round_open = 0;
    // Commas within braces are kept too, since an array value may be an argument.
    for (int open = 0;; pending.pop_back()) {
        if (!skip_markers(pending)) {
            throw SourceError(use.location,
                              "the call of macro " + in_quotes(use.text) + " has no ')'");
        }
        Token& token = pending.back();
        count_work(token, use.location);
        refuse_for_godot(token.starts_line, "a line break", "join the lines");
        refuse_for_godot(open > 0 && round_open == 0 && token.is(","), "a comma between braces",
                         "put the argument in a variable");
        round_open += int{token.is("(")} - int{token.is(")")};
        if (open <= 0 && token.is(")")) {
            break;
        }
        if (open <= 0 && token.is(",")) {
            arguments.emplace_back();
            continue;
        }
        open += int{token.is("(") || token.is("{")} - int{token.is(")") || token.is("}")};
        arguments.back().push_back(std::move(token));
    }
    pending.pop_back();
    if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty()) {
        arguments.clear();
    }
    if (arguments.size() != macro.parameters.size()) {
        throw SourceError(use.location, "macro " + in_quotes(use.text) + " takes " +
                                            std::to_string(macro.parameters.size()) +
                                            " argument(s), not " +
                                            std::to_string(arguments.size()));
    }
    refuse_for_godot(
        std::ranges::any_of(arguments, [](const auto& tokens) { return tokens.empty(); }),
        "an empty argument", "write a macro without it");
    return arguments;
}

std::vector<Token> Macros::substitute(const Macro& macro, const Token& use,
                                      const Arguments& arguments, int depth) {
    std::vector<std::optional<std::vector<Token>>> expanded(arguments.size());
    std::vector<Token> output;
    std::size_t operand_start = 0; // Where the left side of a ## begins: it may be empty.
    const std::vector<Token>& body = macro.body;
    for (std::size_t i = 0; i < body.size(); ++i) {
        count_work(body[i], use.location);
        if (body[i].is("##")) {
            continue;
        }
        const bool follows_paste = i > 0 && body[i - 1].is("##");
        const bool is_pasted = follows_paste || (i + 1 < body.size() && body[i + 1].is("##"));
        Token own = body[i];
        own.location = use.location;
        std::span<const Token> piece(&own, 1);
        const std::size_t parameter =
            std::ranges::find(macro.parameters, own.text) - macro.parameters.begin();
        if (parameter < arguments.size()) {
            if (!is_pasted && !expanded[parameter]) {
                expanded[parameter] = expand(arguments[parameter], depth + 1);
            }
            piece = is_pasted ? arguments[parameter] : *expanded[parameter];
        }
        for (const Token& token : piece) {
            count_work(token, use.location);
        }
        if (!follows_paste) {
            operand_start = output.size();
        } else if (output.size() > operand_start && !piece.empty()) {
            paste(output, piece.front(), use.location);
            piece = piece.subspan(1);
        }
        output.insert(output.end(), piece.begin(), piece.end());
    }
    return output;
}

void Macros::count_work(const Token& token, Location use) {
    work_ += 1 + token.text.size() / 32;
    check_limit(work_, limits::macro_tokens, use, "macros expand to too many tokens");
}

} // namespace brume::language

#include "language/preprocessor.hpp"

#include "language/constants.hpp"
#include "language/expression_parser.hpp"
#include "language/godot_directives.hpp"
#include "language/limits.hpp"
#include "language/macros.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace brume::language {
namespace {

using Tokens = std::span<const Token>;

struct Conditional {
    Token opening;
    bool is_active = false;
    bool is_settled = false; // A branch has been taken, or the whole of it is being skipped.
    bool has_else = false;
};

bool starts_directive(const Token& token) {
    return token.starts_line && token.is("#");
}

const std::string& macro_name(const Token& directive, Tokens rest) {
    if (rest.empty() || !rest[0].is_word()) {
        throw SourceError(directive.location, "#" + directive.text + " needs a macro's name");
    }
    return rest[0].text;
}

// Whether a directive is in a branch that is taken, or ends a branch of an #if that is.
bool is_read(Tokens line, std::span<const Conditional> open) {
    const bool ends_branch = !open.empty() && line.size() > 1 &&
                             (line[1].is("elif") || line[1].is("else") || line[1].is("endif"));
    open = open.first(open.size() - (ends_branch ? 1 : 0));
    return open.empty() || open.back().is_active;
}

std::string spelling(Tokens tokens) {
    std::string text;
    for (const Token& token : tokens) {
        text += (token.follows_space ? " " : "") + token.text;
    }
    return text;
}

constexpr std::array predefined_macros = {"RENDERER_COMPATIBILITY 0", "RENDERER_MOBILE 1",
                                          "RENDERER_FORWARD_PLUS 2", "CURRENT_RENDERER 2"};

class Preprocessor {
public:
    Preprocessor(Sources& sources, Files& files, const std::string& project_root,
                 GodotRefusals& refusals)
        : sources_(sources), files_(files), project_root_(project_root), refusals_(refusals),
          macros_(refusals) {
        for (const char* definition : predefined_macros) {
            macros_.define(tokenise(definition, {}));
        }
    }

    std::vector<Token> run() {
        check_limit(sources_[0].text.size(), limits::file_bytes, {}, "the file has too many bytes");
        paste_file(0, files_.identity(sources_[0].path));
        return std::move(output_);
    }

private:
    struct OpenFile {
        std::uint32_t file;
        std::string identity;
    };

    void paste_file(std::uint32_t file, const std::string& identity) {
        pasted_.insert(identity);
        open_files_.push_back({file, identity});
        const std::vector<Token> tokens = tokenise(sources_[file].text, {file, 1});
        std::vector<Conditional> conditionals;
        for (auto first = tokens.begin(); first != tokens.end();) {
            const bool is_directive = starts_directive(*first);
            const auto last = std::find_if(first + 1, tokens.end(), [&](const Token& token) {
                return is_directive ? token.starts_line : starts_directive(token);
            });
            const Tokens run(first, last);
            first = last;
            if (is_directive && !is_disabled_ && is_read(run, conditionals)) {
                check_godot_directive(run, macros_, refusals_);
            }
            if (is_directive && run.size() > 1 && follow_conditional(run, conditionals)) {
                continue;
            }
            if (!conditionals.empty() && !conditionals.back().is_active) {
                continue;
            }
            if (is_disabled_) {
                emit(run);
            } else if (!is_directive) {
                check_godot_lines(run, refusals_);
                emit(macros_.expand(run));
            } else if (run.size() > 1) {
                obey(run[1], run.subspan(2));
            }
        }
        if (!conditionals.empty()) {
            const Token& opening = conditionals.back().opening;
            throw SourceError(opening.location, "#" + opening.text + " has no #endif");
        }
        open_files_.pop_back();
    }

    void emit(Tokens tokens) {
        for (const Token& token : tokens) {
            output_.push_back(token);
            check_limit(output_.size(), limits::tokens, token.location,
                        "the shader has too many tokens");
        }
    }

    // Returns whether the line is one of #if and its kin.
    bool follow_conditional(Tokens line, std::vector<Conditional>& conditionals) {
        const Token& directive = line[1];
        const Tokens rest = line.subspan(2);
        if (directive.is("if") || directive.is("ifdef") || directive.is("ifndef")) {
            const bool is_skipped = !conditionals.empty() && !conditionals.back().is_active;
            const bool is_active = !is_skipped && holds(directive, rest);
            conditionals.push_back({directive, is_active, is_skipped || is_active});
            return true;
        }
        if (!directive.is("elif") && !directive.is("else") && !directive.is("endif")) {
            return false;
        }
        if (conditionals.empty()) {
            throw SourceError(directive.location, "#" + directive.text + " has no #if");
        }
        if (directive.is("endif")) {
            conditionals.pop_back();
            return true;
        }
        Conditional& open = conditionals.back();
        if (open.has_else) {
            throw SourceError(directive.location, "#" + directive.text + " comes after #else");
        }
        open.has_else = directive.is("else");
        if (open.has_else && !rest.empty()) {
            throw SourceError(directive.location, "#else takes no condition; write #elif");
        }
        open.is_active = !open.is_settled && (open.has_else || holds(directive, rest));
        open.is_settled |= open.is_active;
        return true;
    }

    bool holds(const Token& directive, Tokens condition) {
        if (directive.is("ifdef") || directive.is("ifndef")) {
            return macros_.is_defined(macro_name(directive, condition)) == directive.is("ifdef");
        }
        std::vector<Token> tokens = macros_.expand(answer_defined(directive, condition));
        check_limit(tokens.size(), limits::tokens, directive.location,
                    "the condition has too many tokens");
        check_godot_condition(tokens, refusals_);
        for (Token& token : tokens) {
            if (token.is_word() && !token.is("true") && !token.is("false")) {
                token = {Token::Kind::number, "0", token.location};
            }
        }
        ExpressionParser parser(std::move(tokens), directive.location, refusals_);
        const Expression expression = parser.expression();
        if (!parser.at_end()) {
            parser.fail_expecting("the end of the condition");
        }
        const std::optional<Constant> value = evaluate(expression, Integers::wide);
        if (!value) {
            throw SourceError(directive.location, "this condition has no value");
        }
        return value->numbers[0] != 0;
    }

    // Replaces each `defined(X)` and `defined X` with 1 or 0.
    [[nodiscard]] std::vector<Token> answer_defined(const Token& directive, Tokens rest) const {
        std::vector<Token> tokens;
        while (!rest.empty()) {
            std::size_t length = 1;
            tokens.push_back(rest[0]);
            if (rest[0].is("defined")) {
                const bool has_brackets = rest.size() >= 4 && rest[1].is("(") && rest[3].is(")");
                const std::string& name = macro_name(directive, rest.subspan(has_brackets ? 2 : 1));
                tokens.back() = {Token::Kind::number, macros_.is_defined(name) ? "1" : "0",
                                 directive.location};
                length = has_brackets ? 4 : 2;
            }
            rest = rest.subspan(length);
        }
        return tokens;
    }

    void obey(const Token& directive, Tokens rest) {
        if (directive.is("define")) {
            macro_name(directive, rest);
            macros_.define(rest);
        } else if (directive.is("undef")) {
            const std::string& name = macro_name(directive, rest);
            if (std::ranges::any_of(predefined_macros, [&](std::string_view definition) {
                    return definition.starts_with(name + " ");
                })) {
                refusals_.add(directive.location, "to #undef " + in_quotes(name),
                              "use a macro of your own");
            }
            macros_.undefine(name);
        } else if (directive.is("include")) {
            include(directive.location, rest);
        } else if (directive.is("error")) {
            throw SourceError(directive.location, "#error" + spelling(rest));
        } else if (directive.is("pragma")) {
            is_disabled_ = !rest.empty() && rest[0].is("disable_preprocessor");
        } else {
            throw SourceError(directive.location,
                              "unknown directive " + in_quotes("#" + directive.text));
        }
    }

    void include(Location location, Tokens rest) {
        if (rest.size() != 1 || rest[0].kind != Token::Kind::string) {
            throw SourceError(location, "#include takes a path in double quotes and nothing else");
        }
        const std::string spelt = rest[0].text.substr(1, rest[0].text.size() - 2);
        std::string path;
        try {
            path = files_.resolve_include(spelt, sources_[location.file].path, project_root_);
            const std::string identity = files_.identity(path);
            refuse_cycle(identity);
            if (pasted_.contains(identity)) {
                return;
            }
            check_limit(open_files_.size(), limits::include_depth, location,
                        "includes are nested too deeply");
            check_limit(sources_.size(), limits::files, location, "too many files are included");
            const std::string text = files_.read(path);
            included_bytes_ += text.size();
            check_limit(included_bytes_, limits::total_bytes, location,
                        "too many bytes are included");
            paste_file(sources_.add(path, text), identity);
        } catch (const FileError& error) {
            const std::string place = path.empty() || path == spelt ? "" : " (" + path + ")";
            throw SourceError(location,
                              "cannot include " + in_quotes(spelt) + place + ": " + error.what());
        }
    }

    void refuse_cycle(const std::string& identity) const {
        const auto first = std::ranges::find(open_files_, identity, &OpenFile::identity);
        if (first == open_files_.end()) {
            return;
        }
        std::string cycle;
        for (auto open = first; open != open_files_.end(); ++open) {
            cycle += sources_[open->file].path + " -> ";
        }
        throw FileError("it includes itself: " + cycle + sources_[first->file].path);
    }

    Sources& sources_;
    Files& files_;
    const std::string& project_root_;
    GodotRefusals& refusals_;
    Macros macros_;
    std::vector<OpenFile> open_files_;
    std::unordered_set<std::string> pasted_;
    std::size_t included_bytes_ = 0;
    bool is_disabled_ = false;
    std::vector<Token> output_;
};

} // namespace

std::vector<Token> preprocess(Sources& sources, Files& files, const std::string& project_root,
                              GodotRefusals& refusals) {
    return Preprocessor(sources, files, project_root, refusals).run();
}

} // namespace brume::language

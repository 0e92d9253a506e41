#include "language/godot_directives.hpp"

#include <algorithm>
#include <set>

namespace brume::language {
namespace {

void check_word(const Token& token, GodotRefusals& refusals) {
    static const std::set<std::string> known = {"true", "false", "PI", "TAU", "INF", "NAN"};
    if (token.is_word() && !known.contains(token.text)) {
        refusals.add(token.location,
                     "a condition with " + in_quotes(token.text) + ", which is not defined",
                     "define it, or test it inside #ifdef");
    }
}

// Godot works out an #elif even after a branch that was taken.
void check_written_condition(std::span<const Token> condition, const Macros& macros,
                             GodotRefusals& refusals) {
    for (std::size_t i = 0; i < condition.size(); ++i) {
        if (!condition[i].is("defined")) {
            if (!macros.is_defined(condition[i].text)) {
                check_word(condition[i], refusals);
            } else if (i + 1 < condition.size() && condition[i + 1].is("(")) {
                return; // Its arguments may be anything.
            }
            continue;
        }
        std::size_t after = i + (i + 1 < condition.size() && condition[i + 1].is("(") ? 3 : 2);
        while (after < condition.size() && condition[after].is(")")) {
            ++after;
        }
        if (after < condition.size() && !condition[after].is("&&") && !condition[after].is("||")) {
            refusals.add(condition[i].location,
                         in_quotes(condition[after].text) + " after 'defined'",
                         "combine it only with !, && and ||");
        }
        i = after;
    }
}

} // namespace

void check_godot_directive(std::span<const Token> line, const Macros& macros,
                           GodotRefusals& refusals) {
    const Location location = line[0].location;
    if (line.size() == 1 || line[1].follows_space) {
        refusals.add(location, "a '#' with no directive straight after it",
                     line.size() == 1 ? "remove it" : "remove the space");
        return;
    }
    if (std::ranges::any_of(line, &Token::follows_loose_backslash)) {
        refusals.add(location, "a space after '\\'", "end the line with the '\\'");
    }
    const Token& directive = line[1];
    const auto rest = line.subspan(2);
    const bool takes_a_word = directive.is("ifdef") || directive.is("ifndef") ||
                              directive.is("undef") || directive.is("pragma");
    if (directive.is("pragma") && (rest.empty() || !rest[0].is("disable_preprocessor"))) {
        refusals.add(location, "this #pragma", "remove it");
    } else if ((directive.is("endif") && !rest.empty()) || (takes_a_word && rest.size() > 1)) {
        refusals.add(location, "more words after #" + directive.text, "make them a comment");
    } else if (directive.is("define") && rest.size() > 2 && rest[1].is("(") &&
               !rest[1].follows_space && rest[2].is(")")) {
        refusals.add(location, "a macro with empty brackets",
                     "remove them, here and where it is used");
    } else if (directive.is("include") && !rest.empty() && !rest[0].text.ends_with("shaderinc\"")) {
        refusals.add(location, "to include this file", "end its name with .gdshaderinc");
    } else if (directive.is("include") && !rest.empty() && rest[0].text.starts_with("\"asset://") &&
               rest[0].text.ends_with(".gdshaderinc\"")) {
        refusals.add(location, "asset://", "write res://");
    } else if (directive.is("if") || directive.is("elif")) {
        check_written_condition(rest, macros, refusals);
    }
}

void check_godot_lines(std::span<const Token> lines, GodotRefusals& refusals) {
    for (std::size_t i = 1; i < lines.size(); ++i) {
        if (!lines[i].starts_line && lines[i].location != lines[i - 1].location) {
            refusals.add(lines[i - 1].location, "'\\' outside a directive", "remove it");
        }
    }
}

void check_godot_condition(std::span<const Token> condition, GodotRefusals& refusals) {
    for (const Token& token : condition) {
        check_word(token, refusals);
        if (token.is("?") || token.is("^^") || token.is("~")) {
            refusals.add(token.location, in_quotes(token.text) + " in a condition",
                         "write plain numbers, compared and joined with && and ||");
        }
    }
}

} // namespace brume::language

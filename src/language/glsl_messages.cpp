#include "language/glsl_messages.hpp"

#include "language/linker.hpp"

#include <algorithm>

namespace brume::language {
namespace {

bool is_word_character(char c) {
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
}

// Calls `change` on each word, and puts what it returns in the word's place.
template <typename Change>
std::string map_words(std::string_view text, Change change) {
    std::string result;
    while (!text.empty()) {
        const std::size_t length = std::ranges::find_if_not(text, is_word_character) - text.begin();
        result += length == 0 ? text.substr(0, 1) : change(text.substr(0, length));
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return result;
}

// "' temp highp 3-component vector of float'" becomes "'vec3'".
std::string with_short_types(std::string text) {
    for (const char* qualifier :
         {" temp", " global", " highp", " mediump", " lowp", " null-init", " (read only)"}) {
        replace_all(text, qualifier, "");
    }
    for (const char* qualifier : {"const ", "inout ", "in ", "out "}) {
        replace_all(text, std::string("' ") + qualifier, "' ");
    }
    for (std::uint32_t rows = 2; rows <= 4; ++rows) {
        const std::string side = std::to_string(rows);
        replace_all(text, side + "X" + side + " matrix of float", "mat" + side);
        for (const char* scalar : {"bool", "int", "uint", "float"}) {
            const Type type = *built_in_type(scalar);
            replace_all(text, side + "-component vector of " + scalar,
                        Type{type.base, rows}.spelling());
        }
    }
    for (const char* before : {"from '", "to '", "type '"}) {
        replace_all(text, before + std::string(" "), before);
    }
    replace_all(text, "  ", " ");
    text.erase(text.find_last_not_of(' ') + 1);
    return text;
}

std::string plain_words(std::string text) {
    if (text.starts_with("'gd_clamp_index'")) {
        return "an index must be an int or a uint";
    }
    if (text.starts_with("'gd_keep_looping'")) {
        return "a loop's condition must be a bool";
    }
    if (text.starts_with("'gd_remainder'") || text.starts_with("'gd_assign_remainder'")) {
        return "'%' takes ints or uints of matching sizes; for floats, write mod(a, b)";
    }
    for (const char* subject : {"'assign' : ", "'=' : ", "'' : "}) {
        if (text.starts_with(subject)) {
            text.erase(0, text.find_first_not_of(' ', text.find(':') + 1));
        }
    }
    replace_all(text, "' : no matching overloaded function found",
                "' has no form that takes these arguments");
    replace_all(text, "' : ", "': ");
    return with_short_types(std::move(text));
}

// glslang gives recursion no line: find a call that may mean the function that it is in.
std::optional<SourceError> find_recursion(const Program& program, std::string_view message) {
    std::optional<SourceError> found;
    for (const Statement& item : program.items) {
        if (item.kind != Statement::Kind::function) {
            continue;
        }
        const Symbol* function = item.declarators[0].symbol;
        for_each_part(item, [&](const Expression& part) {
            if (std::ranges::count(part.callees, function) != 0 &&
                message.find(function->glsl + "(") != std::string_view::npos) {
                found.emplace(part.token.location, in_quotes(function->name) +
                                                       " calls itself; recursion is not allowed");
            }
        });
    }
    return found;
}

} // namespace

SourceError explain(const GlslError& error, const Program& program,
                    const Translation& translation) {
    if (error.file.empty()) {
        if (const std::optional<SourceError> recursion = find_recursion(program, error.what())) {
            return *recursion;
        }
    }
    const bool is_placed =
        Linker::is_in_first_shader(error) && error.line <= translation.origins.size();
    return {is_placed ? translation.origins[error.line - 1] : Location{},
            map_words(plain_words(error.what()), [&](std::string_view word) {
                return word.starts_with("gd_") ? word.substr(3) : program.mangler.original(word);
            })};
}

} // namespace brume::language

#pragma once

#include "language/sources.hpp"

namespace brume::language {

struct Token {
    // A stray character is a mistake only if it gets past the preprocessor.
    enum class Kind : std::uint8_t { word, number, string, symbol, stray, end };

    Kind kind = Kind::end;
    std::string text; // As spelt; a string keeps its quotes.
    Location location;
    bool starts_line = false;
    bool follows_space = false;
    bool follows_loose_backslash = false; // Its line is continued by a '\' with blanks after it.
    bool never_expands = false;           // A macro's name, met within that macro's own expansion.

    [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
    [[nodiscard]] bool is_word() const { return kind == Kind::word; }
};

// Splits text that begins at `start` into tokens, dropping comments and joining continued lines.
[[nodiscard]] std::vector<Token> tokenise(std::string_view text, Location start);

} // namespace brume::language

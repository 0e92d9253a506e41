#include "language/lexer.hpp"

#include "language/limits.hpp"

#include <algorithm>
#include <array>

namespace brume::language {
namespace {

constexpr auto long_symbols = std::to_array<std::string_view>(
    {"<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^",
     "++",  "--",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"});
constexpr std::string_view short_symbols = "()[]{}.,;:?=<>+-*/%&|^!~#";
constexpr std::string_view blanks = " \t\v\f";

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

class Lexer {
public:
    Lexer(std::string_view text, Location start) : rest_(text), location_(start) {}

    std::vector<Token> run() {
        std::vector<Token> tokens;
        bool starts_line = true;
        bool follows_space = false;
        bool has_blank = false; // Since the last token.
        bool is_loose = false;
        while (!rest_.empty()) {
            if (peek() == '\n') {
                // Comments go first, so one may stand between a backslash and its line's end.
                if (!tokens.empty() && tokens.back().is("\\") &&
                    tokens.back().location == location_) {
                    starts_line = tokens.back().starts_line;
                    is_loose = has_blank;
                    tokens.pop_back();
                } else {
                    starts_line = true;
                }
                skip(1);
            } else if (blanks.find(peek()) != std::string_view::npos) {
                has_blank = true;
                skip(1);
            } else if (rest_.starts_with("//")) {
                skip(std::min(rest_.find('\n'), rest_.size()));
            } else if (rest_.starts_with("/*")) {
                starts_line |= skip_block_comment();
            } else {
                Token& token = tokens.emplace_back(Token{.location = location_,
                                                         .starts_line = starts_line,
                                                         .follows_space = follows_space,
                                                         .follows_loose_backslash = is_loose});
                token.kind = read(token.text);
                check_limit(token.text.size(), limits::token_bytes, token.location,
                            "too many bytes in a name, number or string");
                starts_line = follows_space = has_blank = is_loose = false;
                continue;
            }
            follows_space = true;
        }
        return tokens;
    }

private:
    [[nodiscard]] char peek(std::size_t ahead = 0) const {
        return ahead < rest_.size() ? rest_[ahead] : '\0';
    }

    void skip(std::size_t count) {
        location_.line +=
            static_cast<std::uint32_t>(std::ranges::count(rest_.substr(0, count), '\n'));
        rest_.remove_prefix(count);
    }

    void take(std::size_t count, std::string& text) {
        text += rest_.substr(0, count);
        skip(count);
        while (rest_.starts_with("\\\n")) {
            skip(2);
        }
    }

    // Returns whether a line ended inside it.
    bool skip_block_comment() {
        const std::size_t end = rest_.find("*/", 2);
        if (end == std::string_view::npos) {
            throw SourceError(location_, "this comment is never closed with '*/'");
        }
        const std::uint32_t first_line = location_.line;
        skip(end + 2);
        return location_.line != first_line;
    }

    Token::Kind read(std::string& text) {
        if (is_letter(peek())) {
            while (is_letter(peek()) || is_digit(peek())) {
                take(1, text);
            }
            return Token::Kind::word;
        }
        if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) {
            read_number(text);
            return Token::Kind::number;
        }
        if (const std::size_t length = string_length(); length != 0) {
            take(length, text);
            return Token::Kind::string;
        }
        const auto symbol = std::ranges::find_if(
            long_symbols, [&](std::string_view known) { return rest_.starts_with(known); });
        if (symbol != long_symbols.end() || short_symbols.find(peek()) != std::string_view::npos) {
            take(symbol == long_symbols.end() ? 1 : symbol->size(), text);
            return Token::Kind::symbol;
        }
        std::size_t length = 1;
        while (length < 4 && (peek(length) & 0xC0) == 0x80) {
            ++length; // The rest of a UTF-8 character.
        }
        text = rest_.substr(0, length);
        skip(length);
        return Token::Kind::stray;
    }

    // Takes all that could belong to a number; whether it is one is settled later.
    void read_number(std::string& text) {
        const bool is_hex = rest_.starts_with("0x") || rest_.starts_with("0X");
        const auto is_exponent_sign = [&] {
            return !is_hex && (peek() == '+' || peek() == '-') && (text.back() | 0x20) == 'e';
        };
        do {
            take(1, text);
        } while (is_digit(peek()) || is_letter(peek()) || peek() == '.' || is_exponent_sign());
    }

    // With its quotes; 0 unless a string starts here and ends on this line.
    [[nodiscard]] std::size_t string_length() const {
        if (peek() != '"') {
            return 0;
        }
        for (std::size_t i = 1; i < rest_.size() && rest_[i] != '\n'; ++i) {
            if (rest_[i] == '"') {
                return i + 1;
            }
            i += rest_[i] == '\\' ? 1 : 0;
        }
        return 0;
    }

    std::string_view rest_;
    Location location_;
};

} // namespace

std::vector<Token> tokenise(std::string_view text, Location start) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw SourceError({start.file, 0}, "the file is UTF-16; save it as UTF-8");
    }
    return Lexer(text, start).run();
}

} // namespace brume::language

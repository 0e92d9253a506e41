#include "scene/godot/text.hpp"

#include "scene/base/bytes.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace brume::scene::godot {
namespace {

using Kind = Value::Kind;

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_name_letter(char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

void append_utf8(std::string& text, std::uint32_t code) {
    constexpr std::array<std::uint32_t, 4> limits{0x80, 0x800, 0x10000, UINT32_MAX};
    constexpr std::array<std::uint32_t, 4> leads{0, 0xC0, 0xE0, 0xF0};
    auto more = static_cast<unsigned>(std::upper_bound(limits.begin(), limits.end(), code) -
                                      limits.begin());
    text += static_cast<char>(leads.at(more) | (code >> (6 * more)));
    while (more-- > 0) {
        text += static_cast<char>(0x80U | ((code >> (6 * more)) & 0x3FU));
    }
}

class Parser {
public:
    Parser(std::string_view text, const Source::File& file, std::size_t& value_count)
        : rest_(text), file_(file), value_count_(value_count) {}

    std::vector<Section> sections() {
        std::vector<Section> all;
        while (peek() != '\0' || !rest_.empty()) {
            if (rest_.starts_with('#')) { // Godot writes ';', but people type this too.
                advance(rest_.find('\n'));
                continue;
            }
            const bool is_tag = take('[');
            if (is_tag || all.empty()) {
                all.push_back(
                    {.attributes = make(Kind::table, {}), .properties = make(Kind::table, {})});
            }
            if (is_tag) {
                read_tag(all.back());
            } else {
                all.back().properties.append(value(property_name(), 0));
            }
        }
        return all;
    }

private:
    [[noreturn]] void fail(const std::string& message) const {
        throw Error({*file_, line_}, message);
    }

    [[noreturn]] void expected(std::string_view what) const {
        const std::string_view found = rest_.substr(0, rest_.find_first_of("\r\n"));
        fail(fmt::format("expected {}, not {}", what,
                         rest_.empty() ? "the end of the file" : in_quotes(found)));
    }

    std::string_view advance(std::size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    // The next letter after spaces and comments, or 0.
    char peek() {
        while (!rest_.empty()) {
            const char letter = rest_.front();
            if (letter == ';') {
                advance(rest_.find('\n'));
            } else if (letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n') {
                line_ += letter == '\n' ? 1 : 0;
                rest_.remove_prefix(1);
            } else {
                return letter;
            }
        }
        return '\0';
    }

    bool take(char letter) {
        const bool found = peek() == letter;
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    void require(char letter) {
        if (!take(letter)) {
            expected(fmt::format("'{}'", letter));
        }
    }

    std::string_view name() {
        peek();
        return advance(std::find_if_not(rest_.begin(), rest_.end(), is_name_letter) -
                       rest_.begin());
    }

    Value make(Kind kind, std::string key) {
        if (++value_count_ > max_document_values) {
            fail(fmt::format("the scene's files pass the limit of {} values", max_document_values));
        }
        return {.kind = kind, .line = line_, .file = file_, .key = std::move(key)};
    }

    void read_tag(Section& section) {
        peek();
        section.tag = advance(rest_.find_first_of(" \t\r\n]"));
        while (!take(']')) {
            const std::string_view key = name();
            if (key.empty()) {
                expected("']'");
            }
            // A section of a settings file may have spaces in its name.
            if (take('=')) {
                section.attributes.append(value(std::string(key), 0));
            }
        }
    }

    std::string property_name() {
        if (rest_.starts_with("<<<<<<<")) {
            fail("the file holds a merge conflict that is not resolved");
        }
        std::string key;
        if (take('"')) {
            key = string();
            require('=');
            return key;
        }
        const std::size_t end = rest_.find_first_of("=\n");
        if (end == std::string_view::npos || rest_[end] != '=') {
            expected("a [tag] or key = value");
        }
        key = advance(end);
        key.erase(key.find_last_not_of(" \t") + 1);
        advance(1);
        return key;
    }

    std::uint32_t hex(std::size_t digits) {
        const std::string_view text = advance(digits);
        std::uint32_t code = 0;
        if (std::from_chars(text.data(), text.data() + text.size(), code, 16).ptr - text.data() !=
            static_cast<std::ptrdiff_t>(digits)) {
            fail(fmt::format("{} is not the code of a letter", in_quotes(text)));
        }
        return code;
    }

    void read_escape(std::string& text) {
        const char letter = advance(1).front();
        if (letter == 'u' || letter == 'U') {
            std::uint32_t code = hex(letter == 'u' ? 4 : 6);
            if (code >> 10U == 0x36 && rest_.starts_with("\\u")) { // Half of a UTF-16 pair.
                advance(2);
                code = 0x10000 + ((code & 0x3FFU) << 10U) + (hex(4) & 0x3FFU);
            }
            append_utf8(text, code);
            return;
        }
        const std::size_t control = std::string_view("btnfr").find(letter);
        text += control == std::string_view::npos ? letter : "\b\t\n\f\r"[control];
        line_ += letter == '\n' ? 1 : 0;
    }

    // From just after the opening quote.
    std::string string() {
        const std::uint32_t first_line = line_;
        std::string text;
        while (true) {
            const std::string_view run =
                advance(std::find_if(rest_.begin(), rest_.end(),
                                     [](char c) { return c == '"' || c == '\\'; }) -
                        rest_.begin());
            text += run;
            line_ += static_cast<std::uint32_t>(std::count(run.begin(), run.end(), '\n'));
            if (advance(1) == "\"") {
                return text;
            }
            if (rest_.empty()) {
                throw Error({*file_, first_line}, "this text has no closing quote");
            }
            read_escape(text);
        }
    }

    bool at_number() {
        const char letter = peek();
        return is_digit(letter) || letter == '-' || letter == '.';
    }

    double number() {
        double result = 0;
        const auto [end, error] =
            fast_float::from_chars(rest_.data(), rest_.data() + rest_.size(), result);
        if (error != std::errc()) {
            expected("a number");
        }
        advance(end - rest_.data());
        return result;
    }

    // Object(Type, "name": value) is the one list with colons in it.
    void read_items(Value& list, char closer, std::size_t depth) {
        while (!take(closer)) {
            if (list.kind == Kind::numbers && at_number()) {
                list.numbers.push_back(number());
            } else if (list.text == "Object" && list.kind == Kind::numbers) {
                list.kind = Kind::list;
                name();
            } else {
                list.append(value(list.key.substr(0, longest_inherited_key), depth + 1));
            }
            if (!take(',') && !take(':') && peek() != closer) {
                expected(fmt::format("',' or '{}'", closer));
            }
        }
    }

    void read_members(Value& table, std::size_t depth) {
        while (!take('}')) {
            Value key = value({}, depth + 1);
            require(':');
            table.append(value(std::move(key.text), depth + 1));
            if (!take(',') && peek() != '}') {
                expected("',' or '}'");
            }
        }
    }

    void read_named(Value& result, std::size_t depth) {
        const std::string_view before = rest_;
        const std::string_view word = name();
        if (word == "true" || word == "false") {
            result.kind = Kind::boolean;
            result.number = word == "true" ? 1 : 0;
        } else if (word == "inf" || word == "inf_neg" || word == "nan") {
            result.kind = Kind::number;
            result.number = word == "nan" ? NAN : std::copysign(HUGE_VAL, word == "inf" ? 1 : -1);
        } else if ((word == "Array" || word == "Dictionary") && take('[')) {
            advance(rest_.find_first_of("]\n"));
            require(']');
            require('(');
            result = value(std::move(result.key), depth + 1);
            require(')');
        } else if (word != "null" && word != "nil") {
            if (word.empty() || !take('(')) {
                rest_ = before;
                line_ = result.line;
                expected("a value");
            }
            result.kind = Kind::numbers;
            result.text = word;
            read_items(result, ')', depth);
        }
    }

    Value value(std::string key, std::size_t depth) {
        if (depth > max_document_depth) {
            fail(fmt::format("values nest deeper than the limit of {}", max_document_depth));
        }
        const bool is_number = at_number();
        Value result = make(Kind::null, std::move(key));
        if (is_number) {
            result.kind = Kind::number;
            result.number = number();
        } else if (take('&') || take('^') || peek() == '"') {
            require('"');
            result.kind = Kind::text;
            result.text = string();
        } else if (take('[')) {
            result.kind = Kind::numbers;
            read_items(result, ']', depth);
        } else if (take('{')) {
            result.kind = Kind::table;
            read_members(result, depth);
        } else {
            read_named(result, depth);
        }
        return result;
    }

    std::string_view rest_;
    const Source::File& file_;
    std::size_t& value_count_;
    std::uint32_t line_ = 1;
};

} // namespace

std::vector<Section> parse_sections(std::string_view text, const Source::File& file,
                                    std::size_t& value_count) {
    return Parser(text, file, value_count).sections();
}

std::string bytes_of(const Value& array) {
    if (array.kind == Kind::list && array.items.size() == 1) {
        std::optional<std::string> bytes = decode_base64(array.items[0].as_text());
        if (!bytes) {
            array.fail(fmt::format("{} is not valid base64", in_quotes(array.key)));
        }
        return std::move(*bytes);
    }
    std::string bytes;
    for (const double number : array.as_numbers()) {
        if (std::isnan(number) || number < 0 || number > 255) {
            array.fail(fmt::format("{} must hold bytes, not {}", in_quotes(array.key), number));
        }
        bytes += static_cast<char>(static_cast<std::uint8_t>(number));
    }
    return bytes;
}

} // namespace brume::scene::godot

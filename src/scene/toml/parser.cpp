#include "scene/toml/parser.hpp"

#include "scene/base/files.hpp"
#include "scene/toml/hex_color.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>

namespace brume::scene {
namespace {

// toml++ builds its whole tree before brume sees any of it, and frees dotted keys by recursion.
void refuse_oversized(std::string_view text, const std::string& path) {
    constexpr std::size_t most_dots_in_a_line = 20000;
    constexpr std::size_t most_values = 4'000'000;
    constexpr std::size_t most_tables = 500'000;
    constexpr std::size_t most_volumes = 131'072; // As many as libbrume draws.
    if (const std::uint32_t line = line_past_count(text, "[[volume]]", most_volumes)) {
        throw Error({path, line}, fmt::format("this passes the limit of {} volumes", most_volumes));
    }
    std::size_t values = 0;
    std::size_t tables = 0;
    char previous = '\n';
    std::size_t dots = 0;
    std::uint32_t line = 1;
    for (const char letter : text) {
        values += letter == ',' || letter == '=' || letter == '[' ? 1 : 0;
        dots = letter == '\n' ? 0 : dots + (letter == '.' ? 1 : 0);
        line += letter == '\n' ? 1 : 0;
        if (values > most_values) {
            throw Error({path, line},
                        fmt::format("the file passes the limit of {} values", most_values));
        }
        tables += letter == '{' || (letter == '[' && previous == '\n') ? 1 : 0;
        previous = letter;
        if (tables > most_tables) {
            throw Error({path, line},
                        fmt::format("the file passes the limit of {} tables", most_tables));
        }
        if (dots > most_dots_in_a_line) {
            throw Error({path, line},
                        fmt::format("the line passes the limit of {} dots; break it up",
                                    most_dots_in_a_line));
        }
    }
}

class Converter {
public:
    Converter(const std::string& path, bool has_lines)
        : file_(std::make_shared<const std::string>(path)), has_lines_(has_lines) {}

    [[nodiscard]] Value convert(const toml::node& node, std::string_view key,
                                std::size_t depth = 0) const {
        Value value{.line = has_lines_ ? node.source().begin.line : 0,
                    .file = file_,
                    .key = std::string(key)};
        if (depth > max_document_depth) {
            value.fail(fmt::format("values nest deeper than the limit of {}", max_document_depth));
        }
        if (const toml::table* table = node.as_table()) {
            value.kind = Value::Kind::table;
            for (const auto& [name, member] : *table) {
                value.append(convert(member, name.str(), depth + 1));
            }
            // toml++ sorts by name; the first mistake in the file should be the one reported.
            std::ranges::stable_sort(value.items, {}, &Value::line);
        } else if (const toml::array* array = node.as_array()) {
            value.kind = Value::Kind::numbers;
            for (const toml::node& item : *array) {
                value.append(convert(item, key.substr(0, longest_inherited_key), depth + 1));
            }
        } else {
            convert_scalar(node, value);
        }
        return value;
    }

private:
    void convert_scalar(const toml::node& node, Value& value) const {
        value.kind = Value::Kind::number;
        if (const auto* integer = node.as_integer()) {
            value.number = static_cast<double>(integer->get());
        } else if (const auto* real = node.as_floating_point()) {
            value.number = real->get();
        } else if (const auto* boolean = node.as_boolean()) {
            value.kind = Value::Kind::boolean;
            value.number = boolean->get() ? 1 : 0;
        } else if (const auto* text = node.as_string()) {
            value.kind = Value::Kind::text;
            value.text = text->get();
            // TOML drops a line end that follows the opening quotes, and inline code starts after
            // it.
            const auto ends = std::count(value.text.begin(), value.text.end(), '\n');
            value.line += has_lines_ && node.source().end.line > value.line + ends ? 1 : 0;
        } else {
            value.fail(fmt::format("{} must not be a date or a time", in_quotes(value.key)));
        }
    }

    Source::File file_;
    bool has_lines_;
};

Value parse_setting(const std::string& text, const std::string& name, std::string_view key) {
    for (const std::string& line : {"v=" + text, "v=[" + text + "]"}) {
        try {
            const toml::table table = toml::parse(line);
            return Converter(name, false).convert(*table.get("v"), key);
        } catch (const toml::parse_error&) {
            continue; // To the next spelling.
        }
    }
    Value value{.kind = Value::Kind::text,
                .file = std::make_shared<const std::string>(name),
                .key = std::string(key),
                .text = text};
    double number = 0; // TOML has no ".5".
    const auto [end, error] =
        fast_float::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc() && end == text.data() + text.size()) {
        value.kind = Value::Kind::number;
        value.number = number;
    }
    return value;
}

std::optional<std::size_t> as_index(std::string_view step) {
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(step.data(), step.data() + step.size(), index);
    return error == std::errc() && end == step.data() + step.size() ? std::optional(index)
                                                                    : std::nullopt;
}

// The member or entry that `step` names. One that is new is null, at the place of `setting`.
Value& step_into(Value& parent, std::string_view step, const Value& setting) {
    const std::optional<std::size_t> index = as_index(step);
    if (parent.kind == Value::Kind::null ||
        (parent.kind == Value::Kind::numbers && parent.numbers.empty())) {
        parent.kind = index ? Value::Kind::list : Value::Kind::table;
    }
    const bool is_table = parent.kind == Value::Kind::table;
    if (!is_table && parent.kind != Value::Kind::list) {
        setting.fail(fmt::format("{} has no part {}; set it as a whole", in_quotes(parent.key),
                                 in_quotes(step)));
    }
    for (std::size_t i = 0; i < parent.items.size(); ++i) {
        Value& item = parent.items[i];
        if (is_table ? item.key == step
                     : index.value_or(SIZE_MAX) == i || item.text_or("name") == step) {
            return item;
        }
    }
    if (!is_table && index != parent.items.size()) {
        setting.fail(fmt::format("there is no {} {}: the scene has {}, picked by name or by number "
                                 "from 0, as in {}.0.KEY",
                                 parent.key, in_quotes(step), parent.items.size(), parent.key));
    }
    parent.items.push_back(
        {.file = setting.file, .key = is_table ? std::string(step) : parent.key});
    return parent.items.back();
}

std::string trimmed(std::string text) {
    text.erase(text.find_last_not_of(' ') + 1);
    return text.erase(0, text.find_first_not_of(' '));
}

// Whether a line reads "key = #rrggbb", which leaves the key with no value.
bool has_bare_hex(std::string_view text, std::uint32_t line) {
    for (; line > 1; --line) {
        text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    }
    text = text.substr(0, text.find('\n'));
    const std::size_t hash = text.find('#');
    return hash != std::string_view::npos &&
           trimmed(std::string(text.substr(0, hash))).ends_with('=') &&
           parse_hex(text.substr(hash, text.find_first_of(" \t\r,}", hash) - hash));
}

} // namespace

Value parse_toml(std::string_view text, const std::string& path) {
    refuse_oversized(text, path);
    try {
        return Converter(path, true).convert(toml::parse(text), "");
    } catch (const toml::parse_error& error) {
        const std::uint32_t line = error.source().begin.line;
        throw Error({path, line}, has_bare_hex(text, line)
                                      ? R"(# starts a comment; write a colour in quotes: "#ff8800")"
                                      : std::string(error.description()));
    }
}

void apply_override(Value& document, const std::string& assignment) {
    const std::size_t equals = assignment.find('=');
    const std::string path = trimmed(assignment.substr(0, equals));
    const std::string name = "--set " + path;
    if (equals == std::string::npos || path.empty() ||
        static_cast<std::size_t>(std::count(path.begin(), path.end(), '.')) > max_document_depth) {
        throw Error({name}, "write it as KEY=VALUE, such as fog.density=0.1");
    }
    refuse_oversized(assignment, name);
    Value setting = parse_setting(trimmed(assignment.substr(equals + 1)), name,
                                  path.substr(path.rfind('.') + 1));
    Value* target = &document;
    for (std::size_t start = 0; start <= path.size();) {
        const std::size_t end = std::min(path.find('.', start), path.size());
        target = &step_into(*target, std::string_view(path).substr(start, end - start), setting);
        start = end + 1;
    }
    *target = std::move(setting);
}

} // namespace brume::scene

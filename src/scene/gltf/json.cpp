#include "scene/gltf/json.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <map>
#include <utility>

namespace brume::scene {
namespace {

// Walks the text for the parser, which does not say where its values are, and counts lines.
struct Cursor {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char* at = nullptr;
    std::uint32_t* line = nullptr;

    reference operator*() const { return *at; }
    Cursor& operator++() {
        *line += *at++ == '\n' && *line != 0 ? 1 : 0;
        return *this;
    }
    bool operator==(const Cursor& other) const { return at == other.at; }
};

// A model's objects are looked into once for each use, which must not take as long as they are.
void sort_if_large(Value& table) {
    constexpr std::size_t few_members = 32;
    if (table.kind != Value::Kind::table || table.items.size() <= few_members) {
        return;
    }
    std::map<std::string, Value> members;
    for (Value& member : std::exchange(table.items, {})) {
        Value& slot = members[member.key];
        slot = std::move(member);
    }
    for (auto& [key, member] : members) {
        table.items.push_back(std::move(member));
    }
    table.is_sorted = true;
}

// nlohmann's SAX interface.
class TreeBuilder {
public:
    TreeBuilder(const std::string& path, const std::uint32_t& line)
        : file_(std::make_shared<const std::string>(path)), line_(line) {
        open_.push_back({.kind = Value::Kind::list, .file = file_});
    }

    Value take_root() { return std::move(open_.front().items.front()); }

    bool null() { return add(make(Value::Kind::null)); }
    bool boolean(bool value) { return add(make(Value::Kind::boolean, value ? 1 : 0)); }
    bool number_integer(std::int64_t value) { return number_float(static_cast<double>(value), {}); }
    bool number_unsigned(std::uint64_t value) {
        return number_float(static_cast<double>(value), {});
    }
    bool number_float(double value, const std::string& /*text*/) {
        return add(make(Value::Kind::number, value));
    }
    bool string(std::string& text) {
        Value value = make(Value::Kind::text);
        value.text = std::move(text);
        return add(std::move(value));
    }
    static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
    bool key(std::string& name) {
        key_ = std::move(name);
        key_line_ = line_;
        return true;
    }
    bool start_object(std::size_t /*count*/) { return open(Value::Kind::table); }
    bool start_array(std::size_t /*count*/) { return open(Value::Kind::numbers); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }
    bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                     const std::exception& error) {
        // The library's own place comes first and the text that it last read, last.
        std::string_view message = error.what();
        message.remove_prefix(message.find(": ") + 1);
        fail(fmt::format("this is not valid JSON:{}",
                         message.substr(0, message.find("; last read"))));
    }

private:
    [[noreturn]] void fail(const std::string& message) const {
        throw Error({*file_, line_}, message);
    }

    Value make(Value::Kind kind, double number = 0) {
        if (++count_ > max_document_values) {
            fail(fmt::format("the file passes the limit of {} values", max_document_values));
        }
        const bool is_member = open_.back().kind == Value::Kind::table;
        return {.kind = kind,
                .line = is_member ? key_line_ : line_,
                .file = file_,
                .key =
                    is_member ? std::move(key_) : open_.back().key.substr(0, longest_inherited_key),
                .number = number};
    }

    bool add(Value value) {
        open_.back().append(std::move(value));
        return true;
    }

    bool open(Value::Kind kind) {
        if (open_.size() > max_document_depth) {
            fail(fmt::format("values nest deeper than the limit of {}", max_document_depth));
        }
        open_.push_back(make(kind));
        return true;
    }

    bool close() {
        Value finished = std::move(open_.back());
        open_.pop_back();
        sort_if_large(finished);
        return add(std::move(finished));
    }

    Source::File file_;
    const std::uint32_t& line_;
    std::vector<Value> open_;
    std::string key_;
    std::uint32_t key_line_ = 0;
    std::size_t count_ = 0;
};

} // namespace

Value parse_json(std::string_view text, const std::string& path, bool count_lines) {
    std::uint32_t line = count_lines ? 1 : 0;
    TreeBuilder builder(path, line);
    nlohmann::json::sax_parse(Cursor{text.data(), &line}, Cursor{text.data() + text.size(), &line},
                              &builder);
    return builder.take_root();
}

} // namespace brume::scene

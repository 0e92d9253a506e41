// Edits TOML text in place, so that comments, order, spacing and all other keys stay as written.
// TOML libraries drop these on parsing.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace brume::viewer {

class TomlText {
public:
    // Keys from the top of the document, with numbers for the items of lists: {"light", "0",
    // "range"}.
    using Path = std::vector<std::string>;

    // `text` must be valid TOML.
    explicit TomlText(std::string text);

    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] std::size_t count(const std::string& list) const;

    // `value` is TOML. New keys must be bare words.
    void set(const Path& path, std::string_view value);
    // Removes a key or an item of a list, and leaves its comments.
    void remove(const Path& path);
    // These add an item at the end of a top-level list of tables.
    void append_empty(const std::string& list);
    void append_copy(const std::string& list, std::size_t index);

    struct Range {
        std::size_t begin = 0;
        std::size_t end = 0;
    };
    enum class Kind : unsigned char { header, inline_table, array, other };
    struct Node {
        Path path;
        Kind kind = Kind::other;
        bool is_nested = false; // Within braces or brackets.
        Range whole;            // "[name]", "key = value", or an array's item.
        Range value;
        std::size_t statement = 0;   // Where the top-level statement that holds it begins.
        std::size_t members_end = 0; // Of its last member, or of its opening if it has none.
    };

private:
    [[nodiscard]] const Node* find(const Path& path) const;
    [[nodiscard]] std::size_t line_start(std::size_t position) const;
    [[nodiscard]] std::size_t line_end(std::size_t position) const;
    void scan();
    void replace(Range range, std::string_view text, std::size_t statement);
    void erase_statement(const Node& node);
    void add_member(const Node& container, const std::string& member);
    void append_block(const std::string& block);

    std::string text_;
    std::string newline_;
    std::vector<Node> nodes_; // In order. The first is the top-level table.
    std::vector<Range> comments_;
};

} // namespace brume::viewer

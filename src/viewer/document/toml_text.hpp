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
    [[nodiscard]] std::size_t count(const Path& list) const;
    // Whether there is such a value, or a table or list with anything in it.
    [[nodiscard]] bool has(const Path& path) const;
    [[nodiscard]] double number_at(const Path& path) const; // 0 if there is none.

    void set(const Path& path, std::string_view toml);
    // Removes a key or an item of a list, and leaves its comments.
    void remove(const Path& path);
    // Adds an item at the end of a top-level list of tables.
    void append_empty(const std::string& list);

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
        std::size_t container = 0;   // The node that it is a member of.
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
    void erase_member(const Node& node);
    void add_member(const Node& container, const std::string& member);
    void append_block(const std::string& block);

    std::string text_;
    std::string newline_;
    std::vector<Node> nodes_; // In order. The first is the top-level table.
    std::vector<Range> comments_;
};

} // namespace brume::viewer

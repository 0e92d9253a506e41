#include "viewer/document/toml_text.hpp"

#include "scene/toml/parser.hpp"
#include "viewer/document/sheet.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace brume::viewer {
namespace {

using Path = TomlText::Path;
using Node = TomlText::Node;
using Kind = TomlText::Kind;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// Finds where things are. It checks nothing, since the text has been parsed already.
class Scanner {
public:
    Scanner(std::string_view text, std::vector<Node>& nodes, std::vector<TomlText::Range>& comments)
        : text_(text), nodes_(nodes), comments_(comments),
          at_(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0) {}

    void scan() {
        nodes_.push_back({.kind = Kind::header, .members_end = at_});
        std::size_t table = 0;
        for (skip_space(); at_ < text_.size(); skip_space()) {
            statement_ = at_;
            if (next() == '[') {
                table = nodes_.size();
                header();
            } else {
                member(table, false);
            }
        }
    }

private:
    [[nodiscard]] char next() const { return at_ < text_.size() ? text_[at_] : '\0'; }

    bool take(std::string_view word) {
        const bool found = text_.substr(at_).starts_with(word);
        at_ += found ? word.size() : 0;
        return found;
    }

    void skip_to(std::string_view stops) {
        at_ = std::min(text_.find_first_of(stops, at_), text_.size());
    }

    void skip_space() {
        for (;;) {
            at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
            if (next() != '#') {
                return;
            }
            const std::size_t begin = at_;
            skip_to("\r\n");
            comments_.push_back({begin, at_});
        }
    }

    void skip_string() {
        const char quote = next();
        const std::string triple(3, quote);
        const std::string closing = take(triple) ? triple : std::string(1, text_[at_++]);
        while (at_ < text_.size() && !take(closing)) {
            at_ += quote == '"' && next() == '\\' ? 2 : 1;
        }
        // A multi-line string may end in quotes of its own.
        while (closing == triple && next() == quote) {
            ++at_;
        }
    }

    Path key() {
        Path path;
        do {
            skip_space();
            const std::size_t begin = at_;
            if (next() == '"' || next() == '\'') {
                skip_string();
                const std::string line = std::string(text_.substr(begin, at_ - begin)) + " = 0";
                path.push_back(scene::parse_toml(line, "").items.front().key);
            } else {
                skip_to(" \t.=]");
                path.emplace_back(text_.substr(begin, at_ - begin));
            }
            skip_space();
        } while (take("."));
        return path;
    }

    void header() {
        const bool is_item = take("[[");
        take("[");
        const Path names = key();
        take(is_item ? "]]" : "]");
        Path path;
        for (const std::string& name : names) {
            path.push_back(name);
            if (is_item && &name == &names.back()) {
                ++item_counts_[path];
            }
            if (const auto list = item_counts_.find(path); list != item_counts_.end()) {
                path.push_back(std::to_string(list->second - 1));
            }
        }
        nodes_.push_back({.path = path,
                          .kind = Kind::header,
                          .whole = {statement_, at_},
                          .statement = statement_,
                          .members_end = at_});
    }

    // "key = value", or the next item if the parent is an array.
    void member(std::size_t parent, bool is_nested, std::size_t item = 0) {
        Node node{.path = nodes_[parent].path,
                  .is_nested = is_nested,
                  .whole = {at_},
                  .container = parent,
                  .statement = statement_};
        if (nodes_[parent].kind == Kind::array) {
            node.path.push_back(std::to_string(item));
        } else {
            std::ranges::move(key(), std::back_inserter(node.path));
            take("=");
            skip_space();
        }
        node.value.begin = at_;
        node.kind = take("{") ? Kind::inline_table : take("[") ? Kind::array : Kind::other;
        node.members_end = at_;
        const std::size_t index = nodes_.size();
        nodes_.push_back(node);

        if (node.kind != Kind::other) {
            skip_space();
            for (std::size_t i = 0; at_ < text_.size() && !take("}") && !take("]"); ++i) {
                member(index, true, i);
                skip_space();
                take(",");
                skip_space();
            }
        } else if (next() == '"' || next() == '\'') {
            skip_string();
        } else {
            skip_to(",]}#\r\n");
            at_ = text_.find_last_not_of(" \t", at_ - 1) + 1;
        }
        nodes_[index].value.end = nodes_[index].whole.end = nodes_[parent].members_end = at_;
    }

    std::string_view text_;
    std::vector<Node>& nodes_;
    std::vector<TomlText::Range>& comments_;
    std::size_t at_;
    std::size_t statement_ = 0;
    std::map<Path, std::size_t> item_counts_;
};

} // namespace

TomlText::TomlText(std::string text)
    : text_(std::move(text)), newline_(text_.find("\r\n") != std::string::npos ? "\r\n" : "\n") {
    scan();
}

void TomlText::scan() {
    nodes_.clear();
    comments_.clear();
    Scanner(text_, nodes_, comments_).scan();
}

const Node* TomlText::find(const Path& path) const {
    const auto found = std::ranges::find(nodes_, path, &Node::path);
    return found != nodes_.end() ? &*found : nullptr;
}

std::size_t TomlText::count(const Path& list) const {
    return static_cast<std::size_t>(std::ranges::count_if(nodes_, [&](const Node& node) {
        return node.path.size() == list.size() + 1 && starts_with(node.path, list);
    }));
}

bool TomlText::has(const Path& path) const {
    return std::ranges::any_of(nodes_,
                               [&](const Node& node) { return starts_with(node.path, path); });
}

double TomlText::number_at(const Path& path) const {
    const Node* node = find(path);
    if (node == nullptr) {
        return 0;
    }
    const std::string value = text_.substr(node->value.begin, node->value.end - node->value.begin);
    return scene::parse_toml("v = " + value, "").at("v").number;
}

std::size_t TomlText::line_start(std::size_t position) const {
    const std::size_t first = text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
    return position <= first ? first : std::max(text_.rfind('\n', position - 1) + 1, first);
}

std::size_t TomlText::line_end(std::size_t position) const {
    return std::min(text_.find_first_of("\r\n", position), text_.size());
}

// Comments within the range move to lines of their own above the statement.
void TomlText::replace(Range range, std::string_view text, std::size_t statement) {
    std::string rescued;
    for (const Range& comment : comments_) {
        if (comment.begin >= range.begin && comment.end <= range.end) {
            rescued += text_.substr(comment.begin, comment.end - comment.begin) + newline_;
        }
    }
    text_.replace(range.begin, range.end - range.begin, text);
    text_.insert(line_start(statement), rescued);
}

void TomlText::add_member(const Node& container, const std::string& member) {
    if (container.kind != Kind::header) {
        const bool is_first = container.members_end == container.value.begin + 1;
        text_.insert(container.members_end, (is_first ? "" : ", ") + member);
    } else {
        text_.insert(line_end(container.members_end), newline_ + member);
    }
}

void TomlText::append_block(const std::string& block) {
    const bool ends_line = text_.empty() || text_.back() == '\n';
    const bool ends_blank = text_.empty() || text_.ends_with(newline_ + newline_);
    text_ += (ends_line ? "" : newline_) + (ends_blank ? "" : newline_) + block + newline_;
}

void TomlText::set(const Path& path, std::string_view toml) {
    std::string value;
    for (const char letter : toml) {
        value += letter == '\n' ? newline_ : std::string(1, letter);
    }
    const Node* node = find(path);
    if (node != nullptr && node->kind != Kind::header) {
        replace(node->value, value, node->statement);
        scan();
        return;
    }
    if (has(path)) { // Its parts are spread over headers or dotted keys.
        remove(path);
    }
    Path parent = path;
    while (find(parent) == nullptr) {
        parent.pop_back();
    }
    if (find(parent)->kind == Kind::array) { // A list of one texture stands for that texture.
        Path within = path;
        within.insert(within.begin() + std::ssize(parent), "0");
        set(within, toml);
        return;
    }
    // A table that dotted keys have made cannot be given a header as well.
    const auto first_header =
        std::ranges::find(nodes_ | std::views::drop(1), Kind::header, &Node::kind);
    const bool is_dotted = std::any_of(nodes_.begin() + 1, first_header, [&](const Node& other) {
        return other.path.front() == path.front();
    });
    const std::string assignment = " = " + value;
    if (parent.empty() && !is_dotted) {
        append_block('[' + path.front() + ']' + newline_ +
                     scene::dotted_key(std::span(path).subspan(1)) + assignment);
    } else {
        add_member(*find(parent),
                   scene::dotted_key(std::span(path).subspan(parent.size())) + assignment);
    }
    scan();
}

void TomlText::erase_statement(const Node& node) {
    const std::size_t rest = std::min(text_.find_first_not_of(" \t", node.whole.end), text_.size());
    const bool ends_line = rest == line_end(rest);
    const std::size_t next_line = std::min(text_.find('\n', rest), text_.size() - 1) + 1;
    replace(ends_line ? Range{line_start(node.whole.begin), next_line}
                      : Range{node.whole.begin, rest},
            "", node.statement);
}

// One of the commas beside it goes too: the one before, unless it is the first.
void TomlText::erase_member(const Node& node) {
    Range range = node.whole;
    std::size_t before = 0;
    for (const Node& other : nodes_) {
        if (other.container == node.container && other.whole.end <= range.begin) {
            before = other.whole.end;
        }
    }
    std::size_t after = text_.find_first_not_of(" \t\r\n", range.end);
    while (text_[after] == '#') {
        after = text_.find_first_not_of(" \t\r\n", line_end(after));
    }
    if (before > 0) {
        range.begin = before;
    } else if (text_[after] == ',') {
        range.end = after + 1;
    }
    replace(range, "", node.statement);
}

void TomlText::remove(const Path& path) {
    const auto is_part = [&](const Node& node) { return starts_with(node.path, path); };
    const auto first = std::ranges::find_if(nodes_, is_part);
    if (first != nodes_.end() && first->is_nested) {
        const bool is_whole = first->path == path; // Otherwise it is one of some dotted keys.
        erase_member(*first);
        scan();
        if (!is_whole) {
            remove(path);
        }
        return;
    }
    // From the back, so that the places of those still to go stay right.
    for (const Node& node : nodes_ | std::views::reverse) {
        if (!node.is_nested && is_part(node)) {
            erase_statement(node);
        }
    }
    scan();
}

void TomlText::append_empty(const std::string& list) {
    if (const Node* array = find({list})) {
        add_member(*array, "{}");
    } else {
        append_block("[[" + list + "]]");
    }
    scan();
}

} // namespace brume::viewer

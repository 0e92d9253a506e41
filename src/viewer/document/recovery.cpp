#include "viewer/document/recovery.hpp"

#include "common/utf8_paths.hpp"
#include "scene/base/files.hpp"
#include "scene/toml/parser.hpp"

namespace brume::viewer {
namespace {

namespace fs = std::filesystem;

constexpr int most_windows = 64; // On one scene.

fs::path recovery_folder() {
    const fs::path state = system::state_folder();
    if (state.empty()) {
        throw std::runtime_error("the user has no home folder");
    }
    return state / "unsaved";
}

std::string strings_text(const KeyPath& strings) {
    std::string text;
    for (const std::string& string : strings) {
        text += (text.empty() ? "" : ", ") + scene::toml_string(string);
    }
    return '[' + text + ']';
}

KeyPath strings_in(const scene::Value& list, std::size_t least) {
    KeyPath strings;
    for (const scene::Value& string : list.as_list()) {
        strings.push_back(string.as_text());
    }
    if (strings.size() < least) {
        list.must_be("a longer list");
    }
    return strings;
}

std::string header_text(const std::string& list, const TableId& id) {
    return "\n[[" + list + "]]\nid = " + strings_text({id.kind, id.name}) + '\n';
}

TableId id_in(const scene::Value& table) {
    const KeyPath id = strings_in(table.at("id"), 2);
    return {id[0], id[1]};
}

// Each entry is its key and then its value. A table that is the same in `base` has none.
std::string sheet_text(const std::string& list, const Sheet& sheet, const Sheet& base) {
    const TablesById in_base(base);
    std::string text;
    for (const TablePtr& table : sheet) {
        text += header_text(list, table->id);
        if (is_same(table, in_base[table->id])) {
            continue;
        }
        std::vector<std::string> rows;
        for (auto [strings, value] : table->entries) {
            strings.push_back(std::move(value));
            rows.push_back(strings_text(strings));
        }
        text += "entries = " + scene::toml_rows(rows) + '\n';
    }
    return text;
}

Sheet sheet_in(const scene::Value& list, const Sheet& base) {
    const TablesById in_base(base);
    Sheet sheet;
    for (const scene::Value& value : list.as_list()) {
        Table table{id_in(value)};
        if (value.find("entries") == nullptr && in_base[table.id]) {
            sheet.push_back(in_base[table.id]);
            continue;
        }
        for (const scene::Value& row : value.at("entries").as_list()) {
            const KeyPath strings = strings_in(row, 2);
            table.entries.push_back({{strings.begin(), strings.end() - 1}, strings.back()});
        }
        sheet.push_back(std::make_shared<const Table>(std::move(table)));
    }
    return sheet;
}

} // namespace

Recovery::Recovery(const std::string& scene_path) : scene_path_(scene::real_path(scene_path)) {
    const std::string stem = std::to_string(std::hash<std::string>()(scene_path_)) + '-';
    for (const bool holds_edits : {true, false}) {
        for (int number = 0; number < most_windows; ++number) {
            folder_ = recovery_folder() / (stem + std::to_string(number));
            if (scene::name_is_taken(file()) == holds_edits && claim()) {
                return;
            }
        }
    }
    throw scene::Error({recovery_folder().string()}, "no folder in here can be locked");
}

bool Recovery::claim() {
    fs::create_directories(folder_);
    fs::permissions(folder_, fs::perms::owner_all); // It holds the text of the user's scene.
    return lock_.emplace(folder_).is_held();
}

Recovery::~Recovery() {
    std::error_code error;
    fs::remove(folder_, error); // Only if it is empty.
}

bool Recovery::restore(Document& document) const {
    if (!scene::name_is_taken(file())) {
        return false;
    }
    try {
        const scene::Value kept = scene::parse_toml(scene::read_file(file()), file());
        Unsaved unsaved{sheet_in(kept.at("file"), {})};
        unsaved.edited = sheet_in(kept.at("edited"), unsaved.file);
        for (const scene::Value& collision : kept.list_or_none("collision")) {
            unsaved.collisions.push_back({id_in(collision), strings_in(collision.at("key"), 0)});
        }
        document.recover(unsaved);
    } catch (const scene::Error& error) {
        const std::string aside = unused_path(file(), ".unused.toml");
        fs::rename(to_path(file()), to_path(aside));
        throw scene::Error({aside}, "these unsaved edits cannot be recovered: " + error.message());
    }
    return document.has_edits();
}

void Recovery::keep(const Unsaved& unsaved) const {
    std::string text =
        "# Unsaved edits, which `brume view` takes up when it next opens this scene.\n"
        "scene = " +
        scene::toml_string(scene_path_) + '\n' + sheet_text("file", unsaved.file, {}) +
        sheet_text("edited", unsaved.edited, unsaved.file);
    for (const Collision& collision : unsaved.collisions) {
        text += header_text("collision", collision.table) + "key = " + strings_text(collision.key) +
                '\n';
    }
    fs::create_directories(folder_); // The user may have cleaned up meanwhile.
    scene::write_file(file(), text);
}

void Recovery::discard() const {
    fs::remove(to_path(file()));
}

} // namespace brume::viewer

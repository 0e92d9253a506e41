// All that the viewer can edit in a scene, as tables of keys and values. Two sheets can be compared
// and three merged, and that is all there is to saving, undo, recovery and following an editor.
#pragma once

#include "scene/toml/entries.hpp"

#include <map>

namespace brume::viewer {

using scene::Entries;
using scene::KeyPath;

struct TableId {
    std::string kind; // As in the scene file: "fog", "texture", "light".
    // A texture's name. A light or a volume has a serial number, which it keeps when others go.
    std::string name;

    [[nodiscard]] bool is_item() const { return kind == "light" || kind == "volume"; }
    auto operator<=>(const TableId& other) const = default;
};

struct Table {
    TableId id;
    Entries entries;
};
using TablePtr = std::shared_ptr<const Table>; // Sheets share the tables that are the same.

// Lights and volumes are in the scene's order.
using Sheet = std::vector<TablePtr>;

class TablesById {
public:
    explicit TablesById(const Sheet& sheet);
    // Null if there is none.
    [[nodiscard]] TablePtr operator[](const TableId& id) const;

private:
    std::map<TableId, TablePtr> tables_;
};

// Either may be null.
bool is_same(const TablePtr& a, const TablePtr& b);
bool is_same(const Sheet& a, const Sheet& b);

bool starts_with(const KeyPath& key, const KeyPath& start);
// Whether it is the key that noise always has, of noise that is written in place.
bool is_noise_type(const KeyPath& key);
// Those whose key starts so.
Entries entries_under(const Entries& entries, const KeyPath& start);

// A value that two people changed in different ways. With no key, a table that one of them deleted.
struct Collision {
    TableId table;
    KeyPath key;

    bool operator==(const Collision& other) const = default;
};

struct Merged {
    Sheet sheet;
    std::vector<Collision> collisions;
};

// `theirs`, with the changes that lead from `base` to `mine`. Where they collide, mine hold.
Merged merge(const Sheet& base, const Sheet& mine, const Sheet& theirs);

// `sheet`, with what `from` has at the place of a collision.
Sheet with_value_from(Sheet sheet, const Sheet& from, const Collision& collision);

// Gives the lights and volumes of a file that was read again the serial numbers that they have in
// `known`, though an editor may have changed, moved, added or deleted some. The rest keep theirs.
Sheet recognize(Sheet fresh, const Sheet& known);

} // namespace brume::viewer

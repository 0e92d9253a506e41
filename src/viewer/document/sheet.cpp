#include "viewer/document/sheet.hpp"

#include <algorithm>
#include <set>

namespace brume::viewer {
namespace {

// A table's entries, in the groups that can change apart from each other. That is each by itself,
// but for the settings of noise that one side has put in or taken out, which are `wholes`.
using Groups = std::map<KeyPath, std::map<KeyPath, std::string>>;

Groups groups_of(const Entries& entries, const std::set<KeyPath>& wholes) {
    Groups groups;
    for (const auto& [key, value] : entries) {
        const KeyPath parent(key.begin(), key.end() - 1);
        groups[wholes.contains(parent) ? parent : key][key] = value;
    }
    return groups;
}

std::set<KeyPath> noise_not_in_all(std::initializer_list<const Table*> tables) {
    std::map<KeyPath, std::size_t> counts;
    for (const Table* table : tables) {
        for (const auto& [key, value] : table->entries) {
            if (is_noise_type(key)) {
                ++counts[{key.begin(), key.end() - 1}];
            }
        }
    }
    std::set<KeyPath> keys;
    for (const auto& [key, count] : counts) {
        if (count < tables.size()) {
            keys.insert(key);
        }
    }
    return keys;
}

TablePtr merge_table(const Table& base, const Table& mine, const Table& theirs,
                     std::vector<Collision>& collisions) {
    const std::set<KeyPath> wholes = noise_not_in_all({&base, &mine, &theirs});
    Groups old = groups_of(base.entries, wholes);
    Groups edited = groups_of(mine.entries, wholes);
    Groups result = groups_of(theirs.entries, wholes);
    for (const auto& [key, group] : old) {
        edited.try_emplace(key);
    }
    for (const auto& [key, group] : edited) {
        if (group == old[key]) {
            continue;
        }
        if (result[key] != old[key] && result[key] != group) {
            collisions.push_back({mine.id, key});
        }
        result[key] = group;
    }
    Table merged{mine.id};
    for (const auto& [start, group] : result) {
        for (const auto& [key, value] : group) {
            merged.entries.push_back({key, value});
        }
    }
    return std::make_shared<const Table>(std::move(merged));
}

// Any of the three may be null, and so may the result.
TablePtr merge_table(const TablePtr& base, const TablePtr& mine, const TablePtr& theirs,
                     std::vector<Collision>& collisions) {
    if (is_same(mine, base) || is_same(mine, theirs)) {
        return theirs;
    }
    if (is_same(theirs, base)) {
        return mine;
    }
    if (base && mine && theirs) {
        return merge_table(*base, *mine, *theirs, collisions);
    }
    collisions.push_back({(mine ? mine : theirs)->id});
    return mine;
}

// Pairs the items of one kind, by the surest signs first.
class Matcher {
public:
    Matcher(const std::string& kind, Sheet& fresh, const Sheet& known) {
        for (TablePtr& table : fresh) {
            if (table->id.kind == kind) {
                fresh_[fresh_.size()] = &table;
            }
        }
        for (const TablePtr& table : known) {
            if (table->id.kind == kind) {
                known_[known_.size()] = table;
            }
        }
    }

    void match() {
        if (fresh_.size() == known_.size()) { // Of two that were alike, one may have been edited.
            match_by([](std::size_t index, const Table& table) {
                return std::to_string(index) + ' ' + scene::toml_lines(table.entries);
            });
        }
        match_by(
            [](std::size_t, const Table& table) { return ' ' + scene::toml_lines(table.entries); });
        match_by([](std::size_t, const Table& table) { return name_of(table); });
        match_the_most_alike();
        match_by([](std::size_t index, const Table& table) {
            return name_of(table).empty() ? std::to_string(index) : "";
        });
    }

private:
    static std::string name_of(const Table& table) {
        const Entries names = entries_under(table.entries, {"name"});
        return names.empty() ? "" : names.front().value;
    }

    // The share of the known entries that the fresh table has too.
    static double likeness(const Entries& fresh, const Entries& known) {
        const Entries all = scene::with_keyframes_joined(fresh);
        double shared = 0;
        double count = 0;
        for (const scene::Entry& entry : scene::with_keyframes_joined(known)) {
            shared += std::ranges::count(all, entry) > 0 ? 1 : 0;
            ++count;
        }
        return shared / std::max(count, 1.0);
    }

    void pair(std::size_t fresh, std::size_t known) {
        TablePtr& table = *fresh_.extract(fresh).mapped();
        const TablePtr old = known_.extract(known).mapped();
        table = is_same(table, old) ? old
                                    : std::make_shared<const Table>(Table{old->id, table->entries});
    }

    // Those with the same sign are paired in order. An empty one is no sign.
    template <typename SignOf>
    void match_by(SignOf sign_of) {
        std::multimap<std::string, std::size_t> signs;
        for (const auto& [index, table] : known_) {
            signs.emplace(sign_of(index, *table), index);
        }
        signs.erase("");
        for (const auto& [index, table] : std::map(fresh_)) {
            const std::string sign = sign_of(index, **table);
            if (const auto found = signs.lower_bound(sign);
                found != signs.end() && found->first == sign) {
                pair(index, signs.extract(found).mapped());
            }
        }
    }

    void match_the_most_alike() {
        constexpr std::size_t most_pairs =
            40'000; // More have been rewritten by a script, in order.
        if (fresh_.size() * known_.size() > most_pairs) {
            return;
        }
        // Unlikeness, distance in the list, and the two indices.
        std::set<std::tuple<double, std::size_t, std::size_t, std::size_t>> pairs;
        for (const auto& [fresh, table] : fresh_) {
            for (const auto& [known, old] : known_) {
                if (const double share = likeness((*table)->entries, old->entries); share >= 0.5) {
                    pairs.emplace(-share, std::max(fresh, known) - std::min(fresh, known), fresh,
                                  known);
                }
            }
        }
        for (const auto& [unlikeness, distance, fresh, known] : pairs) {
            if (fresh_.contains(fresh) && known_.contains(known)) {
                pair(fresh, known);
            }
        }
    }

    // Those that are yet to be paired, by their place in the list.
    std::map<std::size_t, TablePtr*> fresh_;
    std::map<std::size_t, TablePtr> known_;
};

} // namespace

TablesById::TablesById(const Sheet& sheet) {
    for (const TablePtr& table : sheet) {
        tables_[table->id] = table;
    }
}

TablePtr TablesById::operator[](const TableId& id) const {
    const auto found = tables_.find(id);
    return found != tables_.end() ? found->second : nullptr;
}

bool is_same(const TablePtr& a, const TablePtr& b) {
    return a == b || (a && b && a->entries == b->entries);
}

bool is_same(const Sheet& a, const Sheet& b) {
    const TablesById others(b);
    return a.size() == b.size() && std::ranges::all_of(a, [&](const TablePtr& table) {
               return is_same(table, others[table->id]);
           });
}

bool starts_with(const KeyPath& key, const KeyPath& start) {
    return key.size() >= start.size() && std::equal(start.begin(), start.end(), key.begin());
}

bool is_noise_type(const KeyPath& key) {
    return key.size() == (key.front() == "uniforms" ? 3 : 2) && key.back() == "noise";
}

Entries entries_under(const Entries& entries, const KeyPath& start) {
    Entries found;
    std::ranges::copy_if(entries, std::back_inserter(found),
                         [&](const scene::Entry& entry) { return starts_with(entry.key, start); });
    return found;
}

Merged merge(const Sheet& base, const Sheet& mine, const Sheet& theirs) {
    const TablesById in_base(base);
    const TablesById in_mine(mine);
    const TablesById in_theirs(theirs);
    // A table that only I have goes after the one that it follows in mine.
    std::map<TableId, std::vector<TableId>> followers;
    TableId leader;
    for (const TablePtr& table : mine) {
        if (in_theirs[table->id]) {
            leader = table->id;
        } else {
            followers[leader].push_back(table->id);
        }
    }
    std::vector<TableId> order = followers[{}];
    for (const TablePtr& table : theirs) {
        order.push_back(table->id);
        std::ranges::copy(followers[table->id], std::back_inserter(order));
    }
    Merged merged;
    for (const TableId& id : order) {
        if (TablePtr table =
                merge_table(in_base[id], in_mine[id], in_theirs[id], merged.collisions)) {
            merged.sheet.push_back(std::move(table));
        }
    }
    return merged;
}

Sheet with_value_from(Sheet sheet, const Sheet& from, const Collision& collision) {
    const auto place = std::ranges::find(sheet, collision.table, &Table::id);
    TablePtr table = TablesById(from)[collision.table];
    if (table && place != sheet.end()) {
        Entries entries = entries_under(table->entries, collision.key);
        std::ranges::copy_if(
            (*place)->entries, std::back_inserter(entries),
            [&](const scene::Entry& entry) { return !starts_with(entry.key, collision.key); });
        *place = std::make_shared<const Table>(Table{table->id, std::move(entries)});
    } else if (table) {
        sheet.push_back(std::move(table));
    } else if (place != sheet.end()) {
        sheet.erase(place);
    }
    return sheet;
}

Sheet recognize(Sheet fresh, const Sheet& known) {
    for (const char* kind : {"light", "volume"}) {
        Matcher(kind, fresh, known).match();
    }
    return fresh;
}

} // namespace brume::viewer

#include "viewer/document/edited_text.hpp"

#include "viewer/document/toml_text.hpp"

#include <algorithm>
#include <array>
#include <ranges>

namespace brume::viewer {
namespace {

using Values = std::map<KeyPath, std::string>;

KeyPath below(KeyPath table, const KeyPath& key) {
    table.insert(table.end(), key.begin(), key.end());
    return table;
}

template <typename Item>
std::string default_in(const std::string& name) {
    Item defaults;
    const scene::Keys keys = scene::keys_of(defaults);
    const auto key = std::ranges::find(keys, name, &scene::Key::name);
    return key != keys.end() ? scene::toml_value(*key) : "";
}

// What a key that is not among the `values` of a table is to be set to. Empty: it is to be removed.
std::string default_of(const std::string& kind, const KeyPath& key, const Values& values) {
    static const std::map<std::string, std::string (*)(const std::string&)> tables{
        {"camera", default_in<scene::Camera>},     {"background", default_in<scene::Background>},
        {"fog", default_in<scene::Fog>},           {"render", default_in<scene::RenderSettings>},
        {"post", default_in<scene::PostSettings>}, {"light", default_in<scene::Light>},
        {"volume", default_in<scene::Volume>},     {"texture", default_in<scene::NoiseRecipe>}};
    if (key.size() == 1) {
        return tables.contains(kind) ? tables.at(kind)(key.front()) : "";
    }
    KeyPath noise = key;
    noise.back() = "noise";
    return is_noise_type(noise) && values.contains(noise)
               ? default_in<scene::NoiseRecipe>(key.back())
               : "";
}

// Keyframes apart, since they are rows of a list.
Values values_of(const Entries& entries, bool keyframes) {
    Values values;
    for (const auto& [key, value] : entries) {
        if ((key.front() == "keyframes" && key.size() > 3) == keyframes) {
            values[key] = value;
        }
    }
    return values;
}

// Where the text has a keyframe's entry. Empty if it cannot be found.
KeyPath place_of_keyframe(const TomlText& text, const KeyPath& table, const KeyPath& key) {
    int earlier = std::stoi(key[2]);
    for (std::size_t row = 0; row < text.count(below(table, {"keyframes"})); ++row) {
        const KeyPath keyframe = below(table, {"keyframes", std::to_string(row)});
        const double time = text.number_at(below(keyframe, {"time"}));
        KeyPath place = below(keyframe, KeyPath(key.begin() + 3, key.end()));
        if (scene::toml_numbers({&time, 1}) == key[1] && text.has(place) && earlier-- == 0) {
            return place;
        }
    }
    return {};
}

// New values go in place. If a keyframe has come or gone, the list is written again.
void write_keyframes(TomlText& text, const KeyPath& table, const Entries& before,
                     const Entries& after) {
    const Values old = values_of(before, true);
    const Values edited = values_of(after, true);
    bool fits = std::ranges::equal(old | std::views::keys, edited | std::views::keys);
    for (const auto& [key, value] : edited) {
        if (fits && value != old.at(key)) {
            const KeyPath place = place_of_keyframe(text, table, key);
            fits = !place.empty();
            if (fits) {
                text.set(place, value);
            }
        }
    }
    const KeyPath list = below(table, {"keyframes"});
    if (!fits) {
        edited.empty() ? text.remove(list)
                       : text.set(list, scene::with_keyframes_joined(after).back().value);
    }
}

void write_table(TomlText& text, const KeyPath& table, Entries before, const Entries& after) {
    const auto has = [&](const char* key) { return text.has(below(table, {key})); };
    // A file that places the camera no longer takes any of a model's.
    const std::array placing{"position", "look_at", "keyframes"};
    if (table.front() == "camera" && std::ranges::none_of(placing, has) &&
        std::ranges::any_of(placing, [&](const char* key) {
            return entries_under(before, {key}) != entries_under(after, {key});
        })) {
        before.clear();
    }
    // A sky's colours would otherwise choose that sky.
    if (table.front() == "background" && !has("sky")) {
        std::erase_if(before, [](const scene::Entry& entry) { return entry.key.front() == "sky"; });
    }
    Values old = values_of(before, false);
    const Values edited = values_of(after, false);
    for (const auto& [key, value] : old) {
        if (edited.contains(key)) {
            continue;
        }
        const std::string fallback = default_of(table.front(), key, edited);
        if (fallback.empty()) {
            text.remove(
                below(table, is_noise_type(key) ? KeyPath(key.begin(), key.end() - 1) : key));
        } else {
            text.set(below(table, key), fallback);
        }
    }
    for (const auto& [key, value] : after) {
        if (edited.contains(key) && old[key] != value) {
            text.set(below(table, key), value);
        }
    }
    write_keyframes(text, table, before, after);
}

} // namespace

std::string edited_text(std::string text, const Sheet& before, const Sheet& after) {
    const bool ends_lines_in_cr =
        text.find('\n') == std::string::npos && text.find('\r') != std::string::npos;
    std::ranges::replace(text, '\r', ends_lines_in_cr ? '\n' : '\r');
    TomlText toml(std::move(text));
    const TablesById old(before);
    const TablesById edited(after);
    std::map<std::string, std::size_t> counts;
    const auto next_place = [&](const TableId& id) {
        return id.is_item()      ? KeyPath{id.kind, std::to_string(counts[id.kind]++)}
               : id.name.empty() ? KeyPath{id.kind}
                                 : KeyPath{id.kind, id.name};
    };
    std::vector<KeyPath> deleted;
    for (const TablePtr& table : before) {
        const KeyPath place = next_place(table->id);
        if (!edited[table->id]) {
            deleted.push_back(place);
        } else if (!is_same(table, edited[table->id])) {
            write_table(toml, place, table->entries, edited[table->id]->entries);
        }
    }
    for (const TablePtr& table : after) {
        if (!old[table->id]) {
            if (table->id.is_item()) {
                toml.append_empty(table->id.kind);
            }
            write_table(toml, next_place(table->id), {}, table->entries);
        }
    }
    for (const KeyPath& place : deleted | std::views::reverse) {
        toml.remove(place);
    }
    text = toml.text();
    std::ranges::replace(text, '\n', ends_lines_in_cr ? '\r' : '\n');
    return text;
}

} // namespace brume::viewer

#include "viewer/document/scene_sheet.hpp"

#include "scene/base/files.hpp"
#include "scene/toml/parser.hpp"
#include "scene/toml/reader.hpp"
#include "viewer/document/texture_slots.hpp"

#include <algorithm>

namespace brume::viewer {
namespace {

using scene::Scene;

// Calls visit(kind, member) for each table that a scene has one of.
template <typename Visit>
void for_single_tables(Visit visit) {
    visit("camera", &Scene::camera);
    visit("background", &Scene::background);
    visit("fog", &Scene::fog);
    visit("render", &Scene::render);
    visit("post", &Scene::post);
    visit("globals", &Scene::globals);
}

// Makes an item again from its entries, with the scene file's own reader.
class Rebuilder {
public:
    Rebuilder(Scene& scene, const Table& table, const TablePtr& old_table)
        : scene_(scene), loading_(scene.path), id_(table.id), entries_(table.entries),
          old_entries_(old_table ? old_table->entries : Entries()) {
        loading_.scene().named_textures = scene.named_textures;
    }

    void rebuild_texture() {
        read("[texture." + scene::toml_key(id_.name) + ']');
        replace_named_texture(scene_, id_.name, loading_.scene().named_textures.at(id_.name));
    }

    template <typename Item>
    void rebuild(Item Scene::* member) {
        rebuild_in(loading_.scene().*member, scene_.*member, '[' + id_.kind + ']');
    }

    template <typename Item>
    void rebuild(std::vector<Item> Scene::* list, Item& item) {
        rebuild_in((loading_.scene().*list).emplace_back(), item, "[[" + id_.kind + "]]");
    }

private:
    template <typename Item>
    void rebuild_in(Item& scratch, Item& item, const std::string& header) {
        if constexpr (requires { slot_of(item); }) {
            const TextureSlot slot = slot_of(item);
            if (take_if_unchanged({std::string(slot.key)})) {
                *slot_of(scratch).texture = *slot.texture;
            }
        }
        if constexpr (std::is_same_v<Item, scene::Volume>) {
            if (take_if_unchanged({"vdb"})) {
                scratch.vdb = item.vdb;
            }
            drop_uniforms_without_a_shader();
            keep_textures(item.uniforms, {"uniforms"}, scratch.uniforms);
        } else if constexpr (std::is_same_v<Item, std::vector<scene::Uniform>>) {
            keep_textures(item, {}, scratch);
        }
        read(header);
        if constexpr (std::is_same_v<Item, scene::Volume>) {
            if (scratch.shader) {
                scratch.shader = index_of(loading_.scene().shaders.front());
            } else if (!loading_.scene().shaders.empty()) {
                index_of(loading_.scene().shaders.front()); // The one for a .vdb file's flames.
            }
        }
        if constexpr (requires { item.source; }) {
            scratch.source = item.source; // The lines that were just read are in no file.
        }
        item = std::move(scratch);
    }

    // Takes the entries under `key` away, if they are as they were.
    bool take_if_unchanged(const KeyPath& key) {
        const bool is_unchanged = std::ranges::is_permutation(entries_under(entries_, key),
                                                              entries_under(old_entries_, key));
        std::erase_if(entries_, [&](const scene::Entry& entry) {
            return is_unchanged && starts_with(entry.key, key);
        });
        return is_unchanged;
    }

    void keep_textures(const std::vector<scene::Uniform>& old, KeyPath key,
                       std::vector<scene::Uniform>& kept) {
        key.emplace_back();
        for (const scene::Uniform& uniform : old) {
            key.back() = uniform.name;
            if (!uniform.textures.empty() && take_if_unchanged(key)) {
                kept.push_back(uniform);
            }
        }
    }

    // An editor may have taken the shader away while its uniforms were being edited here.
    void drop_uniforms_without_a_shader() {
        if (entries_under(entries_, {"shader"}).empty() &&
            entries_under(entries_, {"shader_code"}).empty()) {
            std::erase_if(entries_, [](const scene::Entry& entry) {
                return std::ranges::count(entry.key, "uniforms") > 0;
            });
        }
    }

    std::uint32_t index_of(scene::Shader shader) {
        std::vector<scene::Shader>& shaders = scene_.shaders;
        const std::string path = scene::real_path(shader.path);
        auto found = std::ranges::find_if(shaders, [&](const scene::Shader& other) {
            return shader.code ? other.code && scene::toml_long_string(*other.code) ==
                                                   scene::toml_long_string(*shader.code)
                               : !other.code && scene::real_path(other.path) == path;
        });
        if (found == shaders.end()) {
            shader.named_at.line = 0;
            found = shaders.insert(found, std::move(shader));
        }
        return static_cast<std::uint32_t>(found - shaders.begin());
    }

    void read(const std::string& header) {
        try {
            scene::read_document(
                loading_,
                scene::parse_toml(header + '\n' + scene::toml_lines(entries_), scene_.path));
            loading_.run_deferred();
        } catch (const scene::Error& error) {
            throw scene::Error({scene_.path}, error.message());
        }
    }

    Scene& scene_;
    scene::Loading loading_;
    TableId id_;
    Entries entries_;
    Entries old_entries_;
};

template <typename Item>
void rebuild_list(Scene& scene, std::vector<Item> Scene::* list, const std::string& kind,
                  const Sheet& from, const Sheet& to) {
    std::vector<Item> old = std::exchange(scene.*list, {});
    std::map<TableId, std::pair<TablePtr, std::size_t>> places;
    for (const TablePtr& table : from) {
        if (table->id.kind == kind) {
            places.try_emplace(table->id, table, places.size());
        }
    }
    const auto own_count = static_cast<std::ptrdiff_t>(places.size());
    for (const TablePtr& table : to) {
        if (table->id.kind != kind) {
            continue;
        }
        const auto& [old_table, index] = places[table->id];
        Item item = old_table ? std::move(old[index]) : Item{.source = scene_source(scene)};
        if (!is_same(table, old_table)) {
            Rebuilder(scene, *table, old_table).rebuild(list, item);
        }
        (scene.*list).push_back(std::move(item));
    }
    std::move(old.begin() + own_count, old.end(), std::back_inserter(scene.*list));
}

} // namespace

scene::Source scene_source(const Scene& scene) {
    scene::Source source;
    source.set(std::make_shared<const std::string>(scene.path), 0);
    return source;
}

Serials serials_of(const Sheet& sheet) {
    Serials serials;
    for (const TablePtr& table : sheet) {
        if (table->id.is_item()) {
            (table->id.kind == "light" ? serials.lights : serials.volumes)
                .push_back(table->id.name);
        }
    }
    return serials;
}

Sheet sheet_of(const Scene& scene, const Serials& serials, const Sheet& earlier) {
    const scene::Describer describe(scene, scene.path, [&](const scene::TexturePtr& texture) {
        return name_of_texture(scene, *texture);
    });
    const TablesById known(earlier);
    Sheet sheet;
    const auto add = [&](TableId id, Entries entries) {
        const TablePtr old = known[id];
        sheet.push_back(old && old->entries == entries ? old
                                                       : std::make_shared<const Table>(Table{
                                                             std::move(id), std::move(entries)}));
    };
    for (const auto& [name, texture] : scene.named_textures) {
        if (scene::noise_of(texture) != nullptr) {
            add({"texture", name}, describe(*texture->recipe));
        }
    }
    for_single_tables([&](const char* kind, auto member) { add({kind}, describe(scene.*member)); });
    for (std::size_t i = 0; i < serials.lights.size(); ++i) {
        add({"light", serials.lights[i]}, describe(scene.lights.at(i)));
    }
    for (std::size_t i = 0; i < serials.volumes.size(); ++i) {
        add({"volume", serials.volumes[i]}, describe(scene.volumes.at(i)));
    }
    return sheet;
}

Scene rebuilt(Scene scene, const Sheet& from, const Sheet& to) {
    const TablesById old(from);
    for (const TablePtr& table : to) {
        if (table->id.kind == "texture" && !is_same(table, old[table->id])) {
            Rebuilder(scene, *table, nullptr).rebuild_texture();
        }
    }
    const TablesById wanted(to);
    for_single_tables([&](const char* kind, auto member) {
        if (const TablePtr table = wanted[{kind}]; table && !is_same(table, old[{kind}])) {
            Rebuilder(scene, *table, old[{kind}]).rebuild(member);
        }
    });
    rebuild_list(scene, &Scene::lights, "light", from, to);
    rebuild_list(scene, &Scene::volumes, "volume", from, to);
    return scene;
}

} // namespace brume::viewer

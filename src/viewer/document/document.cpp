#include "viewer/document/document.hpp"

#include "scene/base/files.hpp"
#include "scene/load.hpp"
#include "scene/toml/parser.hpp"
#include "scene/toml/writer.hpp"
#include "stage/check.hpp"
#include "viewer/document/edited_text.hpp"
#include "viewer/document/texture_slots.hpp"

#include <algorithm>

namespace brume::viewer {
namespace {

constexpr std::size_t most_steps = 1000;

bool is_toml(const std::string& path) {
    return scene::file_ending(path) == ".toml";
}

using Shaders = std::span<const brume_shader_info* const>;

bool fits(const brume_uniform_info& info, std::size_t number_count) {
    const std::size_t element = std::size_t{info.rows} * info.columns;
    return info.default_values == nullptr
               ? number_count == 0
               : number_count % element == 0 &&
                     number_count <= element * std::max(info.array_size, 1U);
}

// A global uniform that no shader has does no harm, and stays.
void drop_unfit(std::vector<scene::Uniform>& uniforms, scene::Motion& motion, Shaders shaders,
                bool global) {
    const auto is_unfit = [&](std::string_view name, std::size_t number_count) {
        for (const brume_shader_info* shader : shaders) {
            for (const brume_uniform_info* info :
                 std::span(shader->uniforms, shader->uniform_count)) {
                if (name == info->name && (info->is_global != 0) == global) {
                    return !fits(*info, number_count);
                }
            }
        }
        return !global;
    };
    std::erase_if(uniforms, [&](const scene::Uniform& uniform) {
        return is_unfit(uniform.name, uniform.numbers.size());
    });
    std::erase_if(motion.value_tracks, [&](const scene::ValueTrack& track) {
        const std::size_t dot = track.key.find('.');
        return dot != std::string::npos &&
               is_unfit(track.key.substr(dot + 1), track.keyframes.front().numbers.size());
    });
}

// A shader that was edited meanwhile may have no room for a value that the panel gave it. The
// file's own values fit wherever they are drawn, or it would not have loaded.
void drop_unfit_uniforms(scene::Scene& scene, Shaders shaders) {
    drop_unfit(scene.globals, scene.fog.motion, shaders, true);
    for (scene::Volume& volume : scene.volumes) {
        if (volume.shader && volume.visible && scene.fog.enabled) {
            drop_unfit(volume.uniforms, volume.motion, shaders.subspan(*volume.shader, 1), false);
        }
    }
}

// "volume "mist": density".
std::string place_text(const Collision& collision, const Sheet& sheet) {
    const TableId& id = collision.table;
    std::string text = id.kind + (id.is_item() || id.name.empty() ? "" : ' ' + id.name);
    std::size_t index = 0;
    for (const TablePtr& table : sheet) {
        if (id.is_item() && table->id == id) {
            const Entries names = entries_under(table->entries, {"name"});
            text += ' ' + (names.empty() ? std::to_string(index) : names.front().value);
        }
        index += table->id.kind == id.kind ? 1 : 0;
    }
    const KeyPath& key = collision.key;
    if (key.size() > 3 && key.front() == "keyframes") {
        return text + ", " + scene::dotted_key(std::span(key).subspan(3)) + " at time " + key[1];
    }
    return key.empty() ? text : text + ", " + scene::dotted_key(key);
}

std::string value_text(const TablePtr& table, const KeyPath& key) {
    if (!table || key.empty()) {
        return table ? "changed" : "deleted";
    }
    const Entries entries = entries_under(table->entries, key);
    return entries.empty() ? "not set" : entries.size() == 1 ? entries.front().value : "noise";
}

} // namespace

Loaded::Loaded(const std::string& path, std::vector<std::string>& files, const Loaded* previous) {
    files.push_back(path);
    if (previous != nullptr) {
        text = previous->text;
        as_read = previous->as_read;
    } else if (is_toml(path)) {
        text = scene::read_file(path, scene::max_text_file_bytes);
        as_read = scene::load_scene_text(path, text);
    } else {
        as_read = scene::load_scene(path);
    }
    scene = as_read;
    try {
        pack = stage::compile_shaders(scene);
    } catch (const scene::Error&) {
        files.insert(files.end(), scene.files.begin(), scene.files.end());
        throw;
    }
    files.insert(files.end(), scene.files.begin(), scene.files.end());
    if (!is_toml(path)) {
        name_textures(scene);
    }
}

Loaded::Loaded(const std::string& path, std::string bytes)
    : text(std::move(bytes)), as_read(scene::load_scene_text(path, text)), scene(as_read),
      pack(stage::compile_shaders(scene)) {}

Document::Document(std::shared_ptr<const Loaded> loaded)
    : loaded_(std::move(loaded)), scene_(loaded_->scene),
      pack_(std::make_shared<stage::ShaderPack>(loaded_->pack)) {
    current_ = file_ = sheet_of_file(*loaded_);
    serials_ = serials_of(file_);
}

// With serial numbers that are all new.
Sheet Document::sheet_of_file(const Loaded& loaded) {
    const scene::Scene& scene = loaded.scene;
    Serials serials;
    serials.lights.resize(
        is_toml(scene.path) ? scene::parse_toml(scene::as_text(loaded.text, scene.path), scene.path)
                                  .list_or_none("light")
                                  .size()
                            : scene.lights.size());
    serials.volumes.resize(scene.volumes.size());
    for (std::vector<std::string>* list : {&serials.lights, &serials.volumes}) {
        std::ranges::generate(*list, [this] { return next_serial(); });
    }
    return sheet_of(scene, serials);
}

template <typename Item>
auto Document::lists_of() {
    if constexpr (std::is_same_v<Item, scene::Light>) {
        return std::tie(scene_.lights, serials_.lights);
    } else {
        return std::tie(scene_.volumes, serials_.volumes);
    }
}

template <typename Item>
std::size_t Document::add(Item item) {
    auto [items, serials] = lists_of<Item>();
    item.source = scene_source(scene_);
    items.insert(items.begin() + std::ssize(serials), std::move(item));
    serials.push_back(next_serial());
    return serials.size() - 1;
}

template <typename Item>
void Document::remove(std::size_t index) {
    auto [items, serials] = lists_of<Item>();
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
    serials.erase(serials.begin() + static_cast<std::ptrdiff_t>(index));
}

template std::size_t Document::add(scene::Light);
template std::size_t Document::add(scene::Volume);
template void Document::remove<scene::Light>(std::size_t);
template void Document::remove<scene::Volume>(std::size_t);

// Makes the scene that `to` describes, out of one that is like it.
void Document::become(scene::Scene from, const Sheet& from_sheet,
                      std::shared_ptr<const stage::ShaderPack> from_pack, const Sheet& to) {
    scene::Scene scene = rebuilt(std::move(from), from_sheet, to);
    if (scene.shaders.size() > from_pack->shaders().size()) { // A deleted volume has come back.
        scene::Scene only_shaders{
            .path = scene.path, .shaders = scene.shaders, .project_root = scene.project_root};
        from_pack = std::make_shared<stage::ShaderPack>(stage::compile_shaders(only_shaders));
    }
    scene::conform_to_shaders(scene, from_pack->shaders());
    drop_unfit_uniforms(scene, from_pack->shaders());
    scene_ = std::move(scene);
    pack_ = std::move(from_pack);
    serials_ = serials_of(to);
    current_ = sheet_of(scene_, serials_, to);
}

// The step from `before` to the scene as it is now.
void Document::record(Sheet before, std::uint64_t gesture) {
    if (is_same(before, current_)) {
        return;
    }
    undone_.clear();
    if (gesture > 0 && can_undo() && done_.back().gesture == gesture &&
        is_same(done_.back().after, before)) {
        before = std::move(done_.back().before);
        done_.pop_back();
    }
    if (!is_same(before, current_)) {
        done_.push_back({std::move(before), current_, gesture});
    }
    if (done_.size() > most_steps) {
        done_.pop_front();
    }
    forget_settled_collisions();
}

void Document::commit(std::uint64_t gesture) {
    record(std::exchange(current_, sheet_of(scene_, serials_, current_)), gesture);
}

void Document::replay(const Sheet& from, const Sheet& to) {
    become(scene_, current_, pack_, merge(from, to, current_).sheet);
    forget_settled_collisions();
}

void Document::undo() {
    commit();
    if (can_undo()) {
        replay(done_.back().after, done_.back().before);
        undone_.push_back(std::move(done_.back()));
        done_.pop_back();
    }
}

void Document::redo() {
    commit();
    if (can_redo()) {
        replay(undone_.back().before, undone_.back().after);
        done_.push_back(std::move(undone_.back()));
        undone_.pop_back();
    }
}

void Document::forget_settled_collisions() {
    std::erase_if(collisions_, [&](const Collision& collision) {
        const TablePtr mine = TablesById(current_)[collision.table];
        const TablePtr theirs = TablesById(file_)[collision.table];
        return mine && theirs ? entries_under(mine->entries, collision.key) ==
                                    entries_under(theirs->entries, collision.key)
                              : mine == theirs;
    });
}

std::vector<std::string> Document::collisions() const {
    std::vector<std::string> lines;
    for (const Collision& collision : collisions_) {
        const TablePtr mine = TablesById(current_)[collision.table];
        const TablePtr theirs = TablesById(file_)[collision.table];
        lines.push_back(place_text(collision, mine ? current_ : file_) + ": " +
                        value_text(mine, collision.key) + " here, " +
                        value_text(theirs, collision.key) + " in the file");
    }
    return lines;
}

void Document::take_the_files() {
    commit();
    Sheet before = current_;
    Sheet sheet = current_;
    for (const Collision& collision : collisions_) {
        sheet = with_value_from(std::move(sheet), file_, collision);
    }
    become(scene_, current_, pack_, sheet);
    collisions_.clear();
    record(std::move(before), 0);
}

void Document::merge_with(std::shared_ptr<const Loaded> loaded, const Unsaved& unsaved) {
    Sheet fresh = recognize(sheet_of_file(*loaded), unsaved.file);
    Merged merged = merge(unsaved.file, unsaved.edited, fresh);
    become(loaded->scene, fresh, std::make_shared<stage::ShaderPack>(loaded->pack), merged.sheet);
    loaded_ = std::move(loaded);
    file_ = std::move(fresh);
    collisions_ = unsaved.collisions;
    for (Collision& collision : merged.collisions) {
        if (std::ranges::count(collisions_, collision) == 0) {
            collisions_.push_back(std::move(collision));
        }
    }
    forget_settled_collisions();
}

void Document::adopt(std::shared_ptr<const Loaded> loaded) {
    commit();
    merge_with(std::move(loaded), unsaved());
}

void Document::recover(const Unsaved& unsaved) {
    for (const Sheet* sheet : {&unsaved.file, &unsaved.edited}) {
        for (const TablePtr& table : *sheet) {
            const std::uint64_t serial = std::strtoull(table->id.name.c_str(), nullptr, 10);
            last_serial_ = std::max(last_serial_, table->id.is_item() ? serial : 0);
        }
    }
    merge_with(loaded_, unsaved);
    record(file_, 0);
}

// The user's file is only ever replaced by one that is known to draw.
std::shared_ptr<const Loaded> Document::write_as_text(const std::string& path) const {
    auto saved = std::make_shared<const Loaded>(path, edited_text(loaded_->text, file_, current_));
    stage::check_scene(saved->scene, saved->pack);
    scene::write_file(path, saved->text);
    return saved;
}

std::shared_ptr<const Loaded> Document::write_converted() const {
    stage::check_scene(scene_, *pack_);
    const std::string path = unused_path(scene_.path, ".toml", [&](const std::string& name) {
        return std::ranges::none_of(scene::scene_files(scene_, name), [](const auto& file) {
            return scene::name_is_taken(file.first);
        });
    });
    scene::write_scene(scene_, path);
    std::vector<std::string> files;
    return std::make_shared<const Loaded>(path, files);
}

std::string Document::save(bool as_copy) {
    commit();
    const std::string path = scene_.path;
    try {
        // An editor may have saved in the moment since the file was last looked at.
        if (is_toml(path) && !as_copy && scene::name_is_taken(path)) {
            if (std::string text = scene::read_file(path); text != loaded_->text) {
                adopt(std::make_shared<const Loaded>(path, std::move(text)));
            }
            if (!collisions_.empty()) {
                throw scene::Error({path}, "some edits collide with the file's; choose which hold");
            }
        }
        merge_with(is_toml(path) ? write_as_text(as_copy ? unused_path(path, ".toml") : path)
                                 : write_converted(),
                   {current_, current_});
    } catch (const scene::Error& error) {
        throw scene::Error({error.location().file}, "not saved: " + error.message());
    }
    return scene_.path;
}

std::string unused_path(const std::string& path, const std::string& ending,
                        const std::function<bool(const std::string&)>& is_free) {
    const std::string stem = path.substr(0, path.size() - scene::file_ending(path).size());
    std::string candidate = stem + ending;
    for (int number = 2; scene::name_is_taken(candidate) || (is_free && !is_free(candidate));
         ++number) {
        candidate = stem + '-' + std::to_string(number) + ending;
    }
    return candidate;
}

} // namespace brume::viewer

#include "viewer/document.hpp"

#include "scene/base/files.hpp"
#include "scene/load.hpp"
#include "scene/toml/parser.hpp"
#include "scene/toml/value_text.hpp"
#include "scene/toml/writer.hpp"
#include "viewer/toml_text.hpp"

#include <unistd.h>

#include <algorithm>

namespace brume::viewer {
namespace {

using Uniforms = std::vector<scene::Uniform>;

// A key's new value as TOML. An empty one removes it.
struct Change {
    TomlText::Path key;
    std::string value;
};
using Changes = std::vector<Change>;

bool is_toml(const std::string& path) {
    return scene::file_ending(path) == ".toml";
}

template <typename Item>
std::vector<Item>& items_of(scene::Scene& scene) {
    if constexpr (std::is_same_v<Item, scene::Light>) {
        return scene.lights;
    } else {
        return scene.volumes;
    }
}

const scene::Uniform* find_uniform(const Uniforms& uniforms, const std::string& name) {
    const auto found = std::ranges::find(uniforms, name, &scene::Uniform::name);
    return found != uniforms.end() ? &*found : nullptr;
}

bool is_edited(const scene::Uniform& uniform, const Uniforms& before) {
    const scene::Uniform* old = find_uniform(before, uniform.name);
    return !uniform.numbers.empty() && (old == nullptr || old->numbers != uniform.numbers);
}

Changes changes_of(const Uniforms& before, const Uniforms& after, const TomlText::Path& table) {
    Changes changes;
    for (const scene::Uniform& uniform : after) {
        if (is_edited(uniform, before)) {
            std::string numbers;
            for (double number : uniform.numbers) {
                numbers += (numbers.empty() ? "" : ", ") + scene::toml_value({"", &number});
            }
            changes.push_back({table, uniform.numbers.size() > 1 ? '[' + numbers + ']' : numbers});
            changes.back().key.push_back(uniform.name);
        }
    }
    return changes;
}

// `always` names keys that go along with any change.
template <typename Item>
Changes changes_of(Item before, Item after, std::string_view always = {}) {
    const scene::Keys old_keys = scene::keys_of(before);
    const scene::Keys keys = scene::keys_of(after);
    Changes changes;
    bool any = false;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const std::string value = scene::toml_value(keys[i]);
        const bool differs = value != scene::toml_value(old_keys[i]);
        any = any || differs;
        if (differs || keys[i].name == always) {
            changes.push_back({{std::string(keys[i].name)}, value});
        }
    }
    if (!any) {
        changes.clear();
    }
    if constexpr (std::is_same_v<Item, scene::Volume>) {
        std::ranges::move(changes_of(before.uniforms, after.uniforms, {"uniforms"}),
                          std::back_inserter(changes));
    }
    return changes;
}

void apply(TomlText& text, const TomlText::Path& table, const Changes& changes) {
    for (const auto& [key, value] : changes) {
        TomlText::Path path = table;
        path.insert(path.end(), key.begin(), key.end());
        value.empty() ? text.remove(path) : text.set(path, value);
    }
}

// `before` may go on past the file's own items, with those of models.
template <typename Item>
void apply_list(TomlText& text, const std::string& list, const std::vector<Item>& before,
                const std::vector<Item>& after, const std::vector<Origin>& origins) {
    const std::size_t own_count = text.count(list);
    std::vector<std::optional<std::size_t>> places;
    std::size_t count = own_count;
    // Copies come first, while their originals are still as they were loaded.
    for (const Origin& origin : origins) {
        const bool is_own = origin.index && *origin.index < own_count;
        if (origin.index && !origin.is_copy) {
            places.push_back(is_own ? origin.index : std::nullopt);
            continue;
        }
        is_own ? text.append_copy(list, *origin.index) : text.append_empty(list);
        places.emplace_back(count++);
    }
    for (std::size_t i = 0; i < after.size(); ++i) {
        if (!places[i]) {
            continue;
        }
        const TomlText::Path table{list, std::to_string(*places[i])};
        const bool is_own = origins[i].index && *origins[i].index < own_count;
        if constexpr (std::is_same_v<Item, scene::Light>) {
            if (!is_own) {
                text.set({list, table[1], "type"}, "\"directional\""); // Required even so.
            }
        }
        apply(text, table, changes_of(is_own ? before[*origins[i].index] : Item(), after[i]));
    }
    for (std::size_t index = own_count; index-- > 0;) {
        if (std::ranges::find(places, index) == places.end()) {
            text.remove({list, std::to_string(index)});
        }
    }
}

template <typename Item>
bool list_has_edits(const std::vector<Item>& before, const std::vector<Item>& after,
                    const std::vector<Origin>& origins) {
    for (std::size_t i = 0; i < after.size(); ++i) {
        if (origins[i].index != i || origins[i].is_copy ||
            !changes_of(before[i], after[i]).empty()) {
            return true;
        }
    }
    return before.size() != after.size();
}

// The freshly loaded values, with those edits laid over them that the shaders still have room for.
Uniforms merge(Uniforms fresh, const Uniforms& before, const Uniforms& edited,
               std::span<const brume_shader_info* const> shaders) {
    for (const scene::Uniform& uniform : edited) {
        const auto declares = [&](const brume_shader_info* shader) {
            return std::any_of(shader->uniforms, shader->uniforms + shader->uniform_count,
                               [&](const brume_uniform_info* info) {
                                   return uniform.name == info->name &&
                                          info->default_values != nullptr &&
                                          uniform.numbers.size() ==
                                              std::size_t{info->rows} * info->columns *
                                                  std::max(info->array_size, 1U);
                               });
        };
        if (is_edited(uniform, before) && std::ranges::any_of(shaders, declares)) {
            std::erase_if(fresh,
                          [&](const scene::Uniform& old) { return old.name == uniform.name; });
            fresh.push_back(uniform);
        }
    }
    return fresh;
}

std::vector<Origin> own_origins(std::size_t count) {
    std::vector<Origin> origins(count);
    for (std::size_t i = 0; i < count; ++i) {
        origins[i].index = i;
    }
    return origins;
}

} // namespace

Loaded::Loaded(const std::string& path, std::vector<std::string>& files, const Loaded* previous) {
    files.push_back(path);
    // The text first: if the file is saved in between, the text is the older, and Save refuses.
    const std::string ending = scene::file_ending(path);
    const bool is_model = ending == ".gltf" || ending == ".glb";
    text = previous != nullptr ? previous->text
           : is_model          ? ""
                               : scene::read_file(path, scene::max_text_file_bytes);
    as_read = previous != nullptr ? previous->as_read : scene::load_scene(path);
    scene = as_read;
    try {
        pack = stage::compile_shaders(scene);
    } catch (const scene::Error&) {
        files.insert(files.end(), scene.files.begin(), scene.files.end());
        throw;
    }
    files.insert(files.end(), scene.files.begin(), scene.files.end());
}

Document::Document(std::shared_ptr<const Loaded> loaded)
    : loaded_(std::move(loaded)), scene_(loaded_->scene),
      light_origins_(own_origins(scene_.lights.size())),
      volume_origins_(own_origins(scene_.volumes.size())),
      own_light_count_(
          is_toml(scene_.path)
              ? scene::parse_toml(loaded_->text, scene_.path).list_or_none("light").size()
              : scene_.lights.size()) {}

template <typename Item>
std::vector<Origin>& Document::origins() {
    return std::is_same_v<Item, scene::Light> ? light_origins_ : volume_origins_;
}

template <typename Item>
void Document::add(Item item) {
    items_of<Item>(scene_).push_back(std::move(item));
    origins<Item>().emplace_back();
}

template <typename Item>
void Document::duplicate(std::size_t index) {
    const Origin origin{origins<Item>()[index].index, true};
    add(items_of<Item>(scene_)[index]);
    if (std::is_same_v<Item, scene::Light> && is_model_light(index)) {
        scene_.lights.back().motion.tracks.clear(); // They are the model's.
    } else {
        origins<Item>().back() = origin;
    }
}

template <typename Item>
void Document::remove(std::size_t index) {
    const auto offset = static_cast<std::ptrdiff_t>(index);
    items_of<Item>(scene_).erase(items_of<Item>(scene_).begin() + offset);
    origins<Item>().erase(origins<Item>().begin() + offset);
}

template void Document::add(scene::Light);
template void Document::add(scene::Volume);
template void Document::duplicate<scene::Light>(std::size_t);
template void Document::duplicate<scene::Volume>(std::size_t);
template void Document::remove<scene::Light>(std::size_t);
template void Document::remove<scene::Volume>(std::size_t);

bool Document::is_model_light(std::size_t index) const {
    const std::optional<std::size_t> loaded_index = light_origins_[index].index;
    return loaded_index && *loaded_index >= own_light_count_;
}

bool Document::camera_moved() const {
    const scene::Camera& before = loaded_->scene.camera;
    return scene_.camera.position != before.position || scene_.camera.look_at != before.look_at ||
           scene_.camera.ortho_height != before.ortho_height;
}

void Document::reset_camera() {
    scene_.camera = loaded_->scene.camera;
}

bool Document::has_edits() const {
    const scene::Scene& before = loaded_->scene;
    scene::Camera unmoved = scene_.camera;
    unmoved.position = before.camera.position;
    unmoved.look_at = before.camera.look_at;
    unmoved.up = before.camera.up;
    unmoved.ortho_height = before.camera.ortho_height;
    return !changes_of(before.camera, unmoved).empty() ||
           !changes_of(before.background, scene_.background).empty() ||
           !changes_of(before.fog, scene_.fog).empty() ||
           !changes_of(before.render, scene_.render).empty() ||
           !changes_of(before.post, scene_.post).empty() ||
           !changes_of(before.globals, scene_.globals, {}).empty() ||
           list_has_edits(before.lights, scene_.lights, light_origins_) ||
           list_has_edits(before.volumes, scene_.volumes, volume_origins_);
}

bool Document::adopt(const std::shared_ptr<const Loaded>& loaded) {
    const scene::Scene& before = loaded_->scene;
    const scene::Scene& fresh = loaded->scene;
    Document next(loaded);
    if (has_edits()) {
        if (loaded->text != loaded_->text || fresh.lights.size() != before.lights.size() ||
            fresh.volumes.size() != before.volumes.size()) {
            return false;
        }
        next = *this;
        next.loaded_ = loaded;
        scene::Scene& merged = next.scene_;
        merged.meshes = fresh.meshes;
        merged.shaders = fresh.shaders;
        merged.files = fresh.files;
        merged.notes = fresh.notes;
        merged.background.panorama = fresh.background.panorama;
        merged.fog.ambient_texture = fresh.fog.ambient_texture;
        for (std::size_t i = 0; i < merged.lights.size(); ++i) {
            if (const std::optional<std::size_t> index = light_origins_[i].index) {
                merged.lights[i].cookie = fresh.lights[*index].cookie;
            }
        }
        merged.globals =
            merge(fresh.globals, before.globals, scene_.globals, loaded->pack.shaders());
        for (std::size_t i = 0; i < merged.volumes.size(); ++i) {
            if (const std::optional<std::size_t> index = volume_origins_[i].index) {
                const scene::Volume& from = fresh.volumes[*index];
                scene::Volume& volume = merged.volumes[i];
                volume.density_texture = from.density_texture;
                volume.shader = from.shader;
                volume.uniforms = merge(
                    from.uniforms, before.volumes[*index].uniforms, volume.uniforms,
                    loaded->pack.shaders().subspan(from.shader.value_or(0), from.shader ? 1 : 0));
            }
        }
    } else if (camera_moved() && changes_of(before.camera, fresh.camera).empty()) {
        next.scene_.camera = scene_.camera;
    }
    *this = std::move(next);
    return true;
}

// A camera with keyframes keeps them, wherever the user has flown.
scene::Camera Document::saved_camera() const {
    const scene::Camera& before = loaded_->scene.camera;
    scene::Camera camera = scene_.camera;
    if (!before.motion.tracks.empty()) {
        camera.position = before.position;
        camera.look_at = before.look_at;
        camera.up = before.up;
        camera.motion.tracks = before.motion.tracks;
    }
    return camera;
}

std::string Document::edited_text() const {
    const scene::Scene& before = loaded_->scene;
    TomlText text(loaded_->text);

    const scene::Camera camera = saved_camera();
    if (camera.position != before.camera.position || camera.look_at != before.camera.look_at) {
        // A model's camera is replaced whole by one that the file places.
        if (!before.camera.source.has("position") && !before.camera.source.has("look_at")) {
            apply(text, {"camera"}, changes_of(scene::Camera(), camera, "position"));
        }
    }
    apply(text, {"camera"}, changes_of(before.camera, camera));
    // A sky's colours would otherwise choose that sky.
    apply(text, {"background"}, changes_of(before.background, scene_.background, "sky"));
    apply(text, {"fog"}, changes_of(before.fog, scene_.fog));
    apply(text, {"render"}, changes_of(before.render, scene_.render));
    apply(text, {"post"}, changes_of(before.post, scene_.post));
    apply(text, {"globals"}, changes_of(before.globals, scene_.globals, {}));
    apply_list(text, "light", before.lights, scene_.lights, light_origins_);
    apply_list(text, "volume", before.volumes, scene_.volumes, volume_origins_);
    return text.text();
}

std::string Document::save(bool as_copy) {
    const bool in_place = is_toml(scene_.path) && !as_copy;
    const std::string path = in_place ? scene_.path : unused_path(scene_.path, ".toml");
    std::string text;
    if (!is_toml(scene_.path)) {
        scene::Scene converted = scene_;
        converted.camera = saved_camera();
        scene::write_scene(converted, path);
        text = scene::read_file(path);
    } else {
        text = edited_text();
        // The user's file is only ever replaced by one that is known to load.
        const std::string trial = unused_path(path, ".saving.toml");
        scene::write_file(trial, text);
        try {
            scene::load_scene(trial);
        } catch (const scene::Error& error) {
            unlink(trial.c_str());
            throw scene::Error({path}, "not saved: " + error.message());
        }
        unlink(trial.c_str());
        if (in_place && access(path.c_str(), F_OK) == 0 &&
            scene::read_file(path) != loaded_->text) {
            throw scene::Error({path}, "not saved: the file has changed on disk since it was read");
        }
        scene::write_file(path, text);
    }

    // As loading the new file would give it, but with the shaders that are compiled already.
    auto saved = std::make_shared<Loaded>(*loaded_);
    saved->text = std::move(text);
    saved->scene = scene_;
    saved->scene.path = path;
    saved->scene.camera = saved_camera();
    saved->scene.lights.clear();
    for (const bool from_model : {false, true}) {
        for (std::size_t i = 0; i < scene_.lights.size(); ++i) {
            if (is_model_light(i) == from_model) {
                saved->scene.lights.push_back(scene_.lights[i]);
            }
        }
    }
    saved->as_read = saved->scene;
    const scene::Camera camera = scene_.camera;
    *this = Document(saved);
    scene_.camera = camera;
    return path;
}

std::string unused_path(const std::string& path, const std::string& ending) {
    const std::string stem = path.substr(0, path.size() - scene::file_ending(path).size());
    std::string candidate = stem + ending;
    for (int number = 2; access(candidate.c_str(), F_OK) == 0; ++number) {
        candidate = stem + '-' + std::to_string(number) + ending;
    }
    return candidate;
}

} // namespace brume::viewer

#include "scene/toml/entries.hpp"

#include "common/utf8_paths.hpp"
#include "scene/base/files.hpp"
#include "scene/data/pose.hpp"
#include "scene/vdb/sequence.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace brume::scene {
namespace {

template <typename Item>
Entries entries_of(Item item, std::initializer_list<std::string_view> always = {}) {
    Item defaults;
    return plain_entries(keys_of(item), keys_of(defaults), always);
}

Entries joined(Entries entries, Entries more) {
    std::ranges::move(more, std::back_inserter(entries));
    return entries;
}

KeyPath extended(KeyPath key, const KeyPath& more) {
    key.insert(key.end(), more.begin(), more.end());
    return key;
}

std::string inline_table(const Entries& entries) {
    std::vector<std::string> members;
    for (const auto& [key, value] : entries) {
        members.push_back(key.front() + " = " + value);
    }
    return fmt::format("{{ {} }}", fmt::join(members, ", "));
}

double number_in(const std::string& text) {
    double number = 0;
    fast_float::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

} // namespace

Entries plain_entries(const Keys& keys, const Keys& defaults,
                      std::initializer_list<std::string_view> always) {
    Entries entries;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        std::string value = toml_value(keys[i]);
        if (!value.empty() &&
            (value != toml_value(defaults[i]) || std::ranges::count(always, keys[i].name) > 0)) {
            entries.push_back({{std::string(keys[i].name)}, std::move(value)});
        }
    }
    return entries;
}

Entries keyframe_entries(const Motion& motion) {
    std::vector<ValueTrack> tracks = all_tracks(motion);
    std::ranges::sort(tracks, {}, &ValueTrack::key);
    Entries entries;
    for (const ValueTrack& track : tracks) {
        const std::size_t dot = track.key.find('.');
        const KeyPath name = dot == std::string::npos
                                 ? KeyPath{track.key}
                                 : KeyPath{track.key.substr(0, dot), track.key.substr(dot + 1)};
        std::map<std::string, int> seen;
        for (const ValueKeyframe& keyframe : track.keyframes) {
            const std::string time = toml_numbers({&keyframe.time, 1});
            entries.push_back({extended({"keyframes", time, std::to_string(seen[time]++)}, name),
                               toml_numbers(keyframe.numbers, track.is_color)});
        }
    }
    return entries;
}

Entries with_keyframes_joined(Entries entries) {
    std::map<std::pair<double, double>, std::string> keyframes;
    std::erase_if(entries, [&](const Entry& entry) {
        if (entry.key.front() != "keyframes" || entry.key.size() < 4) {
            return false;
        }
        std::string& row = keyframes[{number_in(entry.key[1]), number_in(entry.key[2])}];
        row += fmt::format("{}, {} = {}", row.empty() ? "time = " + entry.key[1] : "",
                           dotted_key(std::span(entry.key).subspan(3)), entry.value);
        return true;
    });
    std::vector<std::string> rows;
    rows.reserve(keyframes.size());
    for (const auto& [when, row] : keyframes) {
        rows.push_back("{ " + row + " }");
    }
    if (!rows.empty()) {
        entries.push_back({{"keyframes"}, toml_rows(rows)});
    }
    return entries;
}

std::string dotted_key(std::span<const std::string> key) {
    std::string text;
    for (const std::string& name : key) {
        text.append(text.empty() ? "" : ".").append(toml_key(name));
    }
    return text;
}

std::string toml_lines(const Entries& entries) {
    std::string text;
    for (const auto& [key, value] : with_keyframes_joined(entries)) {
        text += fmt::format("{} = {}\n", dotted_key(key), value);
    }
    return text;
}

Describer::Describer(const Scene& scene, const std::string& path, NameOf name_of)
    : scene_(scene),
      folder_(real_path(std::filesystem::absolute(to_path(path)).parent_path().string())),
      name_of_(std::move(name_of)) {}

Entries Describer::operator()(const Camera& camera) const {
    return joined(entries_of(camera, {"position"}), keyframe_entries(camera.motion));
}

Entries Describer::operator()(const Background& background) const {
    Entries entries = entries_of(background, {"sky"});
    add_texture(entries, {"panorama"}, background.panorama);
    return joined(std::move(entries), keyframe_entries(background.motion));
}

Entries Describer::operator()(const Fog& fog) const {
    Entries entries = entries_of(fog);
    add_texture(entries, {"ambient_texture"}, fog.ambient_texture);
    return joined(std::move(entries), keyframe_entries(fog.motion));
}

Entries Describer::operator()(const RenderSettings& render) const {
    return entries_of(render);
}

Entries Describer::operator()(const PostSettings& post) const {
    return entries_of(post);
}

Entries Describer::operator()(const std::vector<Uniform>& globals) const {
    Entries entries;
    add_uniforms(entries, {}, globals);
    return entries;
}

Entries Describer::operator()(const Light& light) const {
    Entries entries = entries_of(light, {"type"});
    add_texture(entries, {"cookie"}, light.cookie);
    return joined(std::move(entries), keyframe_entries(light.motion));
}

Entries Describer::operator()(const Volume& volume) const {
    Entries entries = entries_of(volume);
    add_texture(entries, {"density_texture"}, volume.density_texture);
    if (volume.vdb) {
        const std::string file = path_text(volume.vdb->recipe().file);
        Entries settings = entries_of(volume.vdb->recipe());
        entries.push_back({{"vdb"},
                           settings.empty()
                               ? file
                               : inline_table(joined({{{"file"}, file}}, std::move(settings)))});
    }
    if (volume.shader) {
        const Shader& shader = scene_.shaders.at(*volume.shader);
        entries.push_back(shader.code ? Entry{{"shader_code"}, toml_long_string(*shader.code)}
                                      : Entry{{"shader"}, path_text(shader.path)});
        add_uniforms(entries, {"uniforms"}, volume.uniforms);
    }
    return joined(std::move(entries), keyframe_entries(volume.motion));
}

Entries Describer::operator()(const TextureRecipe& recipe) const {
    Entries entries = std::visit(
        [](const auto& settings) {
            return entries_of(settings, {"kind", "noise", "gradient", "curve"});
        },
        recipe.settings);
    if (const auto* image = std::get_if<ImageRecipe>(&recipe.settings)) {
        entries.insert(entries.begin(), Entry{{"file"}, path_text(image->file)});
    }
    return entries;
}

std::string Describer::path_text(const std::string& path) const {
    return toml_string(to_utf8(to_path(real_path(path)).lexically_proximate(to_path(folder_))));
}

std::string Describer::texture_text(const TexturePtr& texture) const {
    if (const std::string name = name_of_(texture); !name.empty()) {
        return toml_string(name);
    }
    return inline_table((*this)(*texture->recipe));
}

// Each setting of noise is an entry, since each can be edited.
void Describer::add_texture(Entries& entries, const KeyPath& key, const TexturePtr& texture) const {
    if (noise_of(texture) != nullptr && name_of_(texture).empty()) {
        for (const auto& [setting, value] : (*this)(*texture->recipe)) {
            entries.push_back({extended(key, setting), value});
        }
    } else if (texture) {
        entries.push_back({key, texture_text(texture)});
    }
}

void Describer::add_uniforms(Entries& entries, const KeyPath& table,
                             const std::vector<Uniform>& uniforms) const {
    std::map<std::string, const Uniform*> by_name; // A name that is set twice keeps its last value.
    for (const Uniform& uniform : uniforms) {
        by_name[uniform.name] = &uniform;
    }
    for (const auto& [name, uniform] : by_name) {
        const KeyPath key = extended(table, {name});
        if (uniform->textures.empty()) {
            entries.push_back({key, toml_numbers(uniform->numbers, uniform->is_color)});
        } else if (uniform->textures.size() == 1) {
            add_texture(entries, key, uniform->textures.front());
        } else {
            std::vector<std::string> textures;
            for (const TexturePtr& texture : uniform->textures) {
                textures.push_back(texture_text(texture));
            }
            entries.push_back({key, fmt::format("[{}]", fmt::join(textures, ", "))});
        }
    }
}

} // namespace brume::scene

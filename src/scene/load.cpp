#include "scene/load.hpp"

#include "scene/bare_shader.hpp"
#include "scene/base/files.hpp"
#include "scene/data/pose.hpp"
#include "scene/gltf/model.hpp"
#include "scene/godot/reader.hpp"
#include "scene/godot/uniforms.hpp"
#include "scene/textures/texture.hpp"
#include "scene/toml/parser.hpp"
#include "scene/toml/reader.hpp"
#include "scene/vdb/material.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace brume::scene {
namespace {

// libbrume sees only the matrices that these make, whichever file they came from.
void check_camera(const Camera& camera) {
    const auto require = [&](bool holds, std::string_view key, std::string_view what, float value) {
        if (!holds || !std::isfinite(value)) {
            throw Error(camera.source.of(key),
                        fmt::format("the camera's {} must be {}, not {}", key, what, value));
        }
    };
    if (camera.ortho_height) {
        require(*camera.ortho_height > 0, "ortho_height", "above 0", *camera.ortho_height);
        require(true, "near", "finite", camera.near);
    } else {
        require(camera.fov_degrees > 0 && camera.fov_degrees < 180, "fov",
                "between 0 and 180 degrees", camera.fov_degrees);
        require(camera.near > 0, "near", "above 0", camera.near);
    }
    require(camera.far > camera.near, "far", "finite and beyond near", camera.far);
    world_from_camera(camera, 0);
}

std::span<const brume_uniform_info* const> uniforms_of(const brume_shader_info& shader) {
    return {shader.uniforms, shader.uniform_count};
}

bool is_sampler(const brume_uniform_info& info) {
    return info.type >= BRUME_UNIFORM_SAMPLER_2D;
}

void fit_loose_values(Scene& scene, std::vector<Uniform>& values,
                      const std::vector<const brume_uniform_info*>& declared) {
    std::vector<Uniform> kept;
    for (Uniform& value : values) {
        const auto info = std::find_if(declared.begin(), declared.end(), [&](const auto* other) {
            return value.name == other->name;
        });
        if (value.loose_element_size == 0 ||
            (info != declared.end() && godot::fit_to_uniform(scene, value, **info))) {
            kept.push_back(std::move(value));
        }
    }
    values = std::move(kept);
}

using Declared = std::vector<const brume_uniform_info*>;

const brume_uniform_info* find_declared(const Declared& declared, std::string_view name) {
    const auto found = std::ranges::find(declared, name, &brume_uniform_info::name);
    return found != declared.end() ? *found : nullptr;
}

// A hex colour has an alpha, which a vec3 has no room for. One that is not 1 stays, to be refused.
void fit_hex(std::vector<double>& numbers, bool& is_hex, const brume_uniform_info& info) {
    if (!std::exchange(is_hex, false) || info.rows != 3) {
        return;
    }
    for (std::size_t end = numbers.size(); end >= 4; end -= 4) {
        if (numbers[end - 1] == 1) {
            numbers.erase(numbers.begin() + static_cast<std::ptrdiff_t>(end - 1));
        }
    }
}

// For the uniforms of a volume, or the global ones. `motion` has their tracks.
void fit_values(std::vector<Uniform>& values, Motion& motion, const Source& source,
                const Declared& declared) {
    for (Uniform& value : values) {
        if (const brume_uniform_info* info = find_declared(declared, value.name)) {
            value.is_color = info->is_color != 0;
            fit_hex(value.numbers, value.is_hex, *info);
        }
    }
    for (ValueTrack& track : motion.value_tracks) {
        const std::size_t dot = track.key.find('.');
        const brume_uniform_info* info =
            dot != std::string::npos ? find_declared(declared, track.key.substr(dot + 1)) : nullptr;
        for (ValueKeyframe& keyframe : track.keyframes) {
            if (info != nullptr) {
                track.is_color = info->is_color != 0;
                track.is_whole = info->type != BRUME_UNIFORM_FLOAT;
                fit_hex(keyframe.numbers, keyframe.is_hex, *info);
            }
            const ValueKeyframe& first = track.keyframes.front();
            if (keyframe.numbers.size() != first.numbers.size()) {
                throw Error(source.of("keyframes"),
                            fmt::format("{} has {} numbers at time {}, but {} at time {}",
                                        track.key, first.numbers.size(), first.time,
                                        keyframe.numbers.size(), keyframe.time));
            }
        }
    }
}

bool sets(const std::vector<Uniform>& values, const Motion& motion, const std::string& name) {
    return std::ranges::count(values, name, &Uniform::name) > 0 ||
           std::ranges::any_of(motion.value_tracks, [&](const ValueTrack& track) {
               return track.key.ends_with('.' + name);
           });
}

// A shader that reads noise would otherwise be shown as an even block.
void add_stand_in_noise(Scene& scene, Volume& volume, const Declared& declared) {
    std::map<TextureKind, TexturePtr> made;
    for (const brume_uniform_info* info : declared) {
        const bool is_flat = info->type == BRUME_UNIFORM_SAMPLER_2D;
        if ((is_flat || info->type == BRUME_UNIFORM_SAMPLER_3D) && info->is_color == 0 &&
            !sets(volume.uniforms, volume.motion, info->name)) {
            const TextureKind kind = is_flat ? TextureKind::flat : TextureKind::volume;
            TexturePtr& noise = made[kind];
            noise = noise ? noise : make_texture_now({default_noise(kind)}, {scene.path});
            volume.uniforms.push_back({.name = info->name, .textures = {noise}});
            add_note(scene, "noise stands in for these samplers", info->name);
        }
    }
}

// A keyed value comes from the keyframes, whatever else is written.
template <typename Item>
Location place_of(const Item& item, std::string_view key) {
    const bool is_keyed = std::ranges::count(all_tracks(item.motion), key, &ValueTrack::key) > 0;
    return item.source.of(is_keyed && item.source.has("keyframes") ? "keyframes" : key);
}

Scene finish_loading(Loading& loading, const Value& document,
                     const std::function<void(Scene&)>& check) {
    read_document(loading, document);
    check_camera(loading.scene().camera);
    if (check) {
        check(loading.scene());
    }
    loading.run_deferred();
    return std::move(loading.scene());
}

} // namespace

Scene load_scene(const std::string& path, std::span<const std::string> overrides,
                 const std::function<void(Scene&)>& check) {
    Loading loading(path);
    const std::string ending = file_ending(path);
    Value document;
    if (ending == ".toml") {
        document = parse_toml(loading.read_text(path, {}), path);
    } else if (ending == ".gltf" || ending == ".glb") {
        read_bare_model(loading);
    } else if (ending == ".tscn") {
        godot::read_scene(loading);
        loading.confine_to({}); // Paths from --set are the user's own.
    } else if (ending == ".gdshader" || ending == ".reckfellshader") {
        stage_bare_shader(loading);
    } else if (ending == ".scn") {
        throw Error({path}, "Godot's binary scenes cannot be read; save it as .tscn");
    } else {
        throw Error({path}, "a scene's name must end in .toml, .gltf, .glb, .tscn or .gdshader");
    }
    if (ending != ".toml") {
        document =
            overrides.empty() ? Value{.kind = Value::Kind::table} : outline_of(loading.scene());
    }
    for (const std::string& assignment : overrides) {
        apply_override(document, assignment);
    }
    return finish_loading(loading, document, check);
}

Scene load_scene_text(const std::string& path, std::string bytes,
                      const std::function<void(Scene&)>& check) {
    Loading loading(path);
    loading.scene().files.push_back(path);
    return finish_loading(loading, parse_toml(as_text(std::move(bytes), path), path), check);
}

void conform_to_shaders(Scene& scene, std::span<const brume_shader_info* const> shaders) {
    std::vector<std::vector<const brume_uniform_info*>> locals(shaders.size());
    std::vector<const brume_uniform_info*> globals;
    for (std::size_t shader = 0; shader < shaders.size(); ++shader) {
        for (const brume_uniform_info* info : uniforms_of(*shaders[shader])) {
            (info->is_global != 0 ? globals : locals[shader]).push_back(info);
        }
    }
    fit_loose_values(scene, scene.globals, globals);
    fit_values(scene.globals, scene.fog.motion, scene.fog.source, globals);

    std::set<std::string> unset;
    for (const brume_uniform_info* info : globals) {
        if (!sets(scene.globals, scene.fog.motion, info->name)) {
            unset.insert(info->name);
        }
    }
    for (Volume& volume : scene.volumes) {
        if (!volume.shader) {
            continue;
        }
        const auto& declared = locals.at(*volume.shader);
        fit_loose_values(scene, volume.uniforms, declared);
        fit_values(volume.uniforms, volume.motion, volume.source, declared);
        if (std::exchange(scene.wants_stand_in_noise, false)) {
            add_stand_in_noise(scene, volume, declared);
        }
        for (const brume_uniform_info* info : declared) {
            if (volume.visible && (is_sampler(*info) || info->columns > 1) &&
                !(volume.vdb && info->name == vdb_uniform) &&
                !sets(volume.uniforms, volume.motion, info->name)) {
                unset.insert(info->name);
            }
        }
    }
    constexpr std::string_view what = "nothing sets these sampler, matrix or global uniforms";
    std::erase_if(scene.notes, [&](const Note& note) { return note.what == what; });
    for (const std::string& name : unset) {
        add_note(scene, what, name);
    }
}

Location locate(const Scene& scene, std::string_view field, int index) {
    const std::string_view group = field.substr(0, field.find('.'));
    const std::string_view key = field.substr(std::min(group.size() + 1, field.size()));
    const auto item = static_cast<std::size_t>(index);
    if (group == "fog") {
        return place_of(scene.fog, key);
    }
    if (group == "lights" && item < scene.lights.size()) {
        return place_of(scene.lights[item], key);
    }
    if (group == "volumes" && item < scene.volumes.size()) {
        return place_of(scene.volumes[item], key == "world_from_local" ? "scale" : key);
    }
    if (group == "globals") {
        return scene.globals_source.has(key) ? scene.globals_source.of(key)
                                             : place_of(scene.fog, field);
    }
    if (group == "camera") {
        return scene.camera.source.of(key);
    }
    if (group == "origin") {
        return scene.camera.source.of("position");
    }
    return scene.render.source.has(field) ? scene.render.source.of(field) : Location{scene.path};
}

} // namespace brume::scene

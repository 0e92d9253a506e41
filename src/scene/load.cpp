#include "scene/load.hpp"

#include "scene/base/files.hpp"
#include "scene/data/pose.hpp"
#include "scene/gltf/model.hpp"
#include "scene/godot/reader.hpp"
#include "scene/toml/parser.hpp"
#include "scene/toml/reader.hpp"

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

bool texture_fits(const Texture& texture, const brume_uniform_info& info) {
    return static_cast<int>(texture.kind) == info.type - BRUME_UNIFORM_SAMPLER_2D;
}

// Pads or trims a value from Godot to its uniform. False if it is of another kind altogether.
bool fit_loose_value(Uniform& value, const brume_uniform_info& info) {
    const std::size_t given = std::exchange(value.loose_element_size, 0);
    const std::size_t most = std::max(info.array_size, 1U);
    if (is_sampler(info)) {
        value.textures.resize(std::min(value.textures.size(), most));
        return !value.textures.empty() &&
               std::all_of(value.textures.begin(), value.textures.end(),
                           [&](const TexturePtr& texture) { return texture_fits(*texture, info); });
    }
    const std::size_t wanted = std::size_t{info.rows} * info.columns;
    // A flat list of numbers fills an array of vectors in order.
    const std::size_t stride = given == 1 && info.array_size > 0 ? wanted : given;
    const std::size_t given_rows = stride == 16 ? 4 : stride == 9 ? 3 : info.rows;
    std::vector<double> fitted;
    for (std::size_t element = 0; element < std::min(value.numbers.size() / stride, most);
         ++element) {
        for (std::size_t i = 0; i < wanted; ++i) {
            const std::size_t from = (i / info.rows * given_rows) + (i % info.rows);
            double number = from < stride && i % info.rows < given_rows
                                ? value.numbers[(element * stride) + from]
                                : info.default_values[i];
            if (info.type == BRUME_UNIFORM_BOOL) {
                number = number != 0 ? 1 : 0;
            } else if (info.type != BRUME_UNIFORM_FLOAT) {
                number = std::trunc(number);
            }
            fitted.push_back(number);
        }
    }
    value.numbers = std::move(fitted);
    return !value.numbers.empty();
}

void fit_loose_values(Scene& scene, std::vector<Uniform>& values,
                      const std::vector<const brume_uniform_info*>& declared) {
    std::vector<Uniform> kept;
    for (Uniform& value : values) {
        const auto info = std::find_if(declared.begin(), declared.end(), [&](const auto* other) {
            return value.name == other->name;
        });
        if (value.loose_element_size == 0 ||
            (info != declared.end() && fit_loose_value(value, **info))) {
            kept.push_back(std::move(value));
        } else if (info != declared.end()) {
            add_note(scene, "a value of the wrong type is left out", value.name);
        }
    }
    values = std::move(kept);
}

bool sets(const std::vector<Uniform>& values, std::string_view name) {
    return std::any_of(values.begin(), values.end(),
                       [&](const Uniform& value) { return value.name == name; });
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
    } else if (ending == ".scn") {
        throw Error({path}, "Godot's binary scenes cannot be read; save it as .tscn");
    } else {
        throw Error({path}, "a scene's name must end in .toml, .gltf, .glb or .tscn");
    }
    if (ending != ".toml") {
        document =
            overrides.empty() ? Value{.kind = Value::Kind::table} : outline_of(loading.scene());
    }
    for (const std::string& assignment : overrides) {
        apply_override(document, assignment);
    }
    read_document(loading, document);
    check_camera(loading.scene().camera);
    if (check) {
        check(loading.scene());
    }
    loading.run_deferred();
    return std::move(loading.scene());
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

    std::set<std::string> unset;
    for (const brume_uniform_info* info : globals) {
        if (!sets(scene.globals, info->name)) {
            unset.insert(info->name);
        }
    }
    for (Volume& volume : scene.volumes) {
        if (!volume.shader) {
            continue;
        }
        const auto& declared = locals.at(*volume.shader);
        fit_loose_values(scene, volume.uniforms, declared);
        for (const brume_uniform_info* info : declared) {
            if (volume.visible && (is_sampler(*info) || info->columns > 1) &&
                !sets(volume.uniforms, info->name)) {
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
        return scene.fog.source.of(key);
    }
    if (group == "lights" && item < scene.lights.size()) {
        return scene.lights[item].source.of(key);
    }
    if (group == "volumes" && item < scene.volumes.size()) {
        return scene.volumes[item].source.of(key == "world_from_local" ? "scale" : key);
    }
    if (group == "globals") {
        return scene.globals_source.of(key);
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

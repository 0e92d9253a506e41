#include "scene/toml/reader.hpp"

#include "scene/base/files.hpp"
#include "scene/gltf/model.hpp"
#include "scene/shapes/geometry.hpp"
#include "scene/toml/keyframes.hpp"
#include "scene/toml/store.hpp"
#include "scene/vdb/material.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace brume::scene {
namespace {

// A path from --set has no folder in its place, and so starts at the working directory.
std::string path_in(const Value& value) {
    if (value.as_text().empty()) {
        value.must_be("a path");
    }
    return path_beside(value.location().file, value.text);
}

template <typename Item>
void read_item_keyframes(const Value& table, Item& item, std::string_view uniforms = {}) {
    if (table.find("keyframes") != nullptr) {
        Item scratch;
        read_keyframes(table, keys_of(scratch), item.motion, uniforms);
    }
}

bool is_keyed(const Motion& motion, std::string_view key) {
    return std::ranges::count(motion.value_tracks, key, &ValueTrack::key) > 0;
}

// Only those of `names`.
Keys only(Keys keys, std::initializer_list<std::string_view> names) {
    std::erase_if(keys, [&](const Key& key) { return std::ranges::count(names, key.name) == 0; });
    return keys;
}

void refuse_together(const Value& table, std::string_view key,
                     std::initializer_list<std::string_view> others, std::string_view advice) {
    for (const std::string_view other : others) {
        if (table.find(key) != nullptr && table.find(other) != nullptr) {
            table.at(other).fail(fmt::format("{} has no effect beside {}; {}", in_quotes(other),
                                             in_quotes(key), advice));
        }
    }
}

void apply_material_keys(const Value& table, const MeshOptions& options, const Mesh& mesh,
                         Material& material) {
    const auto has = [&](std::string_view key) { return table.find(key) != nullptr; };
    if (has("color") && !is_keyed(mesh.motion, "color")) {
        const glm::vec3 own = mesh.shape ? glm::vec3(1) : glm::vec3(material.color);
        material.color = glm::vec4(own * options.color, material.color.a);
    }
    if (has("opacity")) {
        material.color.a = options.opacity;
        material.alpha_mode = options.opacity < 1 ? AlphaMode::blend : AlphaMode::opaque;
    }
    material.emission = has("emission") ? options.emission : material.emission;
    material.unlit = has("unlit") ? options.unlit : material.unlit;
    material.double_sided = has("double_sided") ? options.double_sided : material.double_sided;
}

class Reader {
public:
    Reader(Loading& loading, const Value& document)
        : loading_(loading), scene_(loading.scene()), document_(document) {}

    void read() {
        Source unused;
        read_keys(document_, "a scene",
                  {{"camera"},
                   {"background"},
                   {"fog"},
                   {"light"},
                   {"volume"},
                   {"mesh"},
                   {"texture"},
                   {"globals"},
                   {"render"},
                   {"post"},
                   {"project_root"}},
                  unused);
        if (const Value* root = document_.find("project_root")) {
            scene_.project_root = path_in(*root);
        }
        if (const Value* textures = document_.find("texture")) {
            for (const Value& table : textures->as_table()) {
                scene_.named_textures[table.key] = texture_from_table(table);
            }
        }
        if (const Value* table = read_table("fog", scene_.fog)) {
            read_item_keyframes(*table, scene_.fog, "globals");
            if (const Value* value = table->find("ambient_texture")) {
                scene_.fog.ambient_texture =
                    as_volume_texture(loading_, texture(*value, true), value->location());
            }
        }
        read_table("render", scene_.render);
        read_table("post", scene_.post);
        if (const Value* table = read_table("background", scene_.background)) {
            read_item_keyframes(*table, scene_.background);
            read_sky(*table);
        }
        if (const Value* globals = document_.find("globals")) {
            read_uniforms(*globals, "", scene_.globals, scene_.globals_source);
        }
        read_list("light", scene_.lights, &Reader::read_light);
        read_list("volume", scene_.volumes, &Reader::read_volume);
        read_list("mesh", scene_.meshes, &Reader::read_mesh);
        read_camera();
    }

private:
    template <typename Item>
    const Value* read_table(std::string_view name, Item& item) {
        const Value* table = document_.find(name);
        if (table == nullptr) {
            return nullptr;
        }
        if (table->kind != Value::Kind::table) {
            table->fail(
                fmt::format("a scene has one {0}: write [{0}], with single brackets", name));
        }
        if (table->line != 0) {
            item.source.set(table->file, table->line);
        }
        read_keys(*table, fmt::format("[{}]", name), keys_of(item), item.source);
        return table;
    }

    template <typename Item>
    void read_list(std::string_view name, std::vector<Item>& items,
                   void (Reader::*read_item)(const Value&, Item&, bool)) {
        const Value* list = document_.find(name);
        if (list != nullptr && list->kind == Value::Kind::table) {
            list->fail(fmt::format("a scene can have many of these: write [[{0}]], with double "
                                   "brackets, or {0}.0.KEY with --set",
                                   name));
        }
        std::size_t index = 0;
        for (const Value& table : document_.list_or_none(name)) {
            const bool is_new = index == items.size();
            if (is_new) {
                items.emplace_back().source.set(table.file, table.line);
            }
            (this->*read_item)(table, items[index++], is_new);
        }
    }

    void read_camera() {
        const Value* table = document_.find("camera");
        const auto has = [&](std::string_view key) {
            return table != nullptr && table->find(key) != nullptr;
        };
        if (model_camera_ && !has("position") && !has("look_at") && !has("keyframes")) {
            scene_.camera = std::move(*model_camera_);
        }
        if (read_table("camera", scene_.camera) != nullptr) {
            Camera scratch;
            read_keyframes(*table, only(keys_of(scratch), {"position", "look_at", "up"}),
                           scene_.camera.motion);
        }
    }

    // Giving a sky's keys chooses that sky.
    void read_sky(const Value& table) {
        Background& background = scene_.background;
        const auto has = [&](std::string_view key) {
            return table.find(key) != nullptr || is_keyed(background.motion, key);
        };
        Sky implied = has("color") ? Sky::color : background.sky;
        if (has("zenith") || has("horizon") || has("ground")) {
            implied = Sky::gradient;
        }
        if (has("panorama")) {
            background.panorama = flat_color_texture(table.at("panorama"));
            implied = Sky::panorama;
        }
        background.sky = has("sky") ? background.sky : implied;
        if (background.sky == Sky::panorama && !background.panorama) {
            table.at("sky").fail("this sky needs an image: add panorama = \"FILE\"");
        }
    }

    void read_light(const Value& table, Light& light, bool is_new) {
        read_keys(table, "[[light]]", keys_of(light), light.source);
        if (is_new && table.find("type") == nullptr) {
            table.fail("a light needs a \"type\": directional, point or spot");
        }
        if (const Value* value = table.find("cookie")) {
            light.cookie = flat_color_texture(*value);
        }
        read_item_keyframes(table, light);
    }

    void read_volume(const Value& table, Volume& volume, bool /*is_new*/) {
        read_keys(table, "[[volume]]", keys_of(volume), volume.source);
        read_item_keyframes(table, volume, "uniforms");
        refuse_together(table, "shader", {"shader_code"}, "keep one of them");
        if (const Value* file = table.find("shader")) {
            volume.shader =
                loading_.add_shader({.path = path_in(*file), .named_at = file->location()});
        } else if (const Value* code = table.find("shader_code")) {
            volume.shader = loading_.add_shader(
                {scene_.path, code->as_text(), std::max(code->line, 1U), code->location()});
        }
        for (const std::string_view key :
             {"density", "albedo", "emission", "height_falloff", "edge_fade", "density_texture"}) {
            const Value* given = table.find(is_keyed(volume.motion, key) ? "keyframes" : key);
            if (volume.shader && given != nullptr) {
                loading_.note("a volume with a shader ignores the built-in material's keys",
                              fmt::format("{} ({})", given->location().text(), key));
            }
        }
        for (const ValueTrack& track : volume.motion.value_tracks) {
            if (!volume.shader && track.key.starts_with("uniforms.")) {
                throw Error(volume.source.of("keyframes"),
                            R"(keyframes of "uniforms" need a "shader" beside them)");
            }
        }
        if (const Value* value = table.find("density_texture")) {
            const TexturePtr given = texture(*value, false);
            TexturePtr& converted = volume_textures_[given];
            if (!converted) {
                converted = as_volume_texture(loading_, given, value->location());
            }
            volume.density_texture = converted;
        }
        if (const Value* value = table.find("vdb")) {
            refuse_together(table, "vdb",
                            {"shape", "size", "height_falloff", "edge_fade", "density_texture"},
                            "the file gives the volume's shape, and \"scale\" resizes it");
            volume.vdb = vdb(*value);
            add_flame_shader(loading_, volume);
        }
        if (const Value* uniforms = table.find("uniforms")) {
            if (!volume.shader) {
                uniforms->fail("\"uniforms\" needs a \"shader\" beside it");
            }
            read_uniforms(*uniforms, "uniforms.", volume.uniforms, volume.source);
        }
    }

    void read_mesh(const Value& table, Mesh& mesh, bool is_new) {
        MeshOptions options{.shape = mesh.shape.value_or(MeshShape::box)};
        read_keys(table, "[[mesh]]", keys_of(mesh, options), mesh.source);
        if (table.find("keyframes") != nullptr) {
            Mesh scratch;
            MeshOptions scratch_options;
            read_keyframes(table,
                           only(keys_of(scratch, scratch_options),
                                {"position", "rotation", "shear", "scale", "color", "emission"}),
                           mesh.motion);
        }
        refuse_together(table, "file", {"shape", "size"}, "use \"scale\" to resize a model");
        if (table.find("visible") != nullptr && !mesh.visible) {
            mesh.shadows = false;
        } else if (options.shadows_only) {
            mesh.visible = false;
        }

        if (const Value* file = table.find("file")) {
            read_mesh_file(*file, mesh, options);
        } else if (table.find("node") != nullptr) {
            table.at("node").fail("\"node\" needs a \"file\" beside it");
        } else if (is_new || mesh.shape || table.find("shape") != nullptr) {
            loading_.reserve_parts(is_new ? 1 : 0, table.location());
            set_shape(mesh, options.shape, mesh.size,
                      mesh.parts.empty() ? Material{.double_sided = true}
                                         : Material(mesh.parts.front().material));
        }
        const Value* image = table.find("texture");
        for (Part& part : mesh.parts) {
            apply_material_keys(table, options, mesh, part.material);
            if (image != nullptr) {
                part.material.texture = flat_color_texture(*image);
            }
        }
        // The parts are no longer as their file has them.
        for (const std::string_view key :
             {"color", "opacity", "emission", "unlit", "double_sided", "texture"}) {
            if (table.find(key) != nullptr) {
                mesh.file.clear();
            }
        }
    }

    void read_mesh_file(const Value& file, Mesh& mesh, const MeshOptions& options) {
        mesh.file = path_in(file);
        if (!models_.contains(mesh.file)) {
            models_.emplace(mesh.file, read_model(loading_, mesh.file, file.location()));
        }
        const ModelSource& model = models_.at(mesh.file);
        model.take_parts(loading_, mesh);
        if (options.lights && (mesh.visible || mesh.shadows)) {
            for (Light& light : model.lights_of(mesh)) {
                loading_.reserve_bytes(4 * sizeof light, file.location());
                scene_.lights.push_back(std::move(light));
            }
        }
        if (!model_camera_) {
            model_camera_ = model.camera_of(mesh);
        }
    }

    void read_uniforms(const Value& table, const std::string& prefix,
                       std::vector<Uniform>& uniforms, Source& source) {
        std::erase_if(uniforms,
                      [&](const Uniform& old) { return table.find(old.name) != nullptr; });
        for (const Value& value : table.as_table()) {
            Uniform& uniform = uniforms.emplace_back();
            uniform.name = value.key;
            read_uniform(value, uniform, scene_.named_textures,
                         [&](const Value& named) { return texture(named, false); });
            if (!uniform.numbers.empty() && !uniform.textures.empty()) {
                value.must_be("numbers or textures");
            }
            source.set(prefix + value.key, value.file, value.line);
        }
    }

    TexturePtr flat_color_texture(const Value& value) {
        TexturePtr result = texture(value, true);
        if (result->kind != TextureKind::flat) {
            value.fail(fmt::format("{} needs a 2D texture", in_quotes(value.key)));
        }
        return result;
    }

    // The name of a [texture.NAME] table, an image's path, or such a table written in place.
    TexturePtr texture(const Value& value, bool is_color) {
        if (value.kind == Value::Kind::table) {
            TexturePtr& cached = inline_textures_[fingerprint(value)];
            return cached = cached ? cached : texture_from_table(value);
        }
        if (value.kind != Value::Kind::text) {
            value.must_be("a texture's name, an image's path or a table of settings");
        }
        if (const auto named = scene_.named_textures.find(value.text);
            named != scene_.named_textures.end()) {
            return named->second;
        }
        if (file_ending(value.text).empty() && !scene_.named_textures.empty()) {
            std::vector<std::string_view> names;
            for (const auto& [name, named] : scene_.named_textures) {
                names.emplace_back(name);
            }
            value.fail(fmt::format("there is no texture {}; did you mean {}?",
                                   in_quotes(value.text),
                                   in_quotes(nearest_word(value.text, names))));
        }
        TexturePtr& cached = image_textures_[{path_in(value), is_color}];
        if (!cached) {
            cached = make_texture(loading_, {ImageRecipe{.file = path_in(value), .srgb = is_color}},
                                  value.location());
        }
        return cached;
    }

    // A path, or a table of settings.
    std::shared_ptr<const VdbSequence> vdb(const Value& value) {
        std::shared_ptr<const VdbSequence>& cached = vdbs_[fingerprint(value)];
        if (!cached) {
            const bool is_table = value.kind == Value::Kind::table;
            VdbRecipe recipe{path_in(is_table ? value.at("file") : value)};
            if (const Value* side = is_table ? value.find("max_side") : nullptr) {
                static_cast<void>(side->as_integer(min_vdb_side, max_vdb_side));
            }
            cached = std::make_shared<VdbSequence>(
                loading_, is_table ? read_recipe(value, "vdb", recipe) : recipe, value.location());
        }
        return cached;
    }

    // Equal for equal settings, so that a hundred volumes with the same noise share one texture.
    static std::string fingerprint(const Value& value) {
        std::string print = fmt::format("{}:{}{}(", value.text.size(), value.text, value.number);
        for (const double number : value.numbers) {
            print += fmt::format("{},", number);
        }
        for (const Value& item : value.items) {
            print += (value.kind == Value::Kind::table ? item.key : "") + '=' + fingerprint(item);
        }
        return print + ')';
    }

    template <typename Recipe>
    static Recipe read_recipe(const Value& table, std::string_view title, Recipe recipe = {}) {
        Source unused;
        read_keys(table, title, keys_of(recipe), unused);
        return recipe;
    }

    TexturePtr texture_from_table(const Value& table) {
        TextureRecipe recipe;
        if (const Value* file = table.find("file")) {
            const bool sliced = table.find("columns") != nullptr || table.find("rows") != nullptr;
            recipe.settings = read_recipe(
                table, "an image texture",
                ImageRecipe{path_in(*file), sliced ? TextureKind::volume : TextureKind::flat});
        } else if (table.find("noise") != nullptr) {
            if (const Value* octaves = table.find("octaves")) {
                static_cast<void>(octaves->as_integer(1, max_noise_octaves));
            }
            recipe.settings = read_recipe<NoiseRecipe>(table, "a noise texture");
        } else if (table.find("gradient") != nullptr) {
            recipe.settings = read_recipe(table, "a gradient texture",
                                          GradientRecipe{.srgb = table.bool_or("srgb", false)});
        } else if (table.find("curve") != nullptr) {
            recipe.settings = read_recipe<CurveRecipe>(table, "a curve texture");
        } else {
            table.fail(
                fmt::format(R"(the texture {} needs a "file", "noise", "gradient" or "curve")",
                            in_quotes(table.key)));
        }
        return make_texture(loading_, std::move(recipe), table.location());
    }

    Loading& loading_;
    Scene& scene_;
    const Value& document_;
    std::map<std::string, TexturePtr> inline_textures_;
    std::map<std::pair<std::string, bool>, TexturePtr> image_textures_;
    std::map<TexturePtr, TexturePtr> volume_textures_;
    std::map<std::string, std::shared_ptr<const VdbSequence>> vdbs_;
    std::map<std::string, ModelSource> models_;
    std::optional<Camera> model_camera_;
};

template <typename Item>
Value names_of(const std::vector<Item>& items, const std::string& key) {
    Value list{.kind = Value::Kind::list, .key = key};
    for (const Item& item : items) {
        Value table{.kind = Value::Kind::table, .key = key};
        table.append({.kind = Value::Kind::text, .key = "name", .text = item.name});
        list.append(std::move(table));
    }
    return list;
}

} // namespace

void read_document(Loading& loading, const Value& document) {
    Reader(loading, document).read();
}

Value outline_of(const Scene& scene) {
    Value document{.kind = Value::Kind::table};
    document.append(names_of(scene.lights, "light"));
    document.append(names_of(scene.volumes, "volume"));
    document.append(names_of(scene.meshes, "mesh"));
    return document;
}

} // namespace brume::scene

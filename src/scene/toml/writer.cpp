#include "scene/toml/writer.hpp"

#include "common/utf8_paths.hpp"
#include "scene/base/files.hpp"
#include "scene/data/loading.hpp"
#include "scene/gltf/writer.hpp"
#include "scene/toml/entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace brume::scene {
namespace {

std::string line(std::string_view key, std::string_view value) {
    return fmt::format("{} = {}\n", key, value);
}

// Whether a mesh's keys can say all that its one material does.
bool is_plain_shape(const Mesh& mesh) {
    if (!mesh.shape) {
        return false;
    }
    const Material& material = mesh.parts.front().material;
    return material.alpha_mode == (material.color.a < 1 ? AlphaMode::blend : AlphaMode::opaque);
}

class Writer {
public:
    Writer(const Scene& scene, const std::string& path)
        : scene_(scene), path_(path),
          describe_(scene, path, [this](const TexturePtr& texture) { return name_of(texture); }) {
        for (const auto& [name, texture] : scene.named_textures) {
            given_names_[identity_of(*texture)] = name;
        }
    }

    // The files to write, the scene's own last.
    NamedFiles files() {
        write_settings();
        for (const Light& light : scene_.lights) {
            table("[[light]]", toml_lines(describe_(light)));
        }
        for (const Volume& volume : scene_.volumes) {
            table("[[volume]]", toml_lines(describe_(volume)));
        }
        for (const Mesh& mesh : scene_.meshes) {
            write_mesh(mesh);
        }
        for (const auto& [name, texture] : scene_.named_textures) {
            name_of(texture); // Even if nothing uses it now.
        }
        if (!packed_.empty()) {
            files_.emplace_back(beside("meshes.glb"), encode_glb(packed_));
        }
        files_.emplace_back(path_, text_ + texture_tables_);
        return std::move(files_);
    }

private:
    void table(std::string_view header, const std::string& body) {
        if (!body.empty() || header.starts_with("[[")) {
            text_ += fmt::format("\n{}\n{}", header, body);
        }
    }

    [[nodiscard]] std::string beside(std::string_view ending) const {
        return to_path(path_).replace_extension(ending).string();
    }

    void write_settings() {
        text_ = fmt::format("# Converted from {}.\n", describe_.path_text(scene_.path));
        const std::string notes = summarize_notes(scene_);
        for (std::size_t start = notes.find('\n') + 1; start < notes.size();) {
            const std::size_t end = notes.find('\n', start);
            text_ += toml_comment(notes.substr(start + 1, end - start - 1)) + '\n';
            start = end + 1;
        }
        if (!scene_.project_root.empty() && !scene_.shaders.empty()) {
            text_ += '\n' + line("project_root", describe_.path_text(scene_.project_root));
        }
        table("[camera]", toml_lines(describe_(scene_.camera)));
        table("[background]", toml_lines(describe_(scene_.background)));
        table("[fog]", toml_lines(describe_(scene_.fog)));
        table("[render]", toml_lines(describe_(scene_.render)));
        table("[post]", toml_lines(describe_(scene_.post)));
        table("[globals]", toml_lines(describe_(scene_.globals)));
    }

    void write_mesh(const Mesh& from) {
        if (from.parts.empty()) {
            return;
        }
        Mesh mesh{.name = from.name,
                  .transform = from.transform,
                  .motion = from.motion,
                  .shadows = from.shadows,
                  .back_shadows = from.back_shadows,
                  .layers = from.layers};
        mesh.visible = from.visible || from.shadows;
        MeshOptions options{.shadows_only = !from.visible && from.shadows};
        std::string made_from;
        if (is_plain_shape(from)) {
            const Material& material = from.parts.front().material;
            mesh.size = from.size;
            options = {from.shape.value_or(MeshShape::box),
                       material.color,
                       material.emission,
                       material.color.a,
                       material.unlit,
                       material.double_sided,
                       options.shadows_only};
            made_from =
                material.texture ? line("texture", describe_.texture_text(material.texture)) : "";
        } else if (!from.file.empty()) {
            mesh.node = from.node;
            options.lights = false; // They are written as the scene's own.
            made_from = line("file", describe_.path_text(from.file));
        } else {
            mesh.node = packed_node_name(packed_.size());
            packed_.push_back(&from);
            made_from = line("file", describe_.path_text(beside("meshes.glb")));
        }
        Mesh plain;
        MeshOptions plain_options;
        table("[[mesh]]",
              toml_lines(plain_entries(keys_of(mesh, options), keys_of(plain, plain_options),
                                       {is_plain_shape(from) ? "shape" : ""})) +
                  made_from + toml_lines(keyframe_entries(mesh.motion)));
    }

    // The first call for a texture writes its table.
    std::string name_of(const TexturePtr& texture) {
        const auto [entry, added] = texture_names_.try_emplace(identity_of(*texture));
        std::string& name = entry->second;
        if (!added) {
            return name;
        }
        const std::string numbered = fmt::format("texture_{}", texture_names_.size() - 1);
        name = given_names_[entry->first];
        if (name.empty()) {
            name = numbered;
            while (scene_.named_textures.contains(name)) {
                name += '_';
            }
        }
        TextureRecipe recipe;
        if (texture->recipe) {
            recipe = *texture->recipe;
        } else {
            const bool is_png = texture->format == TexelFormat::rgba8;
            files_.emplace_back(beside(numbered + (is_png ? ".png" : ".exr")),
                                encode_image(image_from_texture(*texture),
                                             is_png ? ImageFormat::png : ImageFormat::exr));
            recipe.settings = ImageRecipe{
                .file = files_.back().first, .kind = texture->kind, .rows = texture->depth};
        }
        texture_tables_ +=
            fmt::format("\n[texture.{}]\n{}", toml_key(name), toml_lines(describe_(recipe)));
        return name;
    }

    const Scene& scene_;
    const std::string& path_;
    Describer describe_;
    std::string text_;
    std::string texture_tables_;
    std::map<const void*, std::string> given_names_; // By identity_of().
    std::map<const void*, std::string> texture_names_;
    std::vector<const Mesh*> packed_;
    NamedFiles files_;
};

} // namespace

NamedFiles scene_files(const Scene& scene, const std::string& path) {
    if (file_ending(path) != ".toml") {
        throw Error({path}, "a scene file's name must end in .toml");
    }
    return Writer(scene, path).files();
}

std::vector<std::string> write_scene(const Scene& scene, const std::string& path,
                                     Existing existing) {
    const NamedFiles files = scene_files(scene, path);
    write_files(files, scene.files, existing);
    std::vector<std::string> names;
    for (const auto& [name, bytes] : files) {
        names.push_back(name);
    }
    return names;
}

} // namespace brume::scene

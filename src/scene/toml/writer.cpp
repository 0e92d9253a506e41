#include "scene/toml/writer.hpp"

#include "scene/base/files.hpp"
#include "scene/data/loading.hpp"
#include "scene/gltf/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

namespace brume::scene {
namespace {

namespace fs = std::filesystem;

// The length of the valid UTF-8 sequence that starts `text`, or 0.
std::size_t letter_bytes(std::string_view text) {
    const auto byte = [&](std::size_t i) {
        return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U;
    };
    if (byte(0) < 0x80) {
        return 1;
    }
    const std::size_t length = 2 + (byte(0) >= 0xE0 ? 1 : 0) + (byte(0) >= 0xF0 ? 1 : 0);
    std::uint32_t code = byte(0) & (0x7FU >> length);
    for (std::size_t i = 1; i < length; ++i) {
        if (byte(i) >> 6U != 2) {
            return 0;
        }
        code = (code << 6U) | (byte(i) & 0x3FU);
    }
    constexpr std::array<std::uint32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
    const bool valid = byte(0) >= 0xC0 && byte(0) < 0xF8 && code >= least.at(length) &&
                       code <= 0x10FFFF && code >> 11U != 0x1B;
    return valid ? length : 0;
}

// The inside of a basic string. Bytes that are not UTF-8 are taken as Latin-1.
std::string escaped(std::string_view text, bool keeps_lines) {
    std::string result;
    while (!text.empty()) {
        const std::size_t length = letter_bytes(text);
        const auto byte = static_cast<unsigned char>(text[0]);
        if (byte == '"' || byte == '\\') {
            result += {'\\', text[0]};
        } else if (keeps_lines && text.starts_with("\r\n")) {
            // The line end follows.
        } else if (length == 0 || byte == 0x7F ||
                   (byte < 0x20 && byte != '\t' && (byte != '\n' || !keeps_lines))) {
            result += fmt::format("\\u{:04X}", byte);
        } else {
            result += text.substr(0, length);
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return result;
}

// The shortest text that reads back as the same float. A double keeps a micrometre at 100 km.
template <typename Number>
std::string number_text(Number number) {
    if constexpr (std::is_same_v<Number, double>) {
        if (!fits_float(number) || static_cast<float>(number) != number ||
            number == std::floor(number)) {
            return fmt::format("{:.12g}", std::abs(number) < 1e-13 ? 0.0 : number);
        }
    }
    const auto single = static_cast<float>(number);
    return fmt::format("{}", single == 0 ? 0.0F : single);
}

template <typename Number>
std::string list_text(const Number* first, std::size_t count) {
    constexpr std::size_t numbers_in_a_line = 16;
    std::string text = "[";
    for (std::size_t i = 0; i < count; ++i) {
        text += i == 0 ? "" : i % numbers_in_a_line == 0 ? ",\n    " : ", ";
        text += number_text(first[i]);
    }
    return text + "]";
}

std::string rows_text(const std::vector<std::string>& rows) {
    return rows.empty() ? "[]" : fmt::format("[\n    {},\n]", fmt::join(rows, ",\n    "));
}

struct ValueText {
    std::string operator()(std::monostate /*none*/) const { return {}; }
    std::string operator()(const bool* value) const { return *value ? "true" : "false"; }
    std::string operator()(const float* value) const { return number_text(*value); }
    std::string operator()(const double* value) const { return number_text(*value); }
    std::string operator()(const std::uint32_t* value) const { return std::to_string(*value); }
    std::string operator()(const std::string* value) const { return toml_string(*value); }
    std::string operator()(const Choice& choice) const {
        return toml_string(choice.names[*choice.value]);
    }
    template <int Length, typename Number>
    std::string operator()(const glm::vec<Length, Number>* value) const {
        return list_text(&(*value)[0], Length);
    }
    template <typename Inner>
    std::string operator()(const std::optional<Inner>* value) const {
        return *value ? (*this)(&**value) : std::string();
    }
    std::string operator()(const TextureSize* size) const {
        return fmt::format(
            "[{}]", fmt::join(size->begin(), size->end() - (size->back() == 0 ? 1 : 0), ", "));
    }
    std::string operator()(const std::vector<ColorStop>* stops) const {
        std::vector<std::string> rows;
        for (const auto& [offset, c] : *stops) {
            rows.push_back(list_text(std::array{offset, c.r, c.g, c.b, c.a}.data(), 5));
        }
        return rows_text(rows);
    }
    std::string operator()(const Curve* curve) const {
        std::vector<std::string> rows;
        for (const auto& [at, left, right] : *curve) {
            rows.push_back(list_text(std::array{at.x, at.y, left, right}.data(), 4));
        }
        return rows_text(rows);
    }
};

std::string key_text(std::string_view name) {
    const bool bare = !name.empty() && std::all_of(name.begin(), name.end(), [](char c) {
        return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
               (c >= 'A' && c <= 'Z');
    });
    return bare ? std::string(name) : toml_string(name);
}

std::string line(std::string_view key, std::string_view value) {
    return fmt::format("{} = {}\n", key, value);
}

// The keys that differ from their defaults, and those named in `always`.
std::string lines(const Keys& keys, const Keys& defaults,
                  std::initializer_list<std::string_view> always) {
    std::string text;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const std::string value = toml_value(keys[i]);
        if (!value.empty() &&
            (value != toml_value(defaults[i]) ||
             std::find(always.begin(), always.end(), keys[i].name) != always.end())) {
            text += line(keys[i].name, value);
        }
    }
    return text;
}

template <typename Item>
std::string lines(Item item, std::initializer_list<std::string_view> always = {}) {
    Item defaults;
    return lines(keys_of(item), keys_of(defaults), always);
}

std::string keyframe_lines(const Motion& motion) {
    // Two keyframes of a track may share a time, so the second of them is numbered.
    std::map<std::pair<double, int>, std::string> keyframes;
    for (const Track& track : motion.tracks) {
        std::map<double, int> seen;
        for (const auto& [time, value] : track.keyframes) {
            keyframes[{time, seen[time]++}] +=
                fmt::format(", {} = {}", key_of(track.channel), list_text(&value[0], 3));
        }
    }
    std::vector<std::string> rows;
    rows.reserve(keyframes.size());
    for (const auto& [when, values] : keyframes) {
        rows.push_back(fmt::format("{{ time = {}{} }}", number_text(when.first), values));
    }
    return rows.empty() ? "" : line("keyframes", rows_text(rows));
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
        : scene_(scene), path_(path), folder_(fs::path(real_path(path)).parent_path()) {}

    // The files to write, the scene's own last.
    std::vector<std::pair<std::string, std::string>> files() {
        write_settings();
        for (const Light& light : scene_.lights) {
            table("[[light]]", lines(light, {"type"}) + texture_line("cookie", light.cookie) +
                                   keyframe_lines(light.motion));
        }
        for (const Volume& volume : scene_.volumes) {
            write_volume(volume);
        }
        for (const Mesh& mesh : scene_.meshes) {
            write_mesh(mesh);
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
        return fs::path(path_).replace_extension(ending).string();
    }

    [[nodiscard]] std::string path_text(const std::string& path) const {
        return toml_string(fs::path(real_path(path)).lexically_proximate(folder_).generic_string());
    }

    void write_settings() {
        text_ = fmt::format("# Converted from {}.\n", path_text(scene_.path));
        const std::string notes = summarize_notes(scene_);
        for (std::size_t start = notes.find('\n') + 1; start < notes.size();) {
            const std::size_t end = notes.find('\n', start);
            text_ += fmt::format("#{}\n", escaped(notes.substr(start + 1, end - start - 1), false));
            start = end + 1;
        }
        if (!scene_.project_root.empty() && !scene_.shaders.empty()) {
            text_ += '\n' + line("project_root", path_text(scene_.project_root));
        }
        table("[camera]",
              lines(scene_.camera, {"position"}) + keyframe_lines(scene_.camera.motion));
        const Background& background = scene_.background;
        table("[background]",
              lines(background, {"sky"}) + texture_line("panorama", background.panorama));
        table("[fog]",
              lines(scene_.fog) + texture_line("ambient_texture", scene_.fog.ambient_texture));
        table("[render]", lines(scene_.render));
        table("[post]", lines(scene_.post));
        table("[globals]", uniform_lines(scene_.globals, ""));
    }

    std::string texture_line(std::string_view key, const TexturePtr& texture) {
        return texture ? line(key, texture_name(texture)) : "";
    }

    void write_volume(const Volume& volume) {
        std::string body = lines(volume) + texture_line("density_texture", volume.density_texture);
        if (volume.shader) {
            const Shader& shader = scene_.shaders.at(*volume.shader);
            body += shader.code ? line("shader_code", R"(""")"
                                                      "\n" +
                                                          escaped(*shader.code, true) + R"(""")")
                                : line("shader", path_text(shader.path));
            body += uniform_lines(volume.uniforms, "uniforms.");
        }
        table("[[volume]]", body + keyframe_lines(volume.motion));
    }

    void write_mesh(const Mesh& from) {
        if (from.parts.empty()) {
            return;
        }
        Mesh mesh{.name = from.name,
                  .transform = from.transform,
                  .motion = from.motion,
                  .shadows = from.shadows};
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
            made_from = material.texture ? line("texture", texture_name(material.texture)) : "";
        } else if (!from.file.empty()) {
            mesh.node = from.node;
            options.lights = false; // They are written as the scene's own.
            made_from = line("file", path_text(from.file));
        } else {
            mesh.node = packed_node_name(packed_.size());
            packed_.push_back(&from);
            made_from = line("file", path_text(beside("meshes.glb")));
        }
        Mesh plain;
        MeshOptions plain_options;
        table("[[mesh]]", lines(keys_of(mesh, options), keys_of(plain, plain_options),
                                {is_plain_shape(from) ? "shape" : ""}) +
                              made_from + keyframe_lines(mesh.motion));
    }

    std::string uniform_lines(const std::vector<Uniform>& uniforms, const std::string& prefix) {
        std::map<std::string, std::string> values; // A name that is set twice keeps its last value.
        for (const Uniform& uniform : uniforms) {
            std::vector<std::string> names;
            names.reserve(uniform.textures.size());
            for (const TexturePtr& texture : uniform.textures) {
                names.push_back(texture_name(texture));
            }
            std::string& value = values[uniform.name];
            if (!names.empty()) {
                value = names.size() == 1 ? names[0] : fmt::format("[{}]", fmt::join(names, ", "));
            } else {
                value = uniform.numbers.size() == 1
                            ? number_text(uniform.numbers[0])
                            : list_text(uniform.numbers.data(), uniform.numbers.size());
            }
        }
        std::string text;
        for (const auto& [name, value] : values) {
            text += line(prefix + key_text(name), value);
        }
        return text;
    }

    std::string texture_name(const TexturePtr& texture) {
        const auto [entry, added] = texture_names_.try_emplace(
            texture.get(), fmt::format("texture_{}", texture_names_.size()));
        const std::string& name = entry->second;
        if (!added) {
            return toml_string(name);
        }
        TextureRecipe recipe;
        if (texture->recipe) {
            recipe = *texture->recipe;
        } else {
            const bool is_png = texture->format == TexelFormat::rgba8;
            files_.emplace_back(beside(name + (is_png ? ".png" : ".exr")),
                                encode_image(image_from_texture(*texture),
                                             is_png ? ImageFormat::png : ImageFormat::exr));
            recipe.settings = ImageRecipe{
                .file = files_.back().first, .kind = texture->kind, .rows = texture->depth};
        }
        const auto* image = std::get_if<ImageRecipe>(&recipe.settings);
        texture_tables_ +=
            fmt::format("\n[texture.{}]\n{}{}", name,
                        image != nullptr ? line("file", path_text(image->file)) : "",
                        std::visit(
                            [](const auto& settings) {
                                return lines(settings, {"kind", "noise", "gradient", "curve"});
                            },
                            recipe.settings));
        return toml_string(name);
    }

    const Scene& scene_;
    const std::string& path_;
    fs::path folder_;
    std::string text_;
    std::string texture_tables_;
    std::map<const Texture*, std::string> texture_names_;
    std::vector<const Mesh*> packed_;
    std::vector<std::pair<std::string, std::string>> files_;
};

} // namespace

std::string toml_string(std::string_view text) {
    return '"' + escaped(text, false) + '"';
}

std::string toml_value(const Key& key) {
    return std::visit(ValueText(), key.target);
}

std::vector<std::string> write_scene(const Scene& scene, const std::string& path) {
    if (file_ending(path) != ".toml") {
        throw Error({path}, "a scene file's name must end in .toml");
    }
    const std::vector<std::pair<std::string, std::string>> files = Writer(scene, path).files();
    std::vector<std::string> names;
    for (const auto& [name, bytes] : files) {
        check_writable(name);
        for (const std::string& input : scene.files) {
            if (real_path(input) == real_path(name)) {
                throw Error({name}, "the scene was read from this file; choose another name");
            }
        }
        names.push_back(name);
    }
    for (const auto& [name, bytes] : files) {
        write_file(name, bytes);
    }
    return names;
}

} // namespace brume::scene

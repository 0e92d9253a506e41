#include "scene/godot/project.hpp"

#include "common/project_paths.hpp"
#include "common/utf8_paths.hpp"
#include "scene/base/files.hpp"
#include "scene/images/image.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace brume::scene::godot {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_text_bytes = std::size_t{256} << 20; // Over all files of a scene.

bool is_file(const fs::path& path) {
    std::error_code error;
    return fs::is_regular_file(path, error);
}

bool is_text_resource(std::string_view ending) {
    return ending == ".tscn" || ending == ".tres";
}

// The uid that a .tscn or .tres declares in its first line, or a .uid or .import file anywhere.
std::string uid_in(const std::string& path) {
    std::string start;
    try {
        start = read_file_start(path, 1024);
    } catch (const Error&) {
        return {};
    }
    const std::size_t at = start.find("uid://");
    if (at == std::string::npos || (is_text_resource(file_ending(path)) && at > start.find(']'))) {
        return {};
    }
    return start.substr(at, start.find_first_of("\" \r\n", at) - at);
}

bool declares(const std::string& path, std::string_view uid) {
    return is_text_resource(file_ending(path))
               ? uid_in(path) == uid
               : uid_in(path + ".uid") == uid || uid_in(path + ".import") == uid;
}

// Early files number their resources.
std::string id_of(const Value& value) {
    if (value.kind == Value::Kind::number || value.numbers.size() == 1) {
        return fmt::format("{}", value.numbers.empty() ? value.number : value.numbers[0]);
    }
    return std::string(text_of(value));
}

Properties section_of(const std::vector<Section>& sections, std::string_view tag) {
    Properties properties;
    for (const Section& section : sections) {
        if (section.tag == tag) {
            properties.overlay(section.properties);
        }
    }
    return properties;
}

void check_header(const std::vector<Section>& sections, const std::string& path) {
    if (sections.empty() || (sections[0].tag != "gd_scene" && sections[0].tag != "gd_resource")) {
        throw Error({path, 1}, "a Godot file starts with [gd_scene] or [gd_resource]");
    }
    if (sections[0].attributes.int_or("format", 3) < 3) {
        sections[0].attributes.fail("this file is from Godot 3; open and save it in Godot 4");
    }
}

} // namespace

const Value& Properties::holder(std::string_view name) const {
    static const Value none;
    for (std::size_t layer = layers_.size(); layer-- > 0;) {
        for (const Value& property : layers_[layer]->items) {
            if (property.key == name) {
                return *layers_[layer];
            }
        }
    }
    return none;
}

bool Properties::flag(std::string_view name, bool fallback) const {
    const Value* value = find(name);
    if (value == nullptr) {
        return fallback;
    }
    return value->kind == Value::Kind::number ? value->number != 0 : value->as_bool();
}

glm::vec4 Properties::color(std::string_view name, const glm::vec3& fallback, float energy) const {
    const Value* value = find(name);
    const glm::vec4 srgb = value != nullptr && value->numbers.size() == 3
                               ? glm::vec4(vector(name, fallback), 1)
                               : vector(name, glm::vec4(fallback, 1));
    return linear_color({glm::vec3(srgb) * energy, srgb.a});
}

void Properties::trace(
    Source& source,
    std::initializer_list<std::pair<std::string_view, std::string_view>> keys) const {
    for (const auto& [key, name] : keys) {
        if (const Value* value = find(name)) {
            source.set(std::string(key), value->file, value->line);
        }
    }
}

glm::vec4 linear_color(const glm::vec4& srgb) {
    // Never negative, and finite even when multiplied by an energy.
    const auto decode = [](float value) { return linear_from_srgb(std::clamp(value, 0.0F, 1e6F)); };
    return {decode(srgb.r), decode(srgb.g), decode(srgb.b), srgb.a};
}

glm::dmat4 matrix_from_rows(std::span<const double> numbers) {
    glm::dmat4 matrix(1);
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) {
            matrix[column][row] = numbers[(3 * row) + column];
        }
        matrix[3][row] = numbers.size() > 9 ? numbers[9 + row] : 0;
    }
    return matrix;
}

std::string_view text_of(const Value& value) {
    return (value.kind == Value::Kind::list && value.items.size() == 1 ? value.items[0] : value)
        .as_text();
}

Project::Project(Loading& loading) : loading_(loading) {
    const fs::path given = to_path(loading.scene().path);
    const fs::path folder = to_path(real_path(given.string())).parent_path();
    const std::optional<fs::path> found = find_project_root(folder);
    has_settings_ = found.has_value();
    const fs::path root = found.value_or(folder);
    // Messages spell paths the way the user did.
    root_ = (given.is_absolute() ? root : root.lexically_proximate(resolved("."))).string();
    loading.confine_to(root.string());
    settings_ = &settings_file((to_path(root_) / "project.godot").lexically_normal().string());
}

const std::vector<Section>& Project::settings_file(const std::string& path) {
    const auto [entry, added] = settings_files_.try_emplace(path);
    if (added && is_file(path)) {
        entry->second = parse_sections(loading_.read_text(path, {}),
                                       std::make_shared<const std::string>(path), value_count_);
    }
    return entry->second;
}

Properties Project::settings(std::string_view section) const {
    return section_of(*settings_, section);
}

Properties Project::import_settings(const std::string& path, std::string_view section) {
    return section_of(settings_file(path + ".import"), section);
}

const Document& Project::document(const std::string& path, const Location& named_at) {
    const auto [entry, added] = documents_.try_emplace(real_path(path));
    Document& document = entry->second;
    if (!added) {
        return document;
    }
    const std::string text = loading_.read_text(path, named_at);
    text_bytes_ += text.size();
    if (text_bytes_ > max_text_bytes) {
        throw Error({path}, fmt::format("the scene's files pass the limit of {} MiB",
                                        max_text_bytes >> 20));
    }
    if (text.starts_with("RSRC") || text.starts_with("RSCC")) {
        throw Error({path}, "this is Godot's binary format; save it as text");
    }
    if (const std::uint32_t line = line_past_count(text, "[node ", max_nodes)) {
        throw Error({path, line}, fmt::format("the scene passes the limit of {} nodes", max_nodes));
    }
    const auto file = std::make_shared<const std::string>(path);
    document.sections = parse_sections(text, file, value_count_);
    check_header(document.sections, path);
    document_of_file_[file.get()] = &document;
    for (const Section& section : document.sections) {
        if (section.tag == "node") {
            document.nodes.push_back(&section);
        } else if (section.tag == "ext_resource") {
            document.external[id_of(section.attributes.at("id"))] = &section;
        } else if (section.tag == "sub_resource") {
            document.internal[id_of(section.attributes.at("id"))] = &section;
        }
    }
    return document;
}

const Resource* Project::resource(const Value* reference) {
    if (reference == nullptr || reference->kind == Value::Kind::null) {
        return nullptr;
    }
    if (reference->kind == Value::Kind::text || reference->text == "Resource") {
        const std::string_view path =
            (reference->items.empty() ? *reference : reference->items.back()).as_text();
        return path.empty() ? nullptr : file_resource({}, path, *reference);
    }
    const bool is_external = reference->text == "ExtResource";
    const auto owner = document_of_file_.find(reference->file.get());
    if ((!is_external && reference->text != "SubResource") || owner == document_of_file_.end()) {
        reference->must_be("a resource");
    }
    const auto& sections = is_external ? owner->second->external : owner->second->internal;
    const auto found = sections.find(id_of(*reference));
    if (found == sections.end()) {
        reference->fail(fmt::format("the file has no {} with the id {}",
                                    is_external ? "ext_resource" : "sub_resource",
                                    in_quotes(id_of(*reference))));
    }
    const Section& section = *found->second;
    const Value& attributes = section.attributes;
    if (!resolved_.contains(&section)) {
        const Resource* result =
            is_external
                ? file_resource(attributes.text_or("uid"), attributes.text_or("path"), attributes)
                : &(inner_resources_[&section] = {attributes.at("type").as_text(), *attributes.file,
                                                  Properties(section.properties),
                                                  attributes.location()});
        resolved_[&section] = result;
    }
    return resolved_[&section];
}

const Resource* Project::file_resource(std::string_view uid, std::string_view path,
                                       const Value& at) {
    const std::string file = find_file(uid, path, at);
    if (file.empty()) {
        return nullptr;
    }
    const std::string ending = file_ending(file);
    if (ending == ".res" || ending == ".scn" || ending == ".material" || ending == ".mesh") {
        loading_.note("Godot's binary files are left out; save them as .tres or .tscn", path);
        return nullptr;
    }
    const auto [entry, added] =
        file_resources_.try_emplace(file, Resource{.path = file, .location = at.location()});
    if (added && ending == ".tres") {
        const std::vector<Section>& sections = document(file, at.location()).sections;
        entry->second = {sections[0].attributes.at("type").as_text(), file,
                         section_of(sections, "resource"), sections[0].attributes.location()};
    }
    return &entry->second;
}

// Empty, with a note, if it cannot be had.
std::string Project::find_file(std::string_view uid, std::string_view path, const Value& at) {
    std::string file;
    if (path.starts_with("uid://")) {
        uid = path;
    } else {
        const fs::path named = path.starts_with("res://")
                                   ? to_path(root_ + "/" + std::string(path.substr(6)))
                                   : to_path(path_beside(*at.file, path));
        file = named.lexically_normal().string();
        loading_.check_confined(file, at.location());
    }
    if (!uid.empty() && (file.empty() || !is_file(to_path(file)) || !declares(file, uid))) {
        if (const auto moved = uid_index().find(uid); moved != uid_index().end()) {
            file = moved->second;
        }
    }
    std::error_code error;
    if (file.empty() || !fs::exists(to_path(file), error)) {
        loading_.note("files are missing", path);
        return {};
    }
    loading_.check_confined(file, at.location());
    return file;
}

const Project::UidIndex& Project::uid_index() {
    if (uid_index_) {
        return *uid_index_;
    }
    UidIndex& paths = uid_index_.emplace();
    std::error_code error;
    std::size_t count = 0;
    for (fs::recursive_directory_iterator entry(
             to_path(root_), fs::directory_options::skip_permission_denied, error);
         !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        if (++count > max_project_files) {
            loading_.note(
                fmt::format("uids were sought in the first {} files only", max_project_files));
            break;
        }
        fs::path path = entry->path().lexically_normal();
        std::error_code ignored;
        // Without a project, the folder may be the user's whole home.
        if (entry->is_directory(ignored) &&
            (!has_settings_ || path.filename().string().starts_with('.') ||
             is_file(path / ".gdignore") || is_file(path / "project.godot"))) {
            entry.disable_recursion_pending();
        }
        const std::string ending = file_ending(path.string());
        if (is_text_resource(ending) || ending == ".uid" || ending == ".import") {
            const std::string uid = uid_in(path.string());
            const std::string owner =
                (is_text_resource(ending) ? path : path.replace_extension()).string();
            // Of two copies, the same one wins whatever order the folder is listed in.
            if (!uid.empty() && is_file(to_path(owner)) &&
                (!paths.contains(uid) || owner < paths[uid])) {
                paths[uid] = owner;
            }
        }
    }
    return paths;
}

} // namespace brume::scene::godot

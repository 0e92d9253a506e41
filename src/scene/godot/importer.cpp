#include "scene/godot/importer.hpp"

#include <algorithm>
#include <cctype>

namespace brume::scene::godot {
namespace {

// The name without its hint, if it has that one: "$hint" anywhere, or "-hint" or "_hint" at the
// end, in any case, and before a number such as Blender gives a copy.
std::optional<std::string> without_hint(std::string name, const std::string& hint) {
    std::string stem = name.substr(0, name.find_last_not_of("0123456789_ \t") + 1);
    std::ranges::transform(stem, stem.begin(),
                           [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    std::size_t at = stem.find('$' + hint);
    if (at == std::string::npos && (stem.ends_with('-' + hint) || stem.ends_with('_' + hint))) {
        at = stem.size() - hint.size() - 1;
    }
    return at != std::string::npos ? std::optional(name.erase(at, hint.size() + 1)) : std::nullopt;
}

// Acts on a hint that changes the node's type. Returns the name of a body that takes the node's
// place and children, and holds the node itself.
std::optional<std::string> apply_type_hint(ModelNode& node) {
    const bool is_mesh = !node.parts.empty();
    for (const std::string hint : {"colonly", "convcolonly", "navmesh", "col", "convcol", "occ"}) {
        if (const auto name = without_hint(node.name, hint); name && is_mesh) {
            node.name = *name;
            if (hint.ends_with("only") || hint == "navmesh") {
                node.parts.clear();
            }
            return std::nullopt;
        }
    }
    for (const std::string hint : {"vehicle", "wheel"}) {
        if (const auto name = without_hint(node.name, hint)) {
            return node.name = *name;
        }
    }
    return is_mesh && without_hint(node.name, "rigid") ? std::optional(node.name) : std::nullopt;
}

void scale_about_root(ModelNode& node, double scale) {
    node.parent_from_node[3] *= glm::dvec4(glm::dvec3(scale), 1);
    for (Part& part : node.parts) {
        part.mesh_from_part = Transform{.scale = glm::dvec3(scale)}.matrix() * part.mesh_from_part;
    }
}

// Those of a node's advanced import settings that are its own properties.
Value properties_from(const Value& settings) {
    constexpr std::string_view group = "mesh_instance/";
    Value properties{.kind = Value::Kind::table};
    for (Value setting : settings.items) {
        if (setting.key.starts_with(group)) {
            setting.key.erase(0, group.size());
            properties.append(std::move(setting));
        }
    }
    return properties;
}

class Importer {
public:
    Importer(Project& project, const Resource& file)
        : params_(project.import_settings(file.path, "params")),
          reads_hints_(params_.flag("nodes/use_name_suffixes", true)),
          reads_type_hints_(reads_hints_ && params_.flag("nodes/use_node_type_suffixes", true)) {
        const Value* advanced = params_.find("_subresources");
        if (const Value* nodes = advanced != nullptr ? advanced->find("nodes") : nullptr) {
            for (const Value& settings : nodes->items) {
                settings_by_path_[settings.key] = &settings;
            }
        }
        if (advanced != nullptr && advanced->find("materials") != nullptr) {
            project.loading().note("models keep their own materials, whatever the import settings",
                                   file.path);
        }
    }

    void add(ModelNode node) {
        std::optional<std::size_t>& place = places_.emplace_back();
        if (node.parent) {
            node.parent = places_[*node.parent];
            if (!node.parent) {
                return;
            }
        }
        std::ranges::replace_if(
            node.name,
            [](char c) { return std::string_view(".:@/\"%").find(c) != std::string_view::npos; },
            '_');
        if ((reads_hints_ && without_hint(node.name, "noimp")) ||
            (reads_type_hints_ && !node.parts.empty() && without_hint(node.name, "occonly"))) {
            return;
        }
        scale_about_root(node, params_.real("nodes/root_scale", 1));
        const auto body = reads_type_hints_ ? apply_type_hint(node) : std::nullopt;
        if (!body) {
            place = append(std::move(node));
            return;
        }
        place = append(
            {.name = *body, .parent = node.parent, .parent_from_node = node.parent_from_node});
        if (place) {
            node.parent = place;
            node.parent_from_node = glm::dmat4(1);
            append(std::move(node));
        }
    }

    ImportedModel result;

private:
    // Nothing if the settings skip it.
    std::optional<std::size_t> append(ModelNode node) {
        static const Value no_settings{.kind = Value::Kind::table};
        constexpr int in_place_of_mesh = 2;
        // Only a path that may have settings is spelt out, since a deep one is long.
        std::string path;
        if (const std::string& above = node.parent ? paths_[*node.parent] : "PATH:";
            !above.empty()) {
            path = above + node.name;
        }
        const auto found = settings_by_path_.find(path);
        const Value& settings = found != settings_by_path_.end() ? *found->second : no_settings;
        if (settings.bool_or("import/skip_import", false)) {
            return std::nullopt;
        }
        if (settings.int_or("generate/navmesh", 0) == in_place_of_mesh ||
            settings.int_or("generate/occluder", 0) == in_place_of_mesh) {
            node.parts.clear();
        }
        path += '/';
        const auto below = settings_by_path_.lower_bound(path);
        paths_.push_back(below != settings_by_path_.end() && below->first.starts_with(path) ? path
                                                                                            : "");
        result.properties.push_back(properties_from(settings));
        if (!node.visible) {
            result.properties.back().append({.kind = Value::Kind::boolean, .key = "visible"});
        }
        result.nodes.push_back(std::move(node));
        return result.nodes.size() - 1;
    }

    Properties params_;
    bool reads_hints_;
    bool reads_type_hints_;
    std::map<std::string, const Value*> settings_by_path_;
    std::vector<std::optional<std::size_t>> places_; // In `result`, of each node that was given.
    std::vector<std::string> paths_;                 // Parallel to `result`.
};

} // namespace

ImportedModel import_model(Project& project, const Resource& file) {
    Importer importer(project, file);
    for (ModelNode& node : read_model(project.loading(), file.path, file.location)) {
        importer.add(std::move(node));
    }
    return std::move(importer.result);
}

} // namespace brume::scene::godot

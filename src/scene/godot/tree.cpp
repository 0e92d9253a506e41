#include "scene/godot/tree.hpp"

#include "scene/base/files.hpp"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <charconv>

namespace brume::scene::godot {
namespace {

std::string_view type_of(const ModelNode& node) {
    if (node.light) {
        constexpr std::array<std::string_view, 3> types{"DirectionalLight3D", "OmniLight3D",
                                                        "SpotLight3D"};
        return types.at(static_cast<std::size_t>(node.light->type));
    }
    if (!node.parts.empty()) {
        return "MeshInstance3D";
    }
    return node.camera ? "Camera3D" : "Node3D";
}

// A node that is added to an instanced scene may go in among its own.
void move_to_index(Node& node, const Value* index) {
    std::size_t place = SIZE_MAX;
    if (index != nullptr) {
        std::from_chars(index->text.data(), index->text.data() + index->text.size(), place);
    }
    std::vector<Node*>& siblings = node.parent->children;
    if (place < siblings.size()) {
        std::rotate(siblings.begin() + static_cast<std::ptrdiff_t>(place), siblings.end() - 1,
                    siblings.end());
    }
}

Node* find_unique(const Node& within, const Node* owner, std::string_view name) {
    for (Node* child : within.children) {
        if (child->owner == owner && child->name == name) {
            return child;
        }
        if (Node* found = find_unique(*child, owner, name)) {
            return found;
        }
    }
    return nullptr;
}

} // namespace

bool Node::is_3d() const {
    constexpr std::array<std::string_view, 7> others{
        "FogVolume",  "ReflectionProbe", "Decal",  "VoxelGI",
        "LightmapGI", "LightmapProbe",   "GridMap"};
    if (type.ends_with("3D")) {
        return type != "NavigationAgent3D";
    }
    const Value* transform = properties.find("transform"); // A class from an extension.
    return std::find(others.begin(), others.end(), type) != others.end() ||
           (transform != nullptr && transform->text == "Transform3D");
}

glm::dmat4 euler_rotation(const Node& node, const glm::dvec3& radians) {
    const auto order = node.properties.pick<std::string_view>(
        "rotation_order", 2, {"XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"});
    glm::dquat rotation(1, 0, 0, 0);
    for (const char axis : order) {
        rotation *= glm::angleAxis(radians[axis - 'X'], glm::dmat3(1)[axis - 'X']);
    }
    return glm::mat4_cast(rotation);
}

glm::dmat4 Node::parent_from_node() const {
    glm::dmat4 matrix = model != nullptr ? model->parent_from_node : glm::dmat4(1);
    if (const Value* transform = properties.find("transform")) {
        matrix = matrix_from_rows(transform->as_finite_numbers(12));
    }
    // The editor writes only `transform`, but Godot reads these too.
    const bool has_radians = properties.find("rotation") != nullptr;
    const bool turned = has_radians || properties.find("rotation_degrees") != nullptr;
    const glm::dvec3 position = properties.vector("position", glm::dvec3(matrix[3]));
    if (turned || properties.find("scale") != nullptr) {
        const Transform before = Transform::from_matrix(matrix);
        const glm::dvec3 radians =
            has_radians ? properties.vector("rotation", glm::dvec3(0))
                        : glm::radians(properties.vector("rotation_degrees", glm::dvec3(0)));
        matrix = (turned ? euler_rotation(*this, radians)
                         : Transform{.rotation_degrees = before.rotation_degrees}.matrix()) *
                 Transform{.scale = properties.vector("scale", before.scale)}.matrix();
    }
    matrix[3] = glm::dvec4(position, 1);
    return matrix;
}

Node* Node::find(std::string_view path) {
    Node* node = this;
    while (node != nullptr && !path.empty()) {
        const std::string_view step = path.substr(0, path.find('/'));
        path.remove_prefix(std::min(step.size() + 1, path.size()));
        if (step == "..") {
            node = node->parent;
        } else if (step.starts_with('%')) {
            Node* own = find_unique(*node, node, step.substr(1));
            node = own != nullptr || node->owner == nullptr
                       ? own
                       : find_unique(*node->owner, node->owner, step.substr(1));
        } else if (step != ".") {
            const auto child = node->child_by_name.find(step);
            node = child != node->child_by_name.end() ? child->second : nullptr;
        }
    }
    return node;
}

Tree::Tree(Project& project, const std::string& path) : project_(project) {
    graft_scene(nodes_.emplace_back(), path, {});
}

void Tree::count_nodes(std::size_t count, const Value& tag) {
    node_count_ += count;
    if (node_count_ > max_nodes) {
        tag.fail(
            fmt::format("with its instances, the scene passes the limit of {} nodes", max_nodes));
    }
}

Node& Tree::add_node(Node* parent, std::string_view name, const Value& tag) {
    if (parent->depth == max_tree_depth) {
        tag.fail(fmt::format("nodes nest deeper than the limit of {}", max_tree_depth));
    }
    Node& node = nodes_.emplace_back(
        Node{.name = name, .tag = &tag, .parent = parent, .depth = parent->depth + 1});
    parent->children.push_back(&node);
    parent->child_by_name.try_emplace(name, &node);
    return node;
}

// Gives a new node its type, from the section or the scene that the section instances.
void Tree::fill(Node& node, const Section& section) {
    const Value& tag = section.attributes;
    node.type = tag.text_or("type", "Node3D");
    if (tag.find("instance_placeholder") != nullptr) {
        project_.loading().note("scenes that a script loads later are left out", node.name);
    }
    if (const Resource* scene = project_.resource(tag.find("instance"))) {
        const std::string ending = file_ending(scene->path);
        if (!scene->type.empty()) {
            project_.loading().note("scenes packed inside a resource are left out", node.name);
        } else if (ending == ".tscn" || ending == ".escn") {
            graft_scene(node, scene->path, tag.location());
        } else if (ending == ".glb" || ending == ".gltf") {
            graft_model(node, *scene);
        } else {
            project_.loading().note("models other than glTF are left out", scene->path);
        }
    }
    node.properties.overlay(section.properties);
}

void Tree::graft_scene(Node& root, const std::string& path, const Location& named_at) {
    const Document*& document = scenes_[path];
    if (document == nullptr) {
        document = &project_.document(path, named_at);
    }
    const auto first = std::find(open_scenes_.begin(), open_scenes_.end(), document);
    if (first != open_scenes_.end()) {
        std::string chain;
        for (auto open = first; open != open_scenes_.end(); ++open) {
            chain += *(*open)->sections[0].attributes.file + " -> ";
        }
        throw Error(named_at,
                    fmt::format("a scene instances itself, in a cycle: {}{}", chain, path));
    }
    if (open_scenes_.size() > max_instance_depth) {
        throw Error(named_at,
                    fmt::format("instances nest deeper than the limit of {}", max_instance_depth));
    }
    if (document->nodes.empty()) {
        document->sections[0].attributes.fail("the scene has no [node]");
    }
    open_scenes_.push_back(document);
    for (const Section* section : document->nodes) {
        const Value& tag = section->attributes;
        // Looking a property up takes longer on a node with many, so such a node counts for more.
        count_nodes(1 + (section->properties.items.size() / 64), tag);
        const std::string_view name = tag.at("name").as_text();
        if (section == document->nodes.front()) {
            if (root.tag == nullptr) {
                root.name = name;
                root.tag = &tag;
            }
            fill(root, *section);
            continue;
        }
        Node* parent = root.find(text_of(tag.at("parent")));
        const bool is_new = tag.find("type") != nullptr || tag.find("instance") != nullptr ||
                            tag.find("instance_placeholder") != nullptr;
        if (parent != nullptr && is_new) {
            Node& node = add_node(parent, name, tag);
            node.owner = &root;
            move_to_index(node, tag.find("index"));
            fill(node, *section);
        } else if (Node* changed = parent != nullptr ? parent->find(name) : nullptr) {
            changed->properties.overlay(section->properties);
        } else {
            project_.loading().note("nodes whose parent or original is missing are left out", name);
        }
    }
    open_scenes_.pop_back();
}

void Tree::graft_model(Node& root, const Resource& file) {
    const auto [entry, added] = models_.try_emplace(file.path);
    if (added) {
        entry->second = import_model(project_, file);
    }
    const Model& model = entry->second.nodes;
    count_nodes(model.size(), *root.tag);
    std::vector<Node*> made;
    for (const ModelNode& from : model) {
        Node& node = add_node(from.parent ? made[*from.parent] : &root, from.name, *root.tag);
        node.type = type_of(from);
        node.model = &from;
        node.properties.overlay(entry->second.properties[made.size()]);
        node.owner = &root;
        made.push_back(&node);
    }
}

} // namespace brume::scene::godot

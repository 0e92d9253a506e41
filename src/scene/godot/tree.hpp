// A scene's nodes, with every instanced and inherited scene grafted in.
#pragma once

#include "scene/godot/importer.hpp"

#include <deque>

namespace brume::scene::godot {

inline constexpr std::size_t max_instance_depth = 64;
inline constexpr std::size_t max_tree_depth = 256;

struct Node {
    std::string_view name;
    std::string_view type;
    const Value* tag = nullptr; // The attributes of the [node] that made it.
    Properties properties;
    const ModelNode* model = nullptr; // What an instanced glTF gives it.
    Node* parent = nullptr;
    const Node* owner = nullptr; // The root of the scene that it was written in.
    std::size_t depth = 0;
    std::vector<Node*> children;
    std::map<std::string_view, Node*> child_by_name;

    [[nodiscard]] bool is_3d() const;
    [[nodiscard]] bool is_csg() const { return type.starts_with("CSG"); }
    [[nodiscard]] bool is_camera() const { return type == "Camera3D" || type == "XRCamera3D"; }
    [[nodiscard]] bool is_viewport() const { return type == "SubViewport" || type == "Window"; }
    [[nodiscard]] bool is_light() const {
        return type == "DirectionalLight3D" || type == "OmniLight3D" || type == "SpotLight3D";
    }
    [[nodiscard]] glm::dmat4 parent_from_node() const;

    // Follows "A/B", ".." and "%Unique". Null if there is no such node.
    [[nodiscard]] Node* find(std::string_view path);
};

// The rotation that Euler angles in radians make, in the node's rotation_order.
glm::dmat4 euler_rotation(const Node& node, const glm::dvec3& radians);

class Tree {
public:
    Tree(Project& project, const std::string& path);

    [[nodiscard]] Node& root() { return nodes_.front(); }
    [[nodiscard]] std::deque<Node>& nodes() { return nodes_; }

private:
    Node& add_node(Node* parent, std::string_view name, const Value& tag);
    void count_nodes(std::size_t count, const Value& tag);
    void fill(Node& node, const Section& section);
    void graft_scene(Node& root, const std::string& path, const Location& named_at);
    void graft_model(Node& root, const Resource& file);

    Project& project_;
    std::deque<Node> nodes_;
    std::size_t node_count_ = 0;
    std::map<std::string, const Document*> scenes_;
    std::map<std::string, ImportedModel> models_;
    std::vector<const Document*> open_scenes_;
};

} // namespace brume::scene::godot

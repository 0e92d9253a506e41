// glTF 2 and GLB models.
#pragma once

#include "scene/data/loading.hpp"
#include "scene/data/placement.hpp"

namespace brume::scene {

class NodeAnimation;

struct ModelNode {
    std::string name;
    std::optional<std::size_t> parent; // Always an earlier node.
    glm::dmat4 parent_from_node{1};
    bool visible = true;     // If not, its parts and light are hidden, with those of all below it.
    std::vector<Part> parts; // Each placed within the node.
    std::optional<Light> light; // Not yet placed, like the camera.
    std::optional<Camera> camera;
    std::shared_ptr<const NodeAnimation> animation; // Only of nodes that carry a light or a camera.
};

// The nodes of the file's default scene, depth first.
using Model = std::vector<ModelNode>;

Model read_model(Loading& loading, const std::string& path, const Location& named_at);

// A model that meshes take from: all of it, or their node mesh.node and what lies below that.
class ModelSource {
public:
    explicit ModelSource(Model model);

    void take_parts(Loading& loading, Mesh& mesh) const;

    // The lights and the first camera, moving with the mesh and by their own animation.
    [[nodiscard]] std::vector<Light> lights_of(const Mesh& mesh) const;
    [[nodiscard]] std::optional<Camera> camera_of(const Mesh& mesh) const;

private:
    template <typename Visit>
    void for_nodes(const Mesh& mesh, Visit visit) const;
    template <typename Item>
    Item carried(Item item, const Mesh& mesh, const ModelNode& node) const;

    Model model_;
    std::map<std::string, std::size_t> index_by_name_; // Of the first that has it.
};

// A model on its own, with a camera, a sun and fog where it has none.
void read_bare_model(Loading& loading);

} // namespace brume::scene

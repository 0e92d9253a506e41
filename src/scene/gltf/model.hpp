// glTF 2 and GLB models.
#pragma once

#include "scene/loading.hpp"
#include "scene/placement.hpp"

namespace brume::scene {

struct ModelNode {
    std::string name;
    std::optional<std::size_t> parent; // Always an earlier node.
    glm::dmat4 parent_from_node{1};
    std::vector<Part> parts;
    std::optional<Light> light; // Not yet placed, like the camera.
    std::optional<Camera> camera;
};

// The nodes of the file's default scene, depth first.
using Model = std::vector<ModelNode>;

Model read_model(Loading& loading, const std::string& path, const Location& named_at);

// Gives `mesh` the parts of a model, or of its node mesh.node.
void take_parts(Loading& loading, const Model& model, Mesh& mesh);

// The same model's lights and first camera, moving with the mesh.
std::vector<Light> lights_of(const Model& model, const Mesh& mesh);
std::optional<Camera> camera_of(const Model& model, const Mesh& mesh);

// A model on its own, with a camera, a sun and fog where it has none.
void read_bare_model(Loading& loading);

} // namespace brume::scene

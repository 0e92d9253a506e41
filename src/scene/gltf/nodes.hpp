// Where a glTF's nodes, their instances and a skin's joints stand.
#pragma once

#include "scene/gltf/document.hpp"

namespace brume::scene {

// `turn` is a quaternion with w last.
glm::dmat4 from_trs(const glm::dvec3& translation, const glm::dvec4& turn, const glm::dvec3& scale);
glm::dmat4 parent_from_node(const Value& node);

// Each copy's place within the node, by EXT_mesh_gpu_instancing; without it, one identity.
std::vector<glm::dmat4> instance_matrices(GltfDocument& document, const Value& node);

// It reaches nodes outside the scene too, as a joint may be.
class NodePlaces {
public:
    explicit NodePlaces(GltfDocument& document);

    glm::dmat4 model_from_node(const Value& node);
    // What each joint, standing where its node does, makes of a vertex.
    const std::vector<glm::dmat4>& joint_matrices(const Value& skin);

private:
    GltfDocument& document_;
    std::map<const Value*, const Value*> parents_;
    std::map<const Value*, glm::dmat4> places_;
    std::map<const Value*, std::vector<glm::dmat4>> skins_;
};

} // namespace brume::scene

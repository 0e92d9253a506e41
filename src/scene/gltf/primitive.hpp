// A glTF primitive's triangles, as they stand before any animation.
#pragma once

#include "scene/gltf/document.hpp"

namespace brume::scene {

struct Deformation {
    std::span<const double> morph_weights;
    const std::vector<glm::dmat4>* joint_matrices = nullptr; // Null without a skin.

    // Such a primitive ends up in the model's space, not in its node's.
    [[nodiscard]] bool skins(const Value& primitive) const {
        return joint_matrices != nullptr && primitive.at("attributes").find("JOINTS_0") != nullptr;
    }
};

// With the texture coordinates of set `uv_set`. Empty for points and lines.
Geometry read_primitive(GltfDocument& document, Loading& loading, const Value& primitive,
                        int uv_set, const Deformation& deformation);

// What read_primitive will reserve for it, or less.
std::size_t least_primitive_bytes(const GltfDocument& document, const Value& primitive);

} // namespace brume::scene

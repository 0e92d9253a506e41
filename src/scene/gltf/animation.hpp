// The keyframes of a glTF node's translation, rotation and scale.
#pragma once

#include "scene/gltf/document.hpp"

#include <glm/ext/vector_double4.hpp>

#include <array>

namespace brume::scene {

// All of a file's animations play at once, and once: exporters write one for each object.
class NodeAnimation {
public:
    // Null if nothing moves the node, which is an entry of the document's "nodes".
    static std::shared_ptr<const NodeAnimation> read(GltfDocument& document, const Value& node);

    [[nodiscard]] glm::dmat4 parent_from_node(double time) const;
    [[nodiscard]] std::vector<double> key_times() const;

private:
    struct Sampler {
        void read(GltfDocument& document, const Value& sampler, std::size_t components);
        [[nodiscard]] glm::dvec4 at(double time) const;

        bool is_rotation = false;
        Interpolation interpolation = Interpolation::linear;
        std::vector<float> times;       // None: `values` holds the node's own.
        std::vector<glm::dvec4> values; // If smooth, each lies between its two tangents.
    };

    std::array<Sampler, 3> samplers_; // Translation, rotation and scale.
};

} // namespace brume::scene

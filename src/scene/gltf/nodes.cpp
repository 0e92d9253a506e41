#include "scene/gltf/nodes.hpp"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace brume::scene {
namespace {

// The last row is taken to be (0, 0, 0, 1).
template <typename Number>
glm::dmat4 affine_from_columns(const Number* numbers) {
    glm::dmat4 matrix(1);
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row) {
            matrix[column][row] = numbers[(4 * column) + row];
        }
    }
    return matrix;
}

std::vector<float> finite_elements(GltfDocument& document, const Value& index,
                                   std::string_view type, std::size_t components) {
    const Value& accessor = document.entry("accessors", index);
    if (accessor.at("type").as_text() != type) {
        accessor.fail(fmt::format("{} must be a {}, not {}", index.key, type,
                                  in_quotes(accessor.at("type").text)));
    }
    std::vector<float> numbers = document.elements<float>(accessor, components);
    if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) {
        accessor.fail(fmt::format("{} holds a number that is not finite", index.key));
    }
    return numbers;
}

} // namespace

glm::dmat4 from_trs(const glm::dvec3& translation, const glm::dvec4& turn,
                    const glm::dvec3& scale) {
    glm::dmat4 matrix = glm::mat4_cast(glm::normalize(glm::dquat(turn.w, turn.x, turn.y, turn.z))) *
                        Transform{.scale = scale}.matrix();
    matrix[3] = glm::dvec4(translation, 1);
    return matrix;
}

glm::dmat4 parent_from_node(const Value& node) {
    if (const Value* numbers = node.find("matrix")) {
        return affine_from_columns(numbers->as_finite_numbers(16).data());
    }
    return from_trs(node.vector_or("translation", glm::dvec3(0)),
                    node.vector_or("rotation", glm::dvec4(0, 0, 0, 1)),
                    node.vector_or("scale", glm::dvec3(1)));
}

std::vector<glm::dmat4> instance_matrices(GltfDocument& document, const Value& node) {
    const Value* instancing = find_extension(node, "EXT_mesh_gpu_instancing");
    if (instancing == nullptr || instancing->at("attributes").as_table().empty()) {
        return {glm::dmat4(1)};
    }
    const Value& attributes = instancing->at("attributes");
    const auto count_of = [&](const Value& index) {
        return static_cast<std::size_t>(
            document.entry("accessors", index).at("count").as_integer(1, max_scene_parts));
    };
    const std::size_t count = count_of(attributes.items.front());
    const auto read = [&](std::string_view name, int components, const glm::dvec4& fallback) {
        std::vector<glm::dvec4> vectors(count, fallback);
        if (const Value* index = attributes.find(name)) {
            if (count_of(*index) != count) {
                index->fail(fmt::format("there are {} instances but {} of {}", count,
                                        count_of(*index), name));
            }
            const std::vector<float> numbers =
                finite_elements(document, *index, fmt::format("VEC{}", components), components);
            for (std::size_t i = 0; i < numbers.size(); ++i) {
                vectors[i / components][static_cast<int>(i % components)] = numbers[i];
            }
        }
        return vectors;
    };
    const auto translations = read("TRANSLATION", 3, glm::dvec4(0));
    const auto turns = read("ROTATION", 4, {0, 0, 0, 1});
    const auto scales = read("SCALE", 3, glm::dvec4(1));
    std::vector<glm::dmat4> matrices;
    matrices.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        matrices.push_back(from_trs(translations[i], turns[i], scales[i]));
    }
    return matrices;
}

NodePlaces::NodePlaces(GltfDocument& document) : document_(document) {}

glm::dmat4 NodePlaces::model_from_node(const Value& node) {
    const std::span<const Value> nodes = document_.root().list_or_none("nodes");
    for (const Value& parent : places_.empty() ? nodes : std::span<const Value>()) {
        for (const Value& child : index_list(parent.find("children"))) {
            parents_[&document_.entry("nodes", child)] = &parent;
        }
    }
    std::vector<const Value*> chain;
    const Value* above = &node;
    for (; above != nullptr && !places_.contains(above); above = parents_[above]) {
        chain.push_back(above);
        if (chain.size() > nodes.size()) {
            node.fail("a joint is its own ancestor");
        }
    }
    glm::dmat4 matrix = above != nullptr ? places_[above] : glm::dmat4(1);
    for (auto link = chain.rbegin(); link != chain.rend(); ++link) {
        places_[*link] = matrix *= parent_from_node(**link);
    }
    return matrix;
}

const std::vector<glm::dmat4>& NodePlaces::joint_matrices(const Value& skin) {
    const auto [cached, added] = skins_.try_emplace(&skin);
    std::vector<glm::dmat4>& matrices = cached->second;
    if (!added) {
        return matrices;
    }
    for (const Value& joint : index_list(&skin.at("joints"))) {
        matrices.push_back(model_from_node(document_.entry("nodes", joint)));
    }
    if (const Value* index = skin.find("inverseBindMatrices")) {
        const std::vector<float> numbers = finite_elements(document_, *index, "MAT4", 16);
        if (numbers.size() / 16 < matrices.size()) {
            index->fail(fmt::format("a skin has {} joints but {} inverseBindMatrices",
                                    matrices.size(), numbers.size() / 16));
        }
        for (std::size_t i = 0; i < matrices.size(); ++i) {
            matrices[i] *= affine_from_columns(&numbers[16 * i]);
        }
    }
    return matrices;
}

} // namespace brume::scene

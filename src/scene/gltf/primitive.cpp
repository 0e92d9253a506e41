#include "scene/gltf/primitive.hpp"

#include "scene/shapes/geometry.hpp"

#include <draco/compression/decode.h>
#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <numeric>

namespace brume::scene {
namespace {

enum Mode : std::uint8_t { triangles = 4, strip, fan };

// A primitive's attributes and indices, from accessors or from a Draco mesh.
class PrimitiveReader {
public:
    PrimitiveReader(GltfDocument& document, Loading& loading, const Value& primitive)
        : document_(document), primitive_(primitive),
          draco_(find_extension(primitive, "KHR_draco_mesh_compression")) {
        if (draco_ == nullptr) {
            return;
        }
        const std::string_view bytes = document.view(draco_->at("bufferView"));
        draco::DecoderBuffer buffer;
        buffer.Init(bytes.data(), bytes.size());
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (!decoded.ok()) {
            draco_->fail("a Draco mesh is damaged: " + decoded.status().error_msg_string());
        }
        mesh_ = std::move(decoded).value();
        loading.reserve_bytes(
            geometry_bytes(mesh_->num_points(), std::size_t{3} * mesh_->num_faces()),
            draco_->location());
    }

    // Of the primitive itself, or of one of its morph targets; empty if there is none. A missing
    // alpha is 1, or in a target 0.
    template <typename Vector>
    std::vector<Vector> attribute(const std::string& name, const Value* target = nullptr) {
        const Value* index = (target != nullptr ? *target : primitive_.at("attributes")).find(name);
        if (index == nullptr) {
            return {};
        }
        const Value& accessor = document_.entry("accessors", *index);
        const std::string_view type = accessor.at("type").as_text();
        const int components = type == "VEC3" && Vector::length() == 4 ? 3 : Vector::length();
        if (type != fmt::format("VEC{}", components)) {
            accessor.fail(
                fmt::format("{} must be a VEC{}, not {}", name, components, in_quotes(type)));
        }
        const Value* id =
            draco_ != nullptr && target == nullptr ? draco_->at("attributes").find(name) : nullptr;
        const std::vector<float> numbers = id != nullptr
                                               ? decompress(*id, accessor, components)
                                               : document_.elements<float>(accessor, components);
        std::vector<Vector> vectors(numbers.size() / components, Vector(target != nullptr ? 0 : 1));
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            const bool finite = std::isfinite(numbers[i]);
            // Exporters leave NaN in the normals of flat triangles, where it does no harm.
            if (!finite && name == "POSITION") {
                accessor.fail("a vertex's position is not finite");
            }
            vectors[i / components][static_cast<int>(i % components)] = finite ? numbers[i] : 0;
        }
        return vectors;
    }

    void require_count(std::size_t count, std::size_t vertex_count) const {
        if (count != vertex_count) {
            primitive_.fail(fmt::format("a primitive has {} positions but {} of another attribute",
                                        vertex_count, count));
        }
    }

    template <typename Vector>
    std::vector<Vector> morphed(const std::string& name, std::span<const double> weights) {
        std::vector<Vector> vectors = attribute<Vector>(name);
        const std::span<const Value> targets = primitive_.list_or_none("targets");
        for (std::size_t i = 0; !vectors.empty() && i < std::min(targets.size(), weights.size());
             ++i) {
            if (weights[i] == 0 || targets[i].find(name) == nullptr) {
                continue;
            }
            const std::vector<Vector> shifts = attribute<Vector>(name, &targets[i]);
            require_count(shifts.size(), vectors.size());
            for (std::size_t vertex = 0; vertex < vectors.size(); ++vertex) {
                vectors[vertex] += to_float(weights[i]) * shifts[vertex];
            }
        }
        return vectors;
    }

    std::vector<std::uint32_t> indices(std::size_t vertex_count) {
        std::vector<std::uint32_t> indices;
        if (mesh_) {
            for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
                for (const draco::PointIndex& point : mesh_->face(face)) {
                    indices.push_back(point.value());
                }
            }
            return indices;
        }
        if (const Value* index = primitive_.find("indices")) {
            indices = document_.elements<std::uint32_t>(document_.entry("accessors", *index), 1);
        } else {
            indices.resize(vertex_count);
            std::iota(indices.begin(), indices.end(), 0U);
        }
        return triangle_list(
            std::move(indices),
            static_cast<Topology>(primitive_.int_or("mode", triangles) - triangles));
    }

private:
    [[nodiscard]] std::vector<float> decompress(const Value& id, const Value& accessor,
                                                int components) const {
        const draco::PointAttribute* source =
            mesh_->GetAttributeByUniqueId(static_cast<std::uint32_t>(id.as_integer(0, INT32_MAX)));
        if (source == nullptr) {
            id.fail(fmt::format("the Draco mesh has no attribute {}", id.number));
        }
        using namespace gltf_component;
        // Draco scales only what it was itself told is normalised.
        const bool scales = accessor.bool_or("normalized", false) && !source->normalized() &&
                            source->data_type() != draco::DT_FLOAT32;
        const auto code = accessor.at("componentType").as_integer(int8, float32);
        constexpr std::array<float, 4> largest{127, 255, 32767, 65535};
        const float divisor = scales && code <= uint16 ? largest.at(code - int8) : 1;

        std::vector<float> numbers(std::size_t{mesh_->num_points()} * components);
        for (draco::PointIndex point(0); point < mesh_->num_points(); ++point) {
            if (!source->ConvertValue(source->mapped_index(point),
                                      static_cast<std::int8_t>(components),
                                      &numbers[std::size_t{point.value()} * components])) {
                id.fail("a Draco attribute is damaged");
            }
        }
        for (float& number : numbers) {
            number /= divisor;
        }
        return numbers;
    }

    GltfDocument& document_;
    const Value& primitive_;
    const Value* draco_;
    std::unique_ptr<draco::Mesh> mesh_;
};

// Weights that do not add up to 1 are scaled to, and a vertex with none stays where it is.
void apply_skin(Geometry& geometry, PrimitiveReader& reader, const Value& primitive,
                std::span<const glm::dmat4> joints) {
    std::vector<std::pair<std::vector<glm::vec4>, std::vector<glm::vec4>>> sets;
    for (int set = 0; primitive.at("attributes").find(fmt::format("JOINTS_{}", set)) != nullptr;
         ++set) {
        const auto& [indices, weights] =
            sets.emplace_back(reader.attribute<glm::vec4>(fmt::format("JOINTS_{}", set)),
                              reader.attribute<glm::vec4>(fmt::format("WEIGHTS_{}", set)));
        reader.require_count(indices.size(), geometry.positions.size());
        reader.require_count(weights.size(), geometry.positions.size());
    }
    std::size_t mirrored_count = 0;
    for (std::size_t vertex = 0; vertex < geometry.positions.size(); ++vertex) {
        glm::dmat4 sum(0);
        for (const auto& [indices, weights] : sets) {
            for (int i = 0; i < 4; ++i) {
                const double joint = indices[vertex][i];
                const double weight = weights[vertex][i];
                if (weight > 0 && (joint < 0 || joint >= static_cast<double>(joints.size()))) {
                    primitive.fail(
                        fmt::format("a vertex uses joint {} of only {}", joint, joints.size()));
                }
                sum +=
                    weight > 0 ? weight * joints[static_cast<std::size_t>(joint)] : glm::dmat4(0);
            }
        }
        const glm::dmat4 matrix = sum[3].w > 0 ? sum / sum[3].w : glm::dmat4(1);
        geometry.positions[vertex] = matrix * glm::dvec4(geometry.positions[vertex], 1);
        const double determinant = glm::determinant(glm::dmat3(matrix));
        mirrored_count += determinant < 0 ? 1 : 0;
        if (!geometry.normals.empty() && determinant != 0) {
            const glm::dvec3 normal =
                glm::dvec3(geometry.normals[vertex]) * glm::inverse(glm::dmat3(matrix));
            geometry.normals[vertex] = normal / std::max(glm::length(normal), 1e-30);
        }
    }
    for (std::size_t i = 0;
         2 * mirrored_count > geometry.positions.size() && i < geometry.indices.size(); i += 3) {
        std::swap(geometry.indices[i + 1], geometry.indices[i + 2]);
    }
}

template <typename Vector>
void require_finite(const std::vector<Vector>& vectors, const Value& primitive) {
    for (const Vector& vector : vectors) {
        if (glm::any(glm::isnan(vector)) || glm::any(glm::isinf(vector))) {
            primitive.fail("a morph target or a skin takes a vertex past the largest number");
        }
    }
}

} // namespace

std::size_t least_primitive_bytes(const GltfDocument& document, const Value& primitive) {
    const int mode = primitive.int_or("mode", triangles);
    if (mode < triangles || mode > fan) {
        return 0;
    }
    const auto count = [&](const Value* index) {
        return index != nullptr ? size_or(document.entry("accessors", *index), "count", 0) : 0;
    };
    const auto count_of = [&](std::string_view name) {
        return count(primitive.at("attributes").find(name));
    };
    const std::size_t vertices = count_of("POSITION");
    const std::size_t indices = count(primitive.find("indices"));
    const std::size_t words = (3 * (vertices + count_of("NORMAL") + count_of("COLOR_0"))) +
                              (2 * count_of("TEXCOORD_0")) + indices;
    const std::size_t flat_vertices = indices > 0 ? indices : vertices;
    return (4 * words) + (count_of("NORMAL") == 0 ? geometry_bytes(flat_vertices, 0) : 0);
}

Geometry read_primitive(GltfDocument& document, Loading& loading, const Value& primitive,
                        int uv_set, const Deformation& deformation) {
    const int mode = primitive.int_or("mode", triangles);
    if (mode < triangles || mode > fan) {
        loading.note("points and lines are not drawn", *primitive.file);
        return {};
    }
    PrimitiveReader reader(document, loading, primitive);
    const std::span<const double> weights = deformation.morph_weights;
    Geometry geometry{.positions = reader.morphed<glm::vec3>("POSITION", weights),
                      .normals = reader.morphed<glm::vec3>("NORMAL", weights),
                      .uvs = reader.morphed<glm::vec2>(fmt::format("TEXCOORD_{}", uv_set), weights),
                      .colors = reader.morphed<glm::vec4>("COLOR_0", weights)};
    const std::size_t count = geometry.positions.size();
    if (count == 0) {
        return {};
    }
    for (const std::size_t other :
         {geometry.normals.size(), geometry.uvs.size(), geometry.colors.size()}) {
        reader.require_count(other != 0 ? other : count, count);
    }
    geometry.indices = reader.indices(count);
    for (const std::uint32_t index : geometry.indices) {
        if (index >= count) {
            primitive.fail(fmt::format("a triangle uses vertex {} of only {}", index, count));
        }
    }
    if (deformation.skins(primitive)) {
        apply_skin(geometry, reader, primitive, *deformation.joint_matrices);
    }
    if (deformation.skins(primitive) || !weights.empty()) {
        require_finite(geometry.positions, primitive);
        require_finite(geometry.normals, primitive);
        require_finite(geometry.uvs, primitive);
        require_finite(geometry.colors, primitive);
    }
    if (geometry.normals.empty()) { // Flat shading gives each corner a vertex of its own.
        loading.reserve_bytes(geometry_bytes(geometry.indices.size(), 0), primitive.location());
    }
    return geometry;
}

} // namespace brume::scene

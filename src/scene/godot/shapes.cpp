#include "scene/godot/shapes.hpp"

#include "scene/base/bytes.hpp"
#include "scene/shapes/geometry.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace brume::scene::godot {
namespace {

// The bits of a surface's "format".
constexpr std::uint64_t has_normals = 1U << 1U;
constexpr std::uint64_t has_tangents = 1U << 2U;
constexpr std::uint64_t has_colors = 1U << 3U;
constexpr std::uint64_t has_uvs = 1U << 4U;
constexpr std::uint64_t is_2d = 1U << 25U;
constexpr std::uint64_t is_compressed = 1U << 29U;
constexpr std::uint64_t positions_come_first = std::uint64_t{1} << 35U; // Since 4.2.

int segments(const Properties& from, std::string_view name, int fallback) {
    return std::clamp(from.integer(name, fallback), 1, max_segments);
}

// Sizes are clamped so that sums of them stay finite.
float length(const Properties& from, std::string_view name, float fallback) {
    return std::clamp(from.real(name, fallback), 0.0F, 1e9F);
}

Geometry turned(Geometry geometry, const Transform& transform) {
    transform_geometry(geometry, transform.matrix());
    return geometry;
}

Geometry plane_geometry(const Resource& mesh) {
    const bool is_quad = mesh.type == "QuadMesh";
    const Properties& from = mesh.properties;
    return turned(make_plane(from.vector("size", glm::vec2(is_quad ? 1 : 2))),
                  {from.vector("center_offset", glm::dvec3(0)),
                   from.pick<glm::dvec3>("orientation", is_quad ? 2 : 1,
                                         {{90, 90, 0}, {0, 0, 0}, {90, 0, 0}})});
}

glm::vec2 unorm16_pair(std::string_view bytes, std::size_t at) {
    return glm::vec2(load<std::uint16_t>(bytes, at), load<std::uint16_t>(bytes, at + 2)) / 65535.0F;
}

glm::vec3 from_octahedral(glm::vec2 encoded) {
    const glm::vec2 p = encoded * 2.0F - 1.0F;
    const float z = 1 - std::abs(p.x) - std::abs(p.y);
    const float fold = std::max(-z, 0.0F);
    return {p.x - std::copysign(fold, p.x), p.y - std::copysign(fold, p.y), z};
}

void read_vertices(const Value& surface, std::uint64_t format, std::size_t count,
                   Geometry& geometry) {
    const std::string bytes = bytes_of(surface.at("vertex_data"));
    const bool compressed = (format & is_compressed) != 0;
    const bool separate = (format & positions_come_first) != 0;
    // Compressed normals are coded with the tangents. Flat shading stands in for them.
    const bool reads_normals = (format & has_normals) != 0 && !compressed;
    const std::size_t position_bytes = compressed ? 8 : 12;
    const std::size_t normal_bytes = reads_normals ? ((format & has_tangents) != 0 ? 8 : 4) : 0;
    if (bytes.size() < count * (position_bytes + normal_bytes)) {
        surface.fail(fmt::format("{} bytes are too few for {} vertices", bytes.size(), count));
    }
    const std::size_t stride = separate ? position_bytes : bytes.size() / count;
    const std::span<const double> box = surface.at("aabb").as_finite_numbers(6);
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t at = i * stride;
        const glm::vec3 position =
            compressed ? glm::vec3(box[0], box[1], box[2]) +
                             glm::vec3(box[3], box[4], box[5]) *
                                 glm::vec3(unorm16_pair(bytes, at), unorm16_pair(bytes, at + 4).x)
                       : load<glm::vec3>(bytes, at);
        if (!std::isfinite(position.x + position.y + position.z)) {
            surface.fail("a vertex's position is not finite");
        }
        geometry.positions.push_back(position);
        if (reads_normals) {
            geometry.normals.push_back(-from_octahedral(
                unorm16_pair(bytes, separate ? (count * position_bytes) + (i * normal_bytes)
                                             : at + position_bytes)));
        }
    }
}

void read_uvs(const Value& surface, std::uint64_t format, std::size_t count, Geometry& geometry) {
    const std::string bytes = bytes_of(surface.at("attribute_data"));
    const bool compressed = (format & is_compressed) != 0;
    const std::size_t offset = (format & has_colors) != 0 ? 4 : 0;
    const std::size_t stride = bytes.size() / count;
    if (stride < offset + (compressed ? 4 : 8)) {
        surface.fail(
            fmt::format("{} bytes are too few for the UVs of {} vertices", bytes.size(), count));
    }
    const glm::vec2 scale = surface.vector_or("uv_scale", glm::vec4(0));
    for (std::size_t at = offset; geometry.uvs.size() < count; at += stride) {
        glm::vec2 uv = compressed ? unorm16_pair(bytes, at) : load<glm::vec2>(bytes, at);
        uv = compressed && scale != glm::vec2(0) ? (uv - 0.5F) * scale : uv;
        geometry.uvs.push_back(std::isfinite(uv.x + uv.y) ? uv : glm::vec2(0));
    }
}

std::vector<std::uint32_t> read_indices(const Value& surface, std::size_t vertex_count) {
    std::vector<std::uint32_t> indices;
    const Value* data = surface.find("index_data");
    if (data == nullptr) {
        indices.resize(vertex_count);
        std::iota(indices.begin(), indices.end(), 0U);
        return indices;
    }
    const std::string bytes = bytes_of(*data);
    const bool wide = bytes.size() == 4 * static_cast<std::size_t>(
                                              surface.at("index_count").as_integer(0, INT32_MAX));
    for (std::size_t at = 0; at + 2 <= bytes.size(); at += wide ? 4 : 2) {
        indices.push_back(wide ? load<std::uint32_t>(bytes, at) : load<std::uint16_t>(bytes, at));
        if (indices.back() >= vertex_count) {
            data->fail(
                fmt::format("a triangle uses vertex {} of only {}", indices.back(), vertex_count));
        }
    }
    return indices;
}

Geometry extrusion_geometry(const Properties& from) {
    std::vector<glm::vec2> outline{{0, 0}, {0, 1}, {1, 1}, {1, 0}};
    if (const Value* polygon = from.find("polygon")) {
        const std::span<const double> numbers = polygon->as_finite_numbers(polygon->numbers.size());
        if (numbers.size() > 2 * max_outline_points) {
            polygon->fail(
                fmt::format("the polygon passes the limit of {} points", max_outline_points));
        }
        outline.clear();
        for (std::size_t i = 0; i + 1 < numbers.size(); i += 2) {
            outline.emplace_back(numbers[i], numbers[i + 1]);
        }
    }
    return make_extrusion(std::move(outline), length(from, "depth", 1));
}

} // namespace

std::optional<Geometry> primitive_geometry(const Resource& mesh) {
    const Properties& from = mesh.properties;
    const int sides = segments(from, "radial_segments", 64);
    const float radius = length(from, "radius", 0.5F);
    if (mesh.type == "BoxMesh") {
        return make_box(from.vector("size", glm::vec3(1)));
    }
    if (mesh.type == "PlaneMesh" || mesh.type == "QuadMesh") {
        return plane_geometry(mesh);
    }
    if (mesh.type == "PrismMesh") {
        return make_prism(from.vector("size", glm::vec3(1)),
                          std::clamp(from.real("left_to_right", 0.5F), -2.0F, 2.0F));
    }
    if (mesh.type == "SphereMesh") {
        const auto make = from.flag("is_hemisphere", false) ? make_hemisphere : make_sphere;
        return make(radius, length(from, "height", 1), sides, segments(from, "rings", 32) + 1);
    }
    if (mesh.type == "CapsuleMesh") {
        return make_capsule(radius, length(from, "height", 2), sides,
                            segments(from, "rings", 8) + 1);
    }
    if (mesh.type == "CylinderMesh") {
        return make_cylinder({length(from, "top_radius", 0.5F), length(from, "bottom_radius", 0.5F),
                              length(from, "height", 2), sides, from.flag("cap_top", true),
                              from.flag("cap_bottom", true)});
    }
    if (mesh.type == "TorusMesh") {
        return make_torus(length(from, "inner_radius", 0.5F), length(from, "outer_radius", 1),
                          segments(from, "rings", 64), segments(from, "ring_segments", 32));
    }
    return std::nullopt;
}

Geometry surface_geometry(const Value& surface) {
    constexpr int triangles = 3;
    constexpr int strip = 4;
    const int primitive = surface.int_or("primitive", triangles);
    const auto format =
        static_cast<std::uint64_t>(surface.at("format").as_integer(0, std::int64_t{1} << 52));
    const auto count =
        static_cast<std::size_t>(surface.at("vertex_count").as_integer(0, INT32_MAX));
    Geometry geometry;
    if ((primitive != triangles && primitive != strip) || (format & is_2d) != 0 || count == 0) {
        return geometry;
    }
    read_vertices(surface, format, count, geometry);
    if ((format & has_uvs) != 0) {
        read_uvs(surface, format, count, geometry);
    }
    geometry.indices = triangle_list(read_indices(surface, count),
                                     primitive == strip ? Topology::strip : Topology::list);
    flip_faces(geometry); // Godot's front faces are clockwise. The normals were negated to match.
    return geometry;
}

std::optional<Geometry> csg_geometry(const Node& node) {
    const Properties& from = node.properties;
    const float radius = length(from, "radius", 0.5F);
    if (node.type == "CSGBox3D") {
        return make_box(from.vector("size", glm::vec3(1)));
    }
    if (node.type == "CSGPolygon3D" && from.integer("mode", 0) == 0) {
        return extrusion_geometry(from);
    }
    Geometry round;
    if (node.type == "CSGSphere3D") {
        round = make_sphere(radius, 2 * radius, segments(from, "radial_segments", 12),
                            segments(from, "rings", 6));
    } else if (node.type == "CSGCylinder3D") {
        round = make_cylinder({from.flag("cone", false) ? 0 : radius, radius,
                               length(from, "height", 2), segments(from, "sides", 8)});
    } else if (node.type == "CSGTorus3D") {
        round = make_torus(length(from, "inner_radius", 0.5F), length(from, "outer_radius", 1),
                           segments(from, "sides", 8), segments(from, "ring_sides", 6));
    } else {
        return std::nullopt;
    }
    if (!from.flag("smooth_faces", true)) {
        round.normals.clear();
    }
    return turned(std::move(round), {.rotation_degrees = {0, 90, 0}}); // These have a corner on +X.
}

std::size_t estimate_vertices(std::string_view type, const Properties& from) {
    struct Round {
        std::string_view type;
        std::string_view around;
        std::string_view along;
        std::size_t patches = 1;
    };
    constexpr std::array<Round, 5> rounds{{{"SphereMesh", "radial_segments", "rings"},
                                           {"CapsuleMesh", "radial_segments", "rings", 2},
                                           {"TorusMesh", "rings", "ring_segments"},
                                           {"CSGSphere3D", "radial_segments", "rings"},
                                           {"CSGTorus3D", "sides", "ring_sides"}}};
    const auto round = std::ranges::find(rounds, type, &Round::type);
    if (round == rounds.end()) {
        return 0;
    }
    // No default is below 6.
    return round->patches * segments(from, round->around, 6) * segments(from, round->along, 6);
}

} // namespace brume::scene::godot

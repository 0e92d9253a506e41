#include "scene/shapes/geometry.hpp"

#include <glm/common.hpp>
#include <glm/ext/matrix_double3x3.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace brume::scene {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

glm::vec3 unit_or_up(const glm::dvec3& vector) {
    const double length = glm::length(vector);
    return length > 0 ? glm::vec3(vector / length) : glm::vec3(0, 1, 0);
}

glm::vec3 face_normal(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) {
    return unit_or_up(glm::cross(b - a, c - a));
}

// Above 0 where a, b, c run counter-clockwise.
float turn(glm::vec2 a, glm::vec2 b, glm::vec2 c) {
    return ((b.x - a.x) * (c.y - a.y)) - ((b.y - a.y) * (c.x - a.x));
}

void reverse_winding(std::vector<std::uint32_t>& indices) {
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        std::swap(indices[i + 1], indices[i + 2]);
    }
}

template <typename Attribute>
void unshare(std::vector<Attribute>& attributes, const std::vector<std::uint32_t>& indices) {
    if (attributes.empty()) {
        return;
    }
    std::vector<Attribute> unshared;
    unshared.reserve(indices.size());
    for (const std::uint32_t index : indices) {
        unshared.push_back(attributes[index]);
    }
    attributes = std::move(unshared);
}

void add_flat_normals(Geometry& geometry) {
    unshare(geometry.positions, geometry.indices);
    unshare(geometry.uvs, geometry.indices);
    unshare(geometry.colors, geometry.indices);
    for (std::uint32_t i = 0; i < geometry.indices.size(); ++i) {
        const glm::vec3* corners = &geometry.positions[i - (i % 3)];
        geometry.indices[i] = i;
        geometry.normals.push_back(face_normal(corners[0], corners[1], corners[2]));
    }
}

// A point of an outline that is turned about Y: x is the radius.
struct OutlinePoint {
    glm::vec2 position;
    glm::vec2 normal;
};
using Outline = std::vector<OutlinePoint>;

// The outline runs from the top down on the outside. Repeating a point makes a crease.
Geometry lathe(const Outline& outline, int side_count) {
    const auto sides = static_cast<std::uint32_t>(std::max(side_count, 3));
    Geometry geometry;
    for (std::uint32_t row = 0; row < outline.size(); ++row) {
        const auto [position, normal] = outline[row];
        for (std::uint32_t side = 0; side <= sides; ++side) {
            // The seam's two columns must be equal to the bit, for solids to be closed.
            const float angle =
                2 * pi * static_cast<float>(side % sides) / static_cast<float>(sides);
            const glm::vec3 out(std::sin(angle), 0, std::cos(angle));
            geometry.positions.push_back(out * position.x + glm::vec3(0, position.y, 0));
            geometry.normals.push_back(unit_or_up(out * normal.x + glm::vec3(0, normal.y, 0)));
            geometry.uvs.push_back(glm::vec2(side, row) / glm::vec2(sides, outline.size() - 1));
        }
        if (row == 0 || outline[row - 1].position == position) {
            continue;
        }
        for (std::uint32_t side = 0; side < sides; ++side) {
            const std::uint32_t below = (row * (sides + 1)) + side;
            const std::uint32_t above = below - sides - 1;
            if (position.x != 0) {
                geometry.indices.insert(geometry.indices.end(), {above, below, below + 1});
            }
            if (outline[row - 1].position.x != 0) {
                geometry.indices.insert(geometry.indices.end(), {above, below + 1, above + 1});
            }
        }
    }
    return geometry;
}

// Part of an ellipse, clockwise; `turns` gives its two ends, with 0 at the top.
void add_arc(Outline& outline, glm::vec2 centre, glm::vec2 radii, glm::vec2 turns, int steps) {
    for (int step = 0; step <= steps; ++step) {
        const float share = glm::fract(
            glm::mix(turns[0], turns[1], static_cast<float>(step) / static_cast<float>(steps)));
        const glm::vec2 unit(share == 0.5F ? 0 : std::sin(2 * pi * share),
                             std::cos(2 * pi * share));
        outline.push_back({centre + radii * unit, unit * glm::vec2(radii.y, radii.x)});
    }
}

void add_line(Outline& outline, glm::vec2 from, glm::vec2 to) {
    const glm::vec2 normal(from.y - to.y, to.x - from.x);
    outline.insert(outline.end(), {{from, normal}, {to, normal}});
}

} // namespace

GeometryPtr finish_geometry(Geometry geometry) {
    if (geometry.indices.empty()) {
        return nullptr;
    }
    if (geometry.normals.empty()) {
        add_flat_normals(geometry);
    }
    for (glm::vec3& normal : geometry.normals) {
        normal = unit_or_up(normal);
    }
    geometry.min = geometry.max = geometry.positions.front();
    for (const glm::vec3& position : geometry.positions) {
        geometry.min = glm::min(geometry.min, position);
        geometry.max = glm::max(geometry.max, position);
    }
    return std::make_shared<const Geometry>(std::move(geometry));
}

std::vector<std::uint32_t> triangle_list(std::vector<std::uint32_t> indices, Topology topology) {
    if (topology == Topology::list) {
        indices.resize(indices.size() / 3 * 3);
        return indices;
    }
    const bool fan = topology == Topology::fan;
    std::vector<std::uint32_t> list;
    for (std::size_t i = 2; i < indices.size(); ++i) {
        const std::size_t odd = i % 2;
        list.insert(list.end(), {indices[fan ? 0 : i - 2 + odd], indices[fan ? i - 1 : i - 1 - odd],
                                 indices[i]});
    }
    return list;
}

std::size_t geometry_bytes(std::size_t vertex_count, std::size_t index_count) {
    constexpr std::size_t vertex_bytes = (3 + 3 + 2 + 4) * sizeof(float);
    return (vertex_count * vertex_bytes) + (index_count * sizeof(std::uint32_t));
}

void transform_geometry(Geometry& geometry, const glm::dmat4& matrix) {
    const glm::dmat3 basis(matrix);
    const bool mirrors = glm::determinant(basis) < 0;
    // Cofactors turn normals even where the matrix has no inverse.
    const glm::dmat3 cofactors(glm::cross(basis[1], basis[2]), glm::cross(basis[2], basis[0]),
                               glm::cross(basis[0], basis[1]));
    for (glm::vec3& position : geometry.positions) {
        position = glm::vec3(matrix * glm::dvec4(position, 1));
    }
    for (glm::vec3& normal : geometry.normals) {
        normal = unit_or_up(cofactors * glm::dvec3(mirrors ? -normal : normal));
    }
    if (mirrors) {
        reverse_winding(geometry.indices);
    }
}

void flip_faces(Geometry& geometry) {
    reverse_winding(geometry.indices);
    for (glm::vec3& normal : geometry.normals) {
        normal = -normal;
    }
}

void add_face(Geometry& geometry, std::span<const glm::vec3> corners) {
    const std::array<glm::vec2, 4> uvs{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
    const auto first = static_cast<std::uint32_t>(geometry.positions.size());
    for (std::uint32_t i = 0; i < corners.size(); ++i) {
        geometry.positions.push_back(corners[i]);
        geometry.normals.push_back(face_normal(corners[0], corners[1], corners[2]));
        geometry.uvs.push_back(uvs[i % 4]);
        if (i >= 2) {
            geometry.indices.insert(geometry.indices.end(), {first, first + i - 1, first + i});
        }
    }
}

Geometry make_box(const glm::vec3& size) {
    const std::array<glm::vec3, 6> normals{
        {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
    Geometry geometry;
    for (const glm::vec3& normal : normals) {
        const glm::vec3 up = normal.y == 0 ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, -normal.y);
        const glm::vec3 right = glm::cross(up, normal);
        const glm::vec3 half = glm::abs(size) / 2.0F;
        add_face(geometry, std::array{(normal - right - up) * half, (normal + right - up) * half,
                                      (normal + right + up) * half, (normal - right + up) * half});
    }
    return geometry;
}

Geometry make_plane(const glm::vec2& size) {
    const glm::vec2 h = size / 2.0F;
    Geometry geometry;
    add_face(geometry, std::array<glm::vec3, 4>{
                           {{-h.x, 0, h.y}, {h.x, 0, h.y}, {h.x, 0, -h.y}, {-h.x, 0, -h.y}}});
    return geometry;
}

Geometry make_prism(const glm::vec3& size, float apex) {
    const glm::vec3 h = size / 2.0F;
    const std::array<glm::vec3, 3> front{
        {{-h.x, -h.y, h.z}, {h.x, -h.y, h.z}, {size.x * (apex - 0.5F), h.y, h.z}}};
    const auto back = [&](std::size_t i) { return front[i % 3] * glm::vec3(1, 1, -1); };
    Geometry geometry;
    add_face(geometry, front);
    add_face(geometry, std::array{back(1), back(0), back(2)});
    for (std::size_t i = 0; i < 3; ++i) {
        add_face(geometry, std::array{front[i], back(i), back(i + 1), front[(i + 1) % 3]});
    }
    return geometry;
}

Geometry make_extrusion(std::vector<glm::vec2> outline, float depth) {
    float area = 0;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        area += turn({0, 0}, outline[i], outline[(i + 1) % outline.size()]);
    }
    if (area < 0) {
        std::reverse(outline.begin(), outline.end());
    }
    const auto front = [](glm::vec2 point) { return glm::vec3(point, 0); };
    const auto back = [&](glm::vec2 point) { return glm::vec3(point, -depth); };
    Geometry geometry;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const glm::vec2 a = outline[i];
        const glm::vec2 b = outline[(i + 1) % outline.size()];
        add_face(geometry, std::array{front(a), back(a), back(b), front(b)});
    }
    // Ear clipping. A whole round without an ear means that the outline crosses itself.
    for (std::size_t i = 0, misses = 0; outline.size() >= 3 && misses < outline.size();) {
        const std::size_t tip = (i + 1) % outline.size();
        const glm::vec2 a = outline[i % outline.size()];
        const glm::vec2 b = outline[tip];
        const glm::vec2 c = outline[(tip + 1) % outline.size()];
        const auto is_within = [&](glm::vec2 p) {
            return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
                   turn(c, a, p) >= 0;
        };
        if (turn(a, b, c) < 0 ||
            (turn(a, b, c) > 0 && std::any_of(outline.begin(), outline.end(), is_within))) {
            ++misses;
        } else {
            add_face(geometry, std::array{front(a), front(b), front(c)});
            add_face(geometry, std::array{back(c), back(b), back(a)});
            outline.erase(outline.begin() + static_cast<std::ptrdiff_t>(tip));
            misses = 0;
        }
        i = tip;
    }
    return geometry;
}

Geometry make_sphere(float radius, float height, int sides, int rings) {
    Outline outline;
    add_arc(outline, {0, 0}, {radius, height / 2}, {0, 0.5F}, std::max(rings, 2));
    return lathe(outline, sides);
}

Geometry make_hemisphere(float radius, float height, int sides, int rings) {
    Outline outline;
    add_arc(outline, {0, 0}, {radius, height}, {0, 0.25F}, std::max(rings, 1));
    add_line(outline, outline.back().position, {0, outline.back().position.y});
    return lathe(outline, sides);
}

Geometry make_capsule(float radius, float height, int sides, int rings) {
    const float centre = std::max((height / 2) - radius, 0.0F);
    Outline outline;
    add_arc(outline, {0, centre}, glm::vec2(radius), {0, 0.25F}, std::max(rings, 1));
    add_arc(outline, {0, -centre}, glm::vec2(radius), {0.25F, 0.5F}, std::max(rings, 1));
    return lathe(outline, sides);
}

Geometry make_torus(float inner_radius, float outer_radius, int sides, int rings) {
    Outline outline;
    add_arc(outline, {(inner_radius + outer_radius) / 2, 0},
            glm::vec2(std::abs(outer_radius - inner_radius) / 2), {0.25F, 1.25F},
            std::max(rings, 3));
    return lathe(outline, sides);
}

Geometry make_cylinder(const CylinderShape& shape) {
    const glm::vec2 top(shape.top_radius, shape.height / 2);
    const glm::vec2 bottom(shape.bottom_radius, -shape.height / 2);
    Outline outline;
    if (shape.top_cap) {
        add_line(outline, {0, top.y}, top);
    }
    add_line(outline, top, bottom);
    if (shape.bottom_cap) {
        add_line(outline, bottom, {0, bottom.y});
    }
    return lathe(outline, shape.sides);
}

void set_shape(Mesh& mesh, MeshShape shape, const glm::dvec3& size, const Material& material) {
    static const std::array<GeometryPtr, 5> unit_shapes{
        finish_geometry(make_box(glm::vec3(1))), finish_geometry(make_sphere(0.5F, 1, 48, 24)),
        finish_geometry(make_cylinder({})), finish_geometry(make_cylinder({.top_radius = 0})),
        finish_geometry(make_plane(glm::vec2(1)))};
    const glm::dvec3 scale(size.x, shape == MeshShape::plane ? 1 : size.y, size.z);
    mesh.shape = shape;
    mesh.size = size;
    mesh.file.clear();
    mesh.parts = {{unit_shapes.at(static_cast<std::size_t>(shape)), material,
                   Transform{.scale = scale}.matrix()}};
}

} // namespace brume::scene

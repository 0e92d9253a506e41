// Making triangle meshes. Shapes are centred, with Y as their axis.
#pragma once

#include "scene/data/scene.hpp"

#include <span>

namespace brume::scene {

// Fills in the bounds, and flat normals if there are none. Null if there are no triangles.
GeometryPtr finish_geometry(Geometry geometry);

enum class Topology : std::uint8_t { list, strip, fan };

// Three indices for each triangle; any that are left over are dropped.
std::vector<std::uint32_t> triangle_list(std::vector<std::uint32_t> indices, Topology topology);

// What a geometry of so many vertices and indices takes at most.
std::size_t geometry_bytes(std::size_t vertex_count, std::size_t index_count);

// Moves the vertices, keeping the front of each triangle outward under a mirror.
void transform_geometry(Geometry& geometry, const glm::dmat4& matrix);

// Turns the inside out.
void flip_faces(Geometry& geometry);

// A flat, convex face. Its corners run counter-clockwise, starting at the texture's bottom left.
void add_face(Geometry& geometry, std::span<const glm::vec3> corners);

Geometry make_box(const glm::vec3& size);
Geometry make_plane(const glm::vec2& size); // Facing +Y.
// A triangle in XY, drawn out along Z. `apex` places its top from left (0) to right (1).
Geometry make_prism(const glm::vec3& size, float apex);
Geometry make_sphere(float radius, float height, int sides, int rings);
Geometry make_hemisphere(float radius, float height, int sides, int rings); // Standing on y = 0.
Geometry make_capsule(float radius, float height, int sides, int rings);
Geometry make_torus(float inner_radius, float outer_radius, int sides, int rings);

// A simple polygon in XY, wound either way, drawn out from z = 0 to -depth.
Geometry make_extrusion(std::vector<glm::vec2> outline, float depth);

struct CylinderShape {
    float top_radius = 0.5F;
    float bottom_radius = 0.5F;
    float height = 1;
    int sides = 48;
    bool top_cap = true;
    bool bottom_cap = true;
};
Geometry make_cylinder(const CylinderShape& shape);

// Gives a mesh one part: a shape whose geometry all meshes share, scaled to `size`.
void set_shape(Mesh& mesh, MeshShape shape, const glm::dvec3& size, const Material& material);

} // namespace brume::scene

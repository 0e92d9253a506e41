// The convex polygons that CSG cuts, and the planes that it cuts them by.
#pragma once

#include "scene/data/scene.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace brume::scene::csg {

inline constexpr double thickness = 2e-5; // Nearer than this many metres, a point is on a plane.

struct Box {
    glm::dvec3 min{HUGE_VAL};
    glm::dvec3 max{-HUGE_VAL};

    void add(const Box& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
    [[nodiscard]] bool touches(const Box& other) const {
        return glm::all(glm::lessThanEqual(min, other.max + thickness)) &&
               glm::all(glm::lessThanEqual(other.min, max + thickness));
    }
};

struct Vertex {
    glm::dvec3 position;
    glm::vec3 normal;
    glm::vec2 uv;
};

inline Vertex between(const Vertex& a, const Vertex& b, double t) {
    return {glm::mix(a.position, b.position, t),
            glm::mix(a.normal, b.normal, static_cast<float>(t)),
            glm::mix(a.uv, b.uv, static_cast<float>(t))};
}

struct Plane {
    glm::dvec3 normal{0};
    double offset = 0;

    [[nodiscard]] double height(const Vertex& vertex) const {
        const double distance = glm::dot(normal, vertex.position) - offset;
        return std::abs(distance) < thickness ? 0 : distance;
    }
};

// Convex, and counter-clockwise seen from outside the solid.
struct Polygon {
    std::vector<Vertex> vertices;
    Plane plane;
    Box box;
    const Part* part = nullptr;
    bool flip_faces = false;

    // Whether it reaches above the plane, and whether below.
    [[nodiscard]] std::pair<bool, bool> sides_of(const Plane& other) const {
        double highest = 0;
        double lowest = 0;
        for (const Vertex& vertex : vertices) {
            const double distance = glm::dot(other.normal, vertex.position) - other.offset;
            highest = std::max(highest, distance);
            lowest = std::min(lowest, distance);
        }
        return {highest >= thickness, lowest <= -thickness};
    }

    void fit_box() {
        box = {};
        for (const Vertex& vertex : vertices) {
            box.add({vertex.position, vertex.position});
        }
    }

    void turn_over() {
        std::reverse(vertices.begin(), vertices.end());
        for (Vertex& vertex : vertices) {
            vertex.normal = -vertex.normal;
        }
        plane = {-plane.normal, -plane.offset};
    }
};

} // namespace brume::scene::csg

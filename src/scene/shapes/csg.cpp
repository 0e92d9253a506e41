// Each operand's polygons are cut against the other operand and kept by which side they fall on.
// Only the leaves get a BSP tree, so a level of a thousand boxes never rebuilds one.
#include "scene/shapes/csg.hpp"

#include "scene/shapes/csg_polygon.hpp"
#include "scene/shapes/geometry.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

namespace brume::scene {
namespace {

using namespace csg;

using Polygons = std::vector<Polygon>;

void move_to_end(Polygons& from, Polygons& to) {
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
    from.clear();
}

// A polygon that lies in a surface is judged by the space just in front of it, or just behind.
enum class Side : std::uint8_t { front, back };

struct BspNode {
    Plane plane;
    std::size_t front = 0; // 0: outside.
    std::size_t back = 0;  // 0: inside.
};

// The space that a shape encloses.
struct Solid {
    CsgOperation operation = CsgOperation::unite;
    std::vector<BspNode> tree;
    Box tree_box;
    std::vector<Solid> applied;
    Box box;
};

class Evaluator {
public:
    Evaluator(std::size_t& steps, const Location& location) : steps_(steps), location_(location) {}

    Polygons evaluate(const CsgShape& shape, Solid& solid) {
        Polygons polygons = polygons_of(shape);
        solid.operation = shape.operation;
        for (const Polygon& polygon : polygons) {
            solid.tree_box.add(polygon.box);
        }
        solid.box = solid.tree_box;
        solid.tree = build_tree(polygons);
        for (const CsgShape& child : shape.children) {
            Solid other;
            Polygons added = evaluate(child, other);
            if (solid.tree.empty() && solid.applied.empty()) {
                other.operation = CsgOperation::unite;
            }
            const bool unites = other.operation == CsgOperation::unite;
            keep(polygons, other, unites ? Side::front : Side::back,
                 other.operation == CsgOperation::intersect);
            keep(added, solid, Side::front, !unites);
            keep(added, solid, Side::back, !unites);
            if (other.operation == CsgOperation::subtract) {
                std::for_each(added.begin(), added.end(), [](Polygon& p) { p.turn_over(); });
            }
            move_to_end(added, polygons);
            solid.box.add(other.box);
            solid.applied.push_back(std::move(other));
        }
        return polygons;
    }

    Polygons polygons_of(const CsgShape& shape) {
        Polygons polygons;
        for (const Part& part : shape.surfaces) {
            spend(20 * part.geometry->indices.size());
            Geometry geometry = *part.geometry;
            transform_geometry(geometry, part.mesh_from_part);
            for (std::size_t first = 0; first < geometry.indices.size(); first += 3) {
                Polygon polygon{.part = &part, .flip_faces = shape.flip_faces};
                for (std::size_t corner = first; corner < first + 3; ++corner) {
                    const std::uint32_t i = geometry.indices[corner];
                    // In doubles, so that the two halves of a turned face stay in one plane.
                    const glm::dvec3 at(part.mesh_from_part *
                                        glm::dvec4(part.geometry->positions[i], 1));
                    polygon.vertices.push_back(
                        {at, geometry.normals[i],
                         geometry.uvs.empty() ? glm::vec2(0) : geometry.uvs[i]});
                }
                polygon.fit_box();
                const glm::dvec3 a = polygon.vertices[0].position;
                const glm::dvec3 area =
                    glm::cross(polygon.vertices[1].position - a, polygon.vertices[2].position - a);
                if (glm::length(area) > thickness * thickness && glm::length(area) < 1e30) {
                    polygon.plane = {glm::normalize(area), glm::dot(glm::normalize(area), a)};
                    polygons.push_back(std::move(polygon));
                }
            }
        }
        return polygons;
    }

    // A cut leaves corners in the middle of the neighbour's edge, where a rasteriser shows cracks.
    void close_cracks(Polygons& polygons) {
        std::vector<glm::dvec3> corners;
        for (const Polygon& polygon : polygons) {
            for (const Vertex& vertex : polygon.vertices) {
                corners.push_back(vertex.position);
            }
        }
        std::sort(corners.begin(), corners.end(), [](const glm::dvec3& a, const glm::dvec3& b) {
            return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
        });
        corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
        for (Polygon& polygon : polygons) {
            std::vector<Vertex> outline;
            for (std::size_t i = 0; i < polygon.vertices.size(); ++i) {
                outline.push_back(polygon.vertices[i]);
                add_corners_between(polygon.vertices[i],
                                    polygon.vertices[(i + 1) % polygon.vertices.size()], corners,
                                    outline);
            }
            polygon.vertices = std::move(outline);
        }
    }

private:
    void spend(std::size_t count) {
        steps_ += count;
        if (steps_ > max_csg_steps) {
            throw Error(location_,
                        fmt::format("the scene's CSG passes the limit of {} steps; bake it "
                                    "to a mesh",
                                    max_csg_steps));
        }
    }

    void add_corners_between(const Vertex& a, const Vertex& b,
                             const std::vector<glm::dvec3>& corners, std::vector<Vertex>& outline) {
        const auto from_x = [&](double x) {
            return std::partition_point(corners.begin(), corners.end(),
                                        [&](const glm::dvec3& corner) { return corner.x < x; });
        };
        const auto first = from_x(std::min(a.position.x, b.position.x) - thickness);
        const auto last = from_x(std::max(a.position.x, b.position.x) + thickness);
        spend((last - first) / 8);
        const double length = glm::distance(a.position, b.position);
        const glm::dvec3 direction = (b.position - a.position) / std::max(length, thickness);
        std::map<double, glm::dvec3> on_edge;
        for (auto corner = first; corner != last; ++corner) {
            const double along = glm::dot(*corner - a.position, direction);
            if (along > thickness && along < length - thickness &&
                glm::distance(a.position + along * direction, *corner) < thickness) {
                on_edge[along] = *corner;
            }
        }
        spend(10 * on_edge.size());
        for (const auto& [along, position] : on_edge) {
            if (glm::distance(outline.back().position, position) > thickness) {
                outline.emplace_back(between(a, b, along / length)).position = position;
            }
        }
    }

    // Adds the polygon, or its two halves, to the lists. False, with neither touched, if it lies in
    // the plane.
    bool cut(Polygon& polygon, const Plane& plane, Polygons& front, Polygons& back) {
        spend(1);
        const auto height = [&](const Vertex& vertex) { return plane.height(vertex); };
        const auto [above, below] = polygon.sides_of(plane);
        if (!above && !below) {
            return false;
        }
        if (above != below) {
            (above ? front : back).push_back(std::move(polygon));
            return true;
        }
        spend(30);
        const std::vector<Vertex> whole = std::exchange(polygon.vertices, {});
        std::vector<Vertex>& upper = front.emplace_back(polygon).vertices;
        std::vector<Vertex>& lower = back.emplace_back(polygon).vertices;
        upper.reserve(whole.size() + 1);
        lower.reserve(whole.size() + 1);
        for (std::size_t i = 0; i < whole.size(); ++i) {
            const Vertex& next = whole[(i + 1) % whole.size()];
            const double here = height(whole[i]);
            if (here >= 0) {
                upper.push_back(whole[i]);
            }
            if (here <= 0) {
                lower.push_back(whole[i]);
            }
            if (here * height(next) < 0) {
                upper.push_back(between(whole[i], next, here / (here - height(next))));
                lower.push_back(upper.back());
            }
        }
        front.back().fit_box();
        back.back().fit_box();
        return true;
    }

    std::vector<BspNode> build_tree(Polygons polygons) {
        std::vector<BspNode> tree;
        std::vector<Polygons> waiting; // For each node, until it is split.
        const auto add_node = [&](Polygons& members) -> std::size_t {
            if (members.empty()) {
                return 0;
            }
            std::swap(members[members.size() / 2], members.back());
            tree.push_back({members.back().plane});
            members.pop_back();
            waiting.push_back(std::move(members));
            return tree.size() - 1;
        };
        add_node(polygons);
        for (std::size_t node = 0; node < tree.size(); ++node) {
            // Behind a face of a convex shape lie all the others, so those stay where they are.
            const Plane plane = tree[node].plane;
            Polygons front;
            Polygons halves;
            Polygons back = std::move(waiting[node]);
            spend(back.size());
            for (std::size_t i = back.size(); i-- > 0;) {
                if (back[i].sides_of(plane) != std::pair(false, true)) {
                    cut(back[i], plane, front, halves);
                    std::swap(back[i], back.back());
                    back.pop_back();
                }
            }
            move_to_end(halves, back);
            const std::size_t front_node = add_node(front);
            const std::size_t back_node = add_node(back);
            tree[node].front = front_node;
            tree[node].back = back_node;
        }
        return tree;
    }

    void sort_by_tree(Polygon polygon, const std::vector<BspNode>& tree, Side side,
                      Polygons& inside, Polygons& outside) {
        auto& [in, out, front, back, pending] = scratch_;
        pending.emplace_back(0, polygon);
        const auto pass_on = [&](Polygons& pieces, std::size_t child, Polygons& leaf) {
            if (child == 0) {
                move_to_end(pieces, leaf);
            } else if (!pieces.empty()) {
                pending.emplace_back(child, std::move(pieces.back()));
                pieces.clear();
            }
        };
        while (!pending.empty()) {
            auto [index, piece] = std::move(pending.back());
            pending.pop_back();
            const BspNode& node = tree[index];
            if (!cut(piece, node.plane, front, back)) {
                const bool faces_front = glm::dot(piece.plane.normal, node.plane.normal) > 0;
                (faces_front == (side == Side::front) ? front : back).push_back(std::move(piece));
            }
            pass_on(front, node.front, out);
            pass_on(back, node.back, in);
        }
        if (in.empty() || out.empty()) { // The cuts changed nothing.
            (in.empty() ? outside : inside).push_back(std::move(polygon));
            in.clear();
            out.clear();
        } else {
            move_to_end(in, inside);
            move_to_end(out, outside);
        }
    }

    Polygons take_touching(Polygons& polygons, const Box& box) {
        spend(1 + (polygons.size() / 4));
        const auto first = std::partition(polygons.begin(), polygons.end(),
                                          [&](const Polygon& p) { return !p.box.touches(box); });
        Polygons taken(std::make_move_iterator(first), std::make_move_iterator(polygons.end()));
        polygons.erase(first, polygons.end());
        return taken;
    }

    // Takes out, and returns, the pieces that are inside the solid.
    Polygons take_inside(Polygons& polygons, const Solid& solid, Side side) {
        Polygons inside;
        Polygons outside = take_touching(polygons, solid.box);
        if (outside.empty()) {
            return inside;
        }
        for (Polygon& polygon : take_touching(outside, solid.tree_box)) {
            sort_by_tree(std::move(polygon), solid.tree, side, inside, outside);
        }
        for (const Solid& other : solid.applied) {
            const bool unites = other.operation == CsgOperation::unite;
            Polygons taken = take_inside(unites ? outside : inside, other, side);
            if (other.operation == CsgOperation::intersect) {
                std::swap(taken, inside);
            }
            move_to_end(taken, unites ? inside : outside);
        }
        move_to_end(outside, polygons);
        return inside;
    }

    void keep(Polygons& polygons, const Solid& solid, Side side, bool inside) {
        Polygons taken = take_inside(polygons, solid, side);
        if (inside) {
            polygons = std::move(taken);
        }
    }

    std::size_t& steps_;
    const Location& location_;
    // For sort_by_tree, which leaves them empty.
    struct {
        Polygons in, out, front, back;
        std::vector<std::pair<std::size_t, Polygon>> pending;
    } scratch_;
};

// A fan from the middle, since corners may lie in a row.
void triangulate(const Polygon& polygon, Geometry& geometry) {
    const auto first = static_cast<std::uint32_t>(geometry.positions.size());
    const auto count = static_cast<std::uint32_t>(polygon.vertices.size());
    const auto add = [&](const Vertex& vertex) {
        geometry.positions.emplace_back(vertex.position);
        geometry.normals.push_back(vertex.normal);
        geometry.uvs.push_back(vertex.uv);
    };
    Vertex middle = polygon.vertices[0];
    for (std::uint32_t i = 0; i < count; ++i) {
        add(polygon.vertices[i]);
        middle = between(middle, polygon.vertices[i], 1.0 / (i + 1));
    }
    if (count == 3) {
        geometry.indices.insert(geometry.indices.end(), {first, first + 1, first + 2});
        return;
    }
    add(middle);
    for (std::uint32_t i = 0; i < count; ++i) {
        geometry.indices.insert(geometry.indices.end(),
                                {first + count, first + i, first + ((i + 1) % count)});
    }
}

// Opaque shapes that are only united look the same from outside without being cut.
bool collect_plain_union(const CsgShape& shape, std::vector<Part>& parts) {
    parts.insert(parts.end(), shape.surfaces.begin(), shape.surfaces.end());
    return !shape.flip_faces &&
           std::all_of(shape.children.begin(), shape.children.end(), [&](const CsgShape& child) {
               return child.operation == CsgOperation::unite && collect_plain_union(child, parts);
           });
}

} // namespace

std::vector<Part> evaluate_csg(const CsgShape& root, std::size_t& steps, const Location& location) {
    constexpr std::size_t few_indices = 3000;
    std::vector<Part> parts;
    if (collect_plain_union(root, parts)) {
        std::size_t indices = 0;
        for (const Part& part : parts) {
            indices += part.geometry->indices.size();
        }
        if (parts.size() <= 1 || indices > few_indices) {
            return parts;
        }
    }

    Evaluator evaluator(steps, location);
    Solid solid;
    Polygons polygons =
        root.children.empty() ? evaluator.polygons_of(root) : evaluator.evaluate(root, solid);
    evaluator.close_cracks(polygons);

    std::map<const Part*, std::size_t> slots;
    std::vector<std::pair<Geometry, const Part*>> surfaces;
    for (Polygon& polygon : polygons) {
        const auto [slot, added] = slots.try_emplace(polygon.part, surfaces.size());
        if (added) {
            surfaces.emplace_back(Geometry(), polygon.part);
        }
        if (polygon.flip_faces) {
            polygon.turn_over();
        }
        triangulate(polygon, surfaces[slot->second].first);
    }
    parts.clear();
    for (auto& [geometry, source] : surfaces) {
        parts.push_back({finish_geometry(std::move(geometry)), source->material});
    }
    return parts;
}

} // namespace brume::scene

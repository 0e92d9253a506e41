// Union, intersection and subtraction of closed meshes.
#pragma once

#include "scene/data/scene.hpp"

#include <vector>

namespace brume::scene {

// Tests of a polygon, in one scene.
inline constexpr std::size_t max_csg_steps = 30'000'000 / work_limit_divisor;

enum class CsgOperation : std::uint8_t { unite, intersect, subtract };

// Its own surfaces, with each child then applied in turn. With no surfaces, the first child stands
// in for them. All matrices lead to the root's space.
struct CsgShape {
    CsgOperation operation = CsgOperation::unite;
    std::vector<Part> surfaces;
    bool flip_faces = false; // It is seen from inside; what it encloses stays the same.
    std::vector<CsgShape> children;
};

// Each face keeps the material of the shape that it came from. `steps` counts the work done so far;
// past max_csg_steps it throws scene::Error at `location`.
std::vector<Part> evaluate_csg(const CsgShape& root, std::size_t& steps, const Location& location);

} // namespace brume::scene

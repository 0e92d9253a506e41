// The camera's matrices. "World" in the stage is the scene's world moved so that the camera stands
// at zero: positions are subtracted as doubles, so a scene far from the origin loses nothing.
#pragma once

#include "scene/data/scene.hpp"

#include <glm/ext/vector_double2.hpp>

#include <array>

namespace brume::stage {

// Looks along -Z with +Y up. Depth is reversed: 1 at `near` and 0 at `far`.
struct Lens {
    glm::dvec2 half_extent{1}; // Tangents of angles in perspective, otherwise metres.
    bool orthographic = false;
    double near = 0;
    double far = 1;

    [[nodiscard]] glm::dmat4 clip_from_view() const;
};

// A transform of the scene's, measured from `origin`.
glm::dmat4 recentre(glm::dmat4 transform, const glm::dvec3& origin);

struct View {
    View() = default;
    View(const scene::Camera& camera, const glm::dmat4& world_from_camera, double aspect);

    [[nodiscard]] glm::dmat4 clip_from_world() const;
    // For culling: the fog's cells and jittered pixels at the edge look a little outside the view.
    [[nodiscard]] View widened() const;

    glm::dvec3 origin{0};          // The camera's place in the scene.
    glm::dmat4 view_from_world{1}; // A rotation.
    Lens lens;
};

// A box that may be turned and sheared.
struct Box {
    // The bounds `min` to `max`, transformed.
    Box(const glm::dmat4& transform, const glm::dvec3& min, const glm::dvec3& max);

    // How far it reaches from its centre along a direction, in lengths of that direction.
    [[nodiscard]] double reach(const glm::dvec3& direction) const;
    [[nodiscard]] bool may_touch_sphere(const glm::dvec3& position, double sphere_radius) const;

    glm::dvec3 centre;
    std::array<glm::dvec3, 3> half_axes;
    double radius; // Of a sphere that holds it.
};

// The sides and the far plane of a projection. It is open towards the viewer, since a sun's
// casters may stand any distance that way.
class Frustum {
public:
    explicit Frustum(const glm::dmat4& clip_from_world);

    [[nodiscard]] bool may_touch(const Box& box) const;
    [[nodiscard]] bool may_touch_sphere(const glm::dvec3& position, double radius) const;

private:
    std::array<glm::dvec4, 5> planes_; // With unit normals that point inwards.
};

} // namespace brume::stage

// The axes about a light's direction, which place its cookie or its rectangle.
#pragma once

#include <glm/ext/vector_double3.hpp>
#include <glm/geometric.hpp>

#include <initializer_list>

namespace brume {

struct Axes {
    glm::dvec3 right;
    glm::dvec3 up;
    glm::dvec3 forward;
};

// Both are of length 1. If they are parallel, -Z or else +Y is up.
inline Axes axes_about(const glm::dvec3& forward, const glm::dvec3& up_hint) {
    constexpr double least_sine = 1e-4;
    glm::dvec3 right{};
    for (const glm::dvec3 up : {up_hint, glm::dvec3(0, 0, -1), glm::dvec3(0, 1, 0)}) {
        right = glm::cross(forward, up);
        if (glm::length(right) > least_sine) {
            break;
        }
    }
    right = glm::normalize(right);
    return {right, glm::cross(right, forward), forward};
}

} // namespace brume

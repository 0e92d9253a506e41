// Checks on the host's vectors and matrices.
#pragma once

#include "common/refusal.hpp"

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include <span>

namespace brume::fog {

class Checker : public ArgumentChecker {
public:
    using ArgumentChecker::ArgumentChecker;
    using ArgumentChecker::not_negative;

    glm::vec3 vector(std::string_view member, std::span<const float, 3> value) const {
        return {number(member, value[0]), number(member, value[1]), number(member, value[2])};
    }

    glm::vec3 not_negative(std::string_view member, std::span<const float, 3> value) const {
        return {not_negative(member, value[0]), not_negative(member, value[1]),
                not_negative(member, value[2])};
    }

    // Of length 1.
    glm::vec3 direction(std::string_view member, std::span<const float, 3> value) const;
    glm::dmat4 matrix(std::string_view member, std::span<const float, 16> value) const;
};

} // namespace brume::fog

#include "fog/base/checker.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <cmath>

namespace brume::fog {

glm::vec3 Checker::direction(std::string_view member, std::span<const float, 3> value) const {
    const glm::dvec3 given = vector(member, value);
    require(given != glm::dvec3(0), member, "must not be zero");
    return glm::normalize(given);
}

glm::dmat4 Checker::matrix(std::string_view member, std::span<const float, 16> value) const {
    // Without branches, so that it is vectorised: scenes hold thousands of these.
    int faults = 0;
    for (const float element : value) {
        faults += std::abs(element) <= max_magnitude ? 0 : 1;
    }
    for (std::size_t i = 0; faults > 0 && i < value.size(); ++i) {
        number(member, value[i]);
    }
    return glm::make_mat4(value.data());
}

} // namespace brume::fog

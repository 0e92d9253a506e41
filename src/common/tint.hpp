// An extinction tint, as the kernels hold it and as whoever blends a fog image must undo it.
#pragma once

#include <glm/common.hpp>
#include <glm/ext/vector_float3.hpp>

#include <algorithm>

namespace brume {

// One transmittance, in a half, stands for all three channels, so they cannot be far apart.
inline glm::vec3 narrowed_tint(const glm::vec3& tint) {
    constexpr float widest = 64;
    return glm::max(tint, std::max({tint.r, tint.g, tint.b, 1e-9F}) / widest);
}

// Each channel's transmittance is the kept one to these powers.
inline glm::vec3 tint_exponents(const glm::vec3& tint) {
    const glm::vec3 narrowed = narrowed_tint(tint);
    return narrowed / std::min({narrowed.r, narrowed.g, narrowed.b});
}

} // namespace brume

// The kernels' structs, compiled as C++ from the same text.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstdint>

namespace brume::fog::glsl {

using glm::ivec2;
using glm::uvec2;
using glm::uvec4;
using glm::vec2;
using glm::vec3;
using glm::vec4;
using uint = std::uint32_t;

#include <brume/shaders/types.glsl> // NOLINT(modernize-avoid-c-arrays)

#include "fog/shaders/pass_types.glsl"

// std140 and std430 round a struct up to a whole vec4.
static_assert(sizeof(BrumeFrame) % 16 == 0);
static_assert(sizeof(BrumeSun) == 64);
static_assert(sizeof(BrumeLight) == sizeof(BrumeLightRows));
static_assert(sizeof(BrumeCookie) == 64);
static_assert(sizeof(BrumeFogMap) == 96);
static_assert(sizeof(BrumeShadowMap) == sizeof(BrumeShadowMapRows));
static_assert(sizeof(BrumeColumn) == 48);
static_assert(sizeof(Volume) == 128);
static_assert(sizeof(History) % 16 == 0);
static_assert(sizeof(Pass) <= 128, "Vulkan promises only 128 bytes of push constants");

// Of the core light of one square of the picture.
inline constexpr std::size_t core_slot_bytes =
    sizeof(uint) * BRUME_CORE_BIN_PIXELS * BRUME_CORE_BIN_PIXELS;

inline constexpr float far = 1e30F; // BRUME_FAR in the kernels.

} // namespace brume::fog::glsl

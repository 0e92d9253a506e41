// The kernels' structs, compiled as C++ from the same text.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstdint>

namespace brume::fog::glsl {

using glm::ivec2;
using glm::uvec2;
using glm::uvec3;
using glm::uvec4;
using glm::vec2;
using glm::vec3;
using glm::vec4;
using uint = std::uint32_t;

#include <brume/shaders/lookup_constants.glsl>
#include <brume/shaders/types.glsl> // NOLINT(modernize-avoid-c-arrays)

#include "fog/shaders/base/pass_types.glsl"

// std140 and std430 round a struct up to a whole vec4.
static_assert(sizeof(BrumeFrame) % 16 == 0);
static_assert(sizeof(BrumeSun) == 64);
static_assert(sizeof(BrumeLight) == BRUME_LAMP_ROWS * sizeof(uvec4));
static_assert(sizeof(BrumeCookie) == BRUME_COOKIE_ROWS * sizeof(uvec4));
static_assert(sizeof(BrumeArea) == BRUME_AREA_ROWS * sizeof(uvec4));
static_assert(sizeof(BrumeFogMap) == BRUME_FOG_MAP_ROWS * sizeof(uvec4));
static_assert(sizeof(BrumeShadowMap) == BRUME_SHADOW_MAP_ROWS * sizeof(uvec4));
static_assert(sizeof(BrumeColumn) == 48);
static_assert(sizeof(Volume) == VOLUME_ROWS * sizeof(uvec4));
static_assert(sizeof(MediumRule) % 16 == 0 && sizeof(Band) % 16 == 0);

// Of the core light of one square of the picture.
inline constexpr std::size_t core_slot_bytes =
    sizeof(uint) * BRUME_CORE_BIN_PIXELS * BRUME_CORE_BIN_PIXELS;

inline constexpr uint bounce_cells = BOUNCE_SIDE * BOUNCE_SIDE * BOUNCE_SIDE; // In one map.

inline constexpr uvec2 wide_enough(0x7BFF7BFF); // As Volume::widths: the largest halves.

inline constexpr float far = 1e30F; // BRUME_FAR in the kernels.

} // namespace brume::fog::glsl

// Where the camera and the sun's cascades are.
#pragma once

#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>
#include <vulkan/vulkan.h>

inline constexpr std::uint32_t cascade_count = 3;
inline constexpr VkExtent2D cascade_extent{1024, 1024};
inline const glm::vec3 sun_direction = glm::normalize(glm::vec3(0.22F, -0.55F, 0.8F));
inline constexpr glm::vec3 sun_irradiance{7.0F, 4.9F, 2.8F};
inline constexpr glm::vec3 sky_radiance{0.04F, 0.07F, 0.13F};

struct Camera {
    Camera(VkExtent2D extent, float at_seconds);

    glm::mat4 view_from_world;
    glm::mat4 clip_from_view;
    glm::mat4 cascades[cascade_count]; // Clip from world, finest first.
    float seconds;
};

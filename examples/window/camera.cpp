#include "camera.hpp"

#include <glm/common.hpp>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

Camera::Camera(VkExtent2D extent, float at_seconds) : seconds(at_seconds) {
    const glm::vec3 up(0, 1, 0);
    const glm::vec3 eye(2.5F * std::sin(0.3F * seconds), 1.7F, 6);
    const glm::vec3 forward = glm::normalize(glm::vec3(-1, 4, -14) - eye);
    view_from_world = glm::lookAtRH(eye, eye + forward, up);
    const float aspect = static_cast<float>(extent.width) / static_cast<float>(extent.height);
    clip_from_view = glm::perspectiveRH_ZO(0.95F, aspect, 300.0F, 0.1F); // Reversed depth.
    clip_from_view[1][1] *= -1;

    const glm::mat4 sun_from_world = glm::lookAtRH({}, sun_direction, up);
    float radius = 8;
    for (glm::mat4& cascade : cascades) {
        // It moves by whole texels, so that shadows stand still.
        const float texel = 2 * radius / static_cast<float>(cascade_extent.width);
        const glm::vec3 middle = sun_from_world * glm::vec4(eye + 0.7F * radius * forward, 1);
        const glm::vec3 center = glm::round(middle / texel) * texel;
        cascade = glm::orthoRH_ZO(-radius, radius, -radius, radius, -100.0F, 100.0F) *
                  glm::translate(glm::mat4(1), -center) * sun_from_world;
        radius *= 2.8F;
    }
}

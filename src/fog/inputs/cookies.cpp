// Checks a light's cookie, and works out how it is projected.
#include "fog/base/checker.hpp"
#include "fog/inputs/scene.hpp"

#include <glm/geometric.hpp>

#include <cmath>

namespace brume::fog {

Axes axes_about(const glm::dvec3& forward, const glm::dvec3& up_hint) {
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

std::uint32_t read_cookie(const brume_light& given, std::uint32_t features, const Checker& check,
                          Scene& scene) {
    if (given.cookie.view == 0) {
        return BRUME_NONE;
    }
    check.require((features & BRUME_FEATURE_COOKIES) != 0, "cookie",
                  "needs a context with BRUME_FEATURE_COOKIES");
    check.require(given.cookie.view_type == BRUME_IMAGE_2D, "cookie", "needs a 2D texture");
    const Axes axes = axes_about(check.direction("direction", given.direction),
                                 check.direction("cookie_up", given.cookie_up));
    Cookie result{.position = check.vector("position", given.position)};
    result.cookie.slot =
        scene.images.add(Table::cookie, image_of(given.cookie, true), check, "cookie");

    double scale = 1;
    result.cookie.w_row = glm::vec4(axes.forward, 0);
    if (given.type == BRUME_LIGHT_DIRECTIONAL) {
        result.cookie.projection = BRUME_COOKIE_TILED;
        result.cookie.w_row = {0, 0, 0, 1};
        scale = 1.0 / std::max(check.positive("cookie_size", given.cookie_size), 1e-6F);
    } else if (given.type == BRUME_LIGHT_SPOT) {
        constexpr float widest = 1.3962634F; // 80 degrees. A flat picture cannot reach 90.
        result.cookie.projection = BRUME_COOKIE_SLIDE;
        scale = 0.5 / std::tan(std::clamp(given.outer_angle, 1e-6F, widest));
    } else {
        result.cookie.projection = BRUME_COOKIE_PANORAMA;
    }
    result.u_axis = axes.right * scale;
    result.v_axis = axes.up * -scale;
    scene.cookies.push_back(result);
    return static_cast<std::uint32_t>(scene.cookies.size() - 1);
}

glsl::BrumeCookie Cookie::seen_from(const glm::dvec3& eye) const {
    const auto row = [&](const glm::dvec3& axis) {
        const double at_eye = glm::dot(axis, eye - position);
        // Whole tiles are dropped, to keep precision far from the light's position.
        return glm::vec4(axis, cookie.projection == BRUME_COOKIE_TILED ? at_eye - std::floor(at_eye)
                                                                       : at_eye);
    };
    glsl::BrumeCookie result = cookie;
    result.u_row = row(u_axis);
    result.v_row = row(v_axis);
    if (cookie.projection != BRUME_COOKIE_TILED) {
        result.w_row = row(glm::dvec3(cookie.w_row));
    }
    return result;
}

} // namespace brume::fog

// Checks a light's cookie, and works out how it is projected.
#include "fog/base/checker.hpp"
#include "fog/inputs/scene.hpp"

#include <glm/geometric.hpp>

#include <cmath>

namespace brume::fog {

std::uint32_t read_cookie(const brume_light& given, std::uint32_t features, const Checker& check,
                          Scene& scene) {
    if (given.cookie.view == 0) {
        return BRUME_NONE;
    }
    check.require((features & BRUME_FEATURE_COOKIES) != 0, "cookie",
                  "needs a context with BRUME_FEATURE_COOKIES");
    check.require(given.type != BRUME_LIGHT_AREA, "cookie", "cannot be given to an area light");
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

std::uint32_t read_sky_texture(Scene& scene) {
    const brume_fog& fog = scene.fog;
    if (fog.sky_texture.view == 0 || fog.aerial_perspective == 0) {
        return BRUME_NONE;
    }
    const Checker check("fog");
    check.require(fog.sky_texture.view_type == BRUME_IMAGE_2D, "sky_texture", "needs a 2D texture");
    check.not_negative("sky_intensity", fog.sky_intensity);
    const Axes axes =
        axes_about(-check.vector("up", fog.up), check.direction("sky_middle", fog.sky_middle));
    scene.cookies.push_back(
        {.cookie = {.w_row = glm::vec4(axes.forward, 0),
                    .slot = scene.images.add(Table::cookie, image_of(fog.sky_texture, true), check,
                                             "sky_texture"),
                    .projection = BRUME_COOKIE_PANORAMA},
         .u_axis = axes.right,
         .v_axis = -axes.up});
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

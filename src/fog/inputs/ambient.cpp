// Checks the sky and the ambient texture, and brings them to the form that the kernels read.
#include "fog/base/checker.hpp"
#include "fog/inputs/scene.hpp"

#include <glm/matrix.hpp>

namespace brume::fog {

Ambient read_ambient(const brume_fog& fog, std::uint32_t features, ImageTables& images) {
    const Checker check("fog");
    const bool has_feature = (features & BRUME_FEATURE_SHAPED_AMBIENT) != 0;
    constexpr const char* lacks_feature = "needs a context with BRUME_FEATURE_SHAPED_AMBIENT";

    // Scattering by Henyey and Greenstein's function scales band l of the harmonics by g^l.
    const float g = fog.anisotropy;
    const std::array factors = {0.2820948F,         0.4886025F * g,     0.4886025F * g,
                                0.4886025F * g,     1.0925484F * g * g, 1.0925484F * g * g,
                                0.3153916F * g * g, 1.0925484F * g * g, 0.5462742F * g * g};
    Ambient ambient;
    for (std::size_t i = 0; i < factors.size(); ++i) {
        const glm::vec3 coefficient = check.vector("sky_harmonics", fog.sky_harmonics[i]);
        check.require(has_feature || coefficient == glm::vec3(0), "sky_harmonics", lacks_feature);
        ambient.sky[i] = coefficient * factors[i];
    }

    const brume_texture& texture = fog.ambient_texture;
    if (texture.view != 0) {
        check.require(has_feature, "ambient_texture", lacks_feature);
        check.require(texture.view_type == BRUME_IMAGE_3D, "ambient_texture", "needs a 3D texture");
        check.not_negative("ambient_intensity", fog.ambient_intensity);
        const glm::dmat4 box = check.matrix("world_from_ambient", fog.world_from_ambient);
        check.require(glm::transpose(box)[3] == glm::dvec4(0, 0, 0, 1) &&
                          glm::determinant(box) != 0,
                      "world_from_ambient", "must be affine, column-major and not flat");
        ambient.uvw_from_world = glm::inverse(box);
        ambient.uvw_from_world[3] += glm::dvec4(0.5, 0.5, 0.5, 0);
        ambient.texture =
            images.add(Table::texture_3d, image_of(texture, true), check, "ambient_texture");
    }
    return ambient;
}

void Ambient::describe(const glm::dvec3& eye, glsl::BrumeFrame& frame) const {
    for (std::size_t i = 0; i < sky.size(); ++i) {
        frame.sky[i] = glm::vec4(sky[i] * frame.pre_exposure, 0);
    }
    const glm::dmat4 rows = glm::transpose(uvw_from_world);
    for (int axis = 0; axis < 3; ++axis) {
        frame.ambient_rows[axis] =
            glm::vec4(glm::dvec3(rows[axis]), glm::dot(rows[axis], glm::dvec4(eye, 1)));
    }
    frame.ambient_texture = texture;
}

} // namespace brume::fog

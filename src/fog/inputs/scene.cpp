#include "fog/inputs/scene.hpp"

#include "fog/base/checker.hpp"

namespace brume::fog {
namespace {

// At 1 the phase function is a spike of no width.
constexpr float max_anisotropy = 0.99F;

brume_fog checked_fog(const brume_fog* given) {
    const Checker check("fog");
    brume_fog fog = given != nullptr ? check.sized(given, brume_init_fog) : brume_default_fog();
    check.not_negative("density", fog.density);
    check.not_negative("albedo", fog.albedo);
    check.not_negative("emission", fog.emission);
    check.within("anisotropy", fog.anisotropy, -max_anisotropy, max_anisotropy);
    const glm::vec3 up = check.direction("up", fog.up);
    std::memcpy(fog.up, &up, sizeof up);
    check.number("height_base", fog.height_base);
    fog.height_falloff = std::max(check.number("height_falloff", fog.height_falloff), 0.0F);
    check.not_negative("ambient", fog.ambient);
    check.not_negative("start_distance", fog.start_distance);
    check.not_negative("max_distance", fog.max_distance);
    check.not_negative("extinction_scale", fog.extinction_scale);
    check.within("sky_affect", fog.sky_affect, 0, 1);
    return fog;
}

} // namespace

void read_scene(const brume_scene& given, const Abilities& abilities, const pack::Pack& pack,
                Scene& scene) {
    const Checker check("");
    scene.fog = checked_fog(given.fog);
    scene.time = check.number("time", given.time);
    for (int axis = 0; axis < 3; ++axis) {
        scene.origin[axis] =
            check.within("origin", given.origin[axis], -max_magnitude, max_magnitude);
    }
    check.require(!pack.has_host_visibility || given.visibility_set != 0, "visibility_set",
                  "is required, since the pack was compiled with visibility()");
    scene.visibility_set = pack.has_host_visibility ? given.visibility_set : 0;
    scene.images.reset(abilities);
    Checker("fog").require(scene.fog.self_shadow == 0 ||
                               (abilities.features & BRUME_FEATURE_SELF_SHADOW) != 0,
                           "self_shadow", "needs a context with BRUME_FEATURE_SELF_SHADOW");
    scene.ambient = read_ambient(scene.fog, abilities.features, scene.images);
    read_lights(given, abilities, pack, scene);
    read_volumes(given, abilities, pack, scene);
}

} // namespace brume::fog

#include "fog/inputs/scene.hpp"

#include "common/tint.hpp"
#include "fog/base/checker.hpp"

#include <algorithm>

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
    fog.self_shadow |= fog.multiple_scattering;

    const glm::vec3 tint =
        narrowed_tint(check.not_negative("extinction_tint", fog.extinction_tint));
    std::memcpy(fog.extinction_tint, &tint, sizeof tint);

    constexpr float horizon_m = 1e9F;
    check.require(fog.far_distance >= 0, "far_distance", "must be 0 or more");
    fog.far_distance = std::min(fog.far_distance, horizon_m);
    check.not_negative("haze_density", fog.haze_density);
    check.not_negative("haze_color", fog.haze_color);
    check.within("haze_sky_affect", fog.haze_sky_affect, 0, 1);
    check.within("aerial_perspective", fog.aerial_perspective, 0, 1);
    return fog;
}

void check_features(const brume_fog& fog, const Abilities& abilities) {
    const Checker check("fog");
    check.require(fog.multiple_scattering == 0 || abilities.has(BRUME_FEATURE_MULTIPLE_SCATTERING),
                  "multiple_scattering", "needs a context with BRUME_FEATURE_MULTIPLE_SCATTERING");
    check.require(fog.self_shadow == 0 || abilities.has(BRUME_FEATURE_SELF_SHADOW), "self_shadow",
                  "needs a context with BRUME_FEATURE_SELF_SHADOW");
    check.require(std::ranges::count(fog.extinction_tint, 1.0F) == 3 ||
                      abilities.has(BRUME_FEATURE_TINT),
                  "extinction_tint", "needs a context with BRUME_FEATURE_TINT");
    for (const auto& [member, value] :
         {std::pair("far_distance", fog.far_distance), std::pair("haze_density", fog.haze_density),
          std::pair("aerial_perspective", fog.aerial_perspective)}) {
        check.require(value == 0 || abilities.has(BRUME_FEATURE_DISTANCE), member,
                      "needs a context with BRUME_FEATURE_DISTANCE");
    }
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
    constexpr std::uint32_t most_offsets = 16;
    check.limit("visibility_offset_count", given.visibility_offset_count, most_offsets);
    check.require(given.visibility_offsets != nullptr || given.visibility_offset_count == 0,
                  "visibility_offsets", "must not be null");
    scene.visibility_offsets.assign(given.visibility_offsets,
                                    given.visibility_offsets + given.visibility_offset_count);
    scene.warning.reset();
    scene.images.reset(abilities);
    check_features(scene.fog, abilities);
    scene.ambient = read_ambient(scene.fog, abilities.features, scene.images);
    read_lights(given, abilities, pack, scene);
    scene.sky_cookie = read_sky_texture(scene);
    read_volumes(given, abilities, pack, scene);
}

} // namespace brume::fog

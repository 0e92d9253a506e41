// The host's scene, checked and copied, in the kernels' form but still in the host's coordinates.
#pragma once

#include "common/axes.hpp"
#include "fog/base/gpu_types.hpp"
#include "fog/inputs/image_tables.hpp"
#include "pack/pack.hpp"

#include <glm/mat4x4.hpp>

#include <optional>
#include <vector>

namespace brume::fog {

struct ShadowMap {
    glsl::BrumeShadowMap map; // But for its rows, which need doubles until they follow the camera.
    std::array<glm::dvec4, 4> rows;
};

struct Volume {
    glsl::Volume volume;
    std::uint32_t uniform_count; // Its words in Scene::uniform_words, from volume.uniforms.
};

struct Cookie {
    [[nodiscard]] glsl::BrumeCookie seen_from(const glm::dvec3& eye) const;

    glsl::BrumeCookie cookie{}; // But for what needs doubles until it follows the camera.
    glm::dvec3 position{};
    glm::dvec3 u_axis{};
    glm::dvec3 v_axis{};
};

struct Ambient {
    // Needs the frame's pre_exposure.
    void describe(const glm::dvec3& eye, glsl::BrumeFrame& frame) const;

    std::array<glm::vec3, 9> sky{};
    std::uint32_t texture = BRUME_NONE;
    glm::dmat4 uvw_from_world{1};
};

struct Scene {
    brume_fog fog{}; // With `up` of length 1.
    float time = 0;
    glm::dvec3 origin{};
    std::vector<glsl::BrumeSun> suns;
    std::vector<glsl::BrumeLight> lamps;
    std::vector<glsl::BrumeArea> areas;
    std::vector<ShadowMap> shadow_maps;
    std::vector<Cookie>
        cookies; // One for each light that was given one, dropped or not; then the sky.
    std::uint32_t sky_cookie = BRUME_NONE;
    Ambient ambient;
    std::vector<Volume> volumes;
    std::vector<std::uint32_t> uniform_words; // The globals, and then each volume's.
    std::uint32_t global_word_count = 0;
    ImageTables images;
    brume_host_set visibility_set = 0;
    std::vector<std::uint32_t> visibility_offsets;
    std::optional<brume_error> warning; // Of the first thing that had to be left out.
};

// Overwrites `scene`, reusing its memory. Lights and volumes that can have no effect are dropped.
void read_scene(const brume_scene& given, const Abilities& abilities, const pack::Pack& pack,
                Scene& scene);
void read_lights(const brume_scene& given, const Abilities& abilities, const pack::Pack& pack,
                 Scene& scene);
// Returns the cookie's index in the scene, or BRUME_NONE.
std::uint32_t read_cookie(const brume_light& given, std::uint32_t features, const Checker& check,
                          Scene& scene);
// Likewise, after the lights'.
std::uint32_t read_sky_texture(Scene& scene);
Ambient read_ambient(const brume_fog& fog, std::uint32_t features, ImageTables& images);
void read_volumes(const brume_scene& given, const Abilities& abilities, const pack::Pack& pack,
                  Scene& scene);

} // namespace brume::fog

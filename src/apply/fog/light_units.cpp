#include "apply/fog/light_units.hpp"

#include "apply/plate/color.hpp"
#include "scene/base/files.hpp"
#include "scene/data/pose.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

namespace brume::apply {
namespace {

bool is_from_model(const scene::Light& light) {
    const std::string ending = scene::file_ending(light.source.of("intensity").file);
    return ending == ".glb" || ending == ".gltf";
}

// Of the brightest light from a model, where the camera stands.
double brightest_irradiance(const scene::Scene& scene) {
    const scene::Pose pose = scene::pose_at(scene, 0);
    double brightest = 0;
    for (std::size_t i = 0; i < scene.lights.size(); ++i) {
        const scene::Light& light = scene.lights[i];
        // A lamp that the camera is right beside, or far from, still lights things a few metres
        // off.
        const double metres = std::clamp(
            glm::distance(pose.lights[i].position, glm::dvec3(pose.world_from_camera[3])), 3.0,
            10.0);
        const double falloff = light.type == scene::LightType::directional ? 1 : metres * metres;
        brightest = std::max(brightest, is_from_model(light) ? light.intensity / falloff : 0);
    }
    return brightest;
}

// What a tenth of the picture exceeds.
float bright_level(const Picture& picture) {
    const std::size_t count = picture.size().area();
    std::vector<float> levels;
    for (std::size_t i = 0; i < count; i += count / 10007 + 1) {
        const glm::vec4 pixel = linear_pixel(picture, i);
        levels.push_back(std::max({pixel.r, pixel.g, pixel.b}));
    }
    const auto bright = levels.begin() + std::ssize(levels) * 9 / 10;
    std::ranges::nth_element(levels, bright);
    return *bright;
}

} // namespace

bool fit_model_lights(scene::Scene& scene, const std::function<Picture()>& read_picture) {
    constexpr double too_bright = 40; // Times white. About midway to 683, by ratio.
    const double irradiance = brightest_irradiance(scene);
    if (irradiance < too_bright || irradiance < too_bright * bright_level(read_picture())) {
        return false;
    }
    for (scene::Light& light : scene.lights) {
        light.intensity /= is_from_model(light) ? lumens_per_watt : 1;
    }
    return true;
}

} // namespace brume::apply

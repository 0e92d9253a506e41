// The right answer: the model's equations, integrated on the CPU in small steps.
#include "fog/host/courtyard.hpp"

#include <cmath>
#include <numbers>

namespace brume::fog_test {
namespace {

double falloff(const brume_light& lamp, const dvec3& from_lamp) {
    const double r = glm::length(from_lamp);
    const double window = std::max(1 - std::pow(r / lamp.range, 4), 0.0);
    double result = window * window / std::pow(std::max<double>(r, lamp.radius), lamp.decay);
    if (lamp.type == BRUME_LIGHT_SPOT) {
        const double cosine = glm::dot(from_lamp / r, glm::normalize(vector_of(lamp.direction)));
        const double outer = std::cos(lamp.outer_angle);
        const double t = (cosine - outer) / (std::cos(lamp.inner_angle) - outer);
        result *= 1 - std::pow(1 - std::clamp(t, 0.0, 1.0), lamp.cone_falloff);
    }
    return result;
}

dvec3 light_at(const Scene& scene, const dvec3& point, const dvec3& view_direction) {
    const double g = scene.fog.anisotropy;
    dvec3 sum = vector_of(scene.fog.ambient);
    for (const brume_light& light : scene.lights) {
        const bool is_sun = light.type == BRUME_LIGHT_DIRECTIONAL;
        const dvec3 travel =
            is_sun ? 1e6 * vector_of(light.direction) : point - vector_of(light.position);
        const dvec3 to_light = -glm::normalize(travel);
        double amount = light.intensity * (is_sun ? 1 : falloff(light, travel));
        if (amount != 0 && light.shadow_map_count > 0 &&
            distance_to_boxes({point, to_light}) < glm::length(travel)) {
            amount *= 1 - light.shadow_strength;
        }
        const double base = 1 + g * g - 2 * g * glm::dot(to_light, view_direction);
        sum += vector_of(light.color) * amount * (1 - g * g) /
               (4 * std::numbers::pi * base * std::sqrt(base));
    }
    return sum;
}

glm::vec4 model_fog(const Scene& scene, const Ray& ray, double end_m) {
    constexpr int steps = 1000;
    const brume_fog& fog = scene.fog;
    std::vector<dmat4> local_from_world;
    local_from_world.reserve(scene.volumes.size());
    for (const brume_volume& volume : scene.volumes) {
        local_from_world.push_back(glm::inverse(matrix_of(volume.world_from_local)));
    }
    const double step_m = std::max(end_m - fog.start_distance, 0.0) / steps;
    dvec3 light(0);
    double transmittance = 1;
    for (int step = 0; step < steps; ++step) {
        const dvec3 point =
            ray.origin + ray.direction * (fog.start_distance + (step + 0.5) * step_m);
        double total = 0;
        double positive = 0;
        dvec3 scattering(0);
        dvec3 emission(0);
        const auto add = [&](double density, const auto& material) {
            total += density;
            positive += std::max(density, 0.0);
            scattering += std::max(density, 0.0) * vector_of(material.albedo);
            emission += std::max(density, 0.0) * vector_of(material.emission);
        };
        const double height = glm::dot(point, vector_of(fog.up)) - fog.height_base;
        add(fog.density * std::exp(-fog.height_falloff * std::max(height, 0.0)), fog);
        for (std::size_t i = 0; i < scene.volumes.size(); ++i) {
            const brume_volume& volume = scene.volumes[i];
            const dvec3 p = glm::abs(project(local_from_world[i], point) / vector_of(volume.size));
            if ((volume.shape == BRUME_SHAPE_BOX ? std::max({p.x, p.y, p.z}) : glm::length(p)) <
                0.5) {
                add(volume.density, volume);
            }
        }
        total = std::max(total, 0.0);
        const double dimming = total * fog.extinction_scale;
        const double weight = dimming > 0 ? -std::expm1(-dimming * step_m) / dimming : step_m;
        scattering *= positive > 0 ? total / positive : 0;
        light += transmittance * weight *
                 (scattering * light_at(scene, point, ray.direction) + emission);
        transmittance *= std::exp(-dimming * step_m);
    }
    return {light, transmittance};
}

} // namespace

Picture model_picture(const Scene& scene, const Shot& shot, unsigned stride) {
    Picture picture{(shot.viewport_size() + stride - 1U) / stride};
    for (unsigned y = 0; y < picture.size.y; ++y) {
        for (unsigned x = 0; x < picture.size.x; ++x) {
            const Ray ray = ray_through(shot, glm::uvec2(x, y) * stride);
            const double surface_m = shot.has_surfaces ? distance_to_boxes(ray) : INFINITY;
            const glm::vec4 fog =
                model_fog(scene, ray, std::min<double>(surface_m, scene.fog.max_distance));
            const float share = std::isinf(surface_m) ? scene.fog.sky_affect : 1;
            picture.pixels.push_back(glm::mix(glm::vec4(0, 0, 0, 1), fog, share));
        }
    }
    return picture;
}

double difference_from_model(const Picture& picture, const Scene& scene, const Shot& shot) {
    // About 200 pixels. An odd stride meets every place within a cell of the grid.
    const auto stride = static_cast<unsigned>(std::sqrt(picture.pixels.size() / 200)) | 1U;
    const Picture model = model_picture(scene, shot, stride);
    return difference(picture.part({0, 0}, model.size, stride), model);
}

} // namespace brume::fog_test

// A Light3D, in brume's units.
#pragma once

#include "godot/reading/values.hpp"

#include <brume/plan.h>

#include <optional>

namespace brume::godot {

struct SunShadows {
    int split_count = 0;
    std::array<float, 3> split_shares{};
    bool blends_splits = false;
    float max_distance_m = 0;
    float fade_start = 0;
    float pancake_m = 0;
    float angular_size_degrees = 0;
};

struct DistanceFade {
    float light_m;
    float shadow_m;
    float length_m;
};

struct Light {
    brume_light light = brume_default_light(); // Before the camera's exposure and distance fade.
    glm::mat3 axes{1};
    std::uint32_t layers = 0; // 0 if it is hidden.
    bool has_shadows = false;
    SunShadows sun;
    std::optional<DistanceFade> fade;
    Rid projector{};
};

class LightNode {
public:
    explicit LightNode(Object* node);
    const Light& read(const Project& project);

private:
    void read_color(const Project& project);
    void read_sun();
    void read_lamp();

    Object* node_;
    Light read_;
    std::array<glm::vec4, 2> srgb_colors_{}; // What read_'s colour was made from.
};

} // namespace brume::godot

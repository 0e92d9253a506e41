// What the readers of Godot's nodes share.
#pragma once

#include "godot/binding/getter.hpp"
#include "scene/godot/mapping.hpp"

#include <glm/gtc/color_space.hpp>

#include <cstring>

namespace brume::godot {

namespace mapping = scene::godot;

// What holds for the whole run.
struct Project {
    bool is_editor = false;
    bool physical_light_units = false;
    bool legacy_blending = false;
    int grid_size = 0; // Of Godot's own fog.
    int grid_depth = 0;
};

inline constexpr BoolGetter<"Node3D", "is_visible_in_tree"> is_visible;
inline constexpr IntGetter<"VisualInstance3D", "get_layer_mask"> layers_of;
inline constexpr Getter<Transform, "Node3D", "get_global_transform_interpolated", 4183770049>
    transform_of;
inline constexpr Getter<Rid, "Resource", "get_rid", 2944877500> rid_of;

inline glm::vec3 linear_color(const glm::vec4& srgb) {
    return glm::convertSRGBToLinear(glm::max(glm::vec3(srgb), 0.0F));
}

template <std::size_t count, typename Value>
void store(float (&to)[count], const Value& value) {
    static_assert(sizeof to == sizeof value);
    std::memcpy(to, &value, sizeof value);
}

} // namespace brume::godot

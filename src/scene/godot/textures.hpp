// Godot's texture resources, with its defaults.
#pragma once

#include "scene/godot/project.hpp"
#include "scene/textures/texture.hpp"

namespace brume::scene::godot {

class Textures {
public:
    explicit Textures(Project& project) : project_(project) {}

    // Null for null and, with a note, for a texture that cannot be made. `is_color`: it is sRGB.
    TexturePtr find(const Value* reference, bool is_color = false);

private:
    TexturePtr make(const Resource& texture, bool is_color);
    TexturePtr from_file(const Resource& file, bool is_color);
    TexturePtr from_pixels(const Resource& texture);
    std::optional<TextureRecipe> recipe(const Resource& texture);
    Ramp ramp(const Value* reference);
    Curve curve(const Value* reference);

    Project& project_;
    std::map<std::pair<const Resource*, bool>, TexturePtr> made_;
};

} // namespace brume::scene::godot

// FogVolume, its materials, and shader globals.
#pragma once

#include "scene/godot/textures.hpp"
#include "scene/godot/viewpoint.hpp"

namespace brume::scene::godot {

class Volumes {
public:
    Volumes(Project& project, Textures& textures, const Viewpoint& viewpoint)
        : project_(project), textures_(textures), viewpoint_(viewpoint) {}

    // Not yet placed. Nothing, with a note, if its material cannot be had.
    std::optional<Volume> read(const Node& node);

    // [shader_globals] of project.godot.
    void read_globals();

private:
    std::optional<Volume> read_material(const Resource& material);
    bool read_shader(const Resource& material, Volume& volume);
    void round_as_godot(const Node& node, Volume& volume);
    void add_to_uniform(const Value& value, Uniform& uniform);

    Project& project_;
    Textures& textures_;
    const Viewpoint& viewpoint_;
    std::map<const Resource*, std::optional<Volume>> materials_;
    std::map<TexturePtr, TexturePtr> volume_textures_;
};

} // namespace brume::scene::godot

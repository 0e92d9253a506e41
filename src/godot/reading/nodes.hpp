// The tree's lights and fog volumes. The main thread reads them into a snapshot for the render
// thread.
#pragma once

#include "godot/reading/lights.hpp"
#include "godot/reading/materials.hpp"

#include <unordered_map>

namespace brume::godot {

struct Volume {
    Transform transform;
    glm::vec3 size;
    brume_shape shape;
    std::uint32_t layers;
    const Material* material; // Or null.
};

struct World {
    std::vector<Light> lights; // In the order that they entered it.
    std::vector<Volume> volumes;
};

class Nodes {
public:
    // A Light3D or a FogVolume. It must be removed before it is freed.
    void add(Object* node, std::uint64_t viewport);
    void remove(Object* node);

    // A frame's calls, in order. A viewport whose nodes are to be read names their world. Until the
    // next frame starts, only the two calls above may overlap with the snapshot's use.
    void start_frame();
    void join(std::uint64_t viewport, std::uint64_t world);
    const std::vector<Object*>& read(const Project& project); // Returns the shaders in use.
    // `keys` go with those shaders, and `globals` is a Dictionary.
    void read_uniforms(std::span<const std::string> keys, const Variant& globals,
                       const std::shared_ptr<const Pack>& drawn,
                       const std::shared_ptr<const Pack>& wanted);

    // Hidden nodes count, so that showing one builds nothing.
    [[nodiscard]] Needs needs() const;
    [[nodiscard]] const World& world(std::uint64_t id) { return worlds_[id]; }
    [[nodiscard]] std::span<const brume_uniform_value> globals() const { return globals_.given(); }
    [[nodiscard]] Textures& textures() { return textures_; }
    [[nodiscard]] const std::vector<Rid>& projectors() const { return projectors_; }

private:
    struct Entry {
        Object* node; // Null once it is removed.
        std::uint64_t viewport;
        std::unique_ptr<LightNode> light;
        Object* material_object = nullptr;
        Material* material = nullptr;
        std::uint64_t frame = 0; // When those two were read.
    };

    void close_gaps();
    void read_volume(Entry& entry, World& world);

    std::vector<Entry> entries_;
    std::unordered_map<Object*, std::size_t> indices_;
    std::uint64_t frame_ = 1;

    std::vector<std::pair<std::uint64_t, std::uint64_t>> world_of_viewport_;
    std::unordered_map<std::uint64_t, World> worlds_;
    std::unordered_map<Object*, Material> materials_;
    std::vector<Object*> shaders_;
    std::vector<Rid> projectors_;
    std::uint32_t cookie_count_ = 0;
    bool has_area_lights_ = false;
    Textures textures_;
    std::shared_ptr<const Pack> globals_pack_;
    UniformValues globals_;
};

// Each of the pack's global uniforms, once.
std::vector<const brume_uniform_info*> globals_of(const Pack& pack);

} // namespace brume::godot

#include "godot/reading/nodes.hpp"

namespace brume::godot {
namespace {

template <typename T>
void add_once(std::vector<T>& all, T one) {
    if (std::ranges::find(all, one) == all.end()) {
        all.push_back(one);
    }
}

} // namespace

std::vector<const brume_uniform_info*> globals_of(const Pack& pack) {
    std::vector<const brume_uniform_info*> globals;
    for (std::uint32_t i = 0; const brume_shader_info* shader = pack.shader(i); ++i) {
        for (const brume_uniform_info* info : std::span(shader->uniforms, shader->uniform_count)) {
            const auto has_its_name = [&](const brume_uniform_info* other) {
                return std::string_view(other->name) == info->name;
            };
            if (info->is_global != 0 && std::ranges::none_of(globals, has_its_name)) {
                globals.push_back(info);
            }
        }
    }
    return globals;
}

void Nodes::add(Object* node, std::uint64_t viewport) {
    const bool is_light = is_a<"Light3D">(node);
    if ((is_light || is_a<"FogVolume">(node)) && indices_.emplace(node, entries_.size()).second) {
        entries_.push_back(
            {node, viewport, is_light ? std::make_unique<LightNode>(node) : nullptr});
    }
}

void Nodes::remove(Object* node) {
    if (const auto removed = indices_.extract(node)) {
        entries_[removed.mapped()].node = nullptr;
    }
    if (entries_.size() > 2 * indices_.size()) {
        close_gaps();
    }
}

void Nodes::close_gaps() {
    std::erase_if(entries_, [](const Entry& entry) { return entry.node == nullptr; });
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        indices_[entries_[i].node] = i;
    }
}

void Nodes::start_frame() {
    ++frame_;
    // A world that is still in use keeps its memory.
    std::erase_if(worlds_, [](const auto& entry) {
        return entry.second.lights.empty() && entry.second.volumes.empty();
    });
    for (auto& [id, world] : worlds_) {
        world.lights.clear();
        world.volumes.clear();
    }
    world_of_viewport_.clear();
    shaders_.clear();
    projectors_.clear();
    textures_.clear();
    has_area_lights_ = false;
}

void Nodes::join(std::uint64_t viewport, std::uint64_t world) {
    world_of_viewport_.emplace_back(viewport, world);
}

const std::vector<Object*>& Nodes::read(const Project& project) {
    std::uint64_t viewport = 0;
    World* world = nullptr;
    std::vector<std::pair<Rid, brume_light_type>> cookies;
    for (Entry& entry : entries_) {
        if (std::exchange(viewport, entry.viewport) != entry.viewport) {
            const auto joined = std::ranges::find_if(
                world_of_viewport_, [&](const auto& pair) { return pair.first == viewport; });
            world = joined != world_of_viewport_.end() ? &worlds_[joined->second] : nullptr;
        }
        if (entry.node == nullptr || world == nullptr) {
            continue;
        }
        if (entry.light == nullptr) {
            read_volume(entry, *world);
            continue;
        }
        const Light& light = entry.light->read(project);
        has_area_lights_ = has_area_lights_ || light.light.type == BRUME_LIGHT_AREA;
        if (light.projector != Rid::none) {
            add_once(projectors_, light.projector);
            add_once(cookies, {light.projector, light.light.type});
        }
        if (light.layers != 0) {
            world->lights.push_back(light);
        }
    }
    cookie_count_ = static_cast<std::uint32_t>(cookies.size());
    std::erase_if(materials_, [&](const auto& entry) { return entry.second.frame != frame_; });
    return shaders_;
}

void Nodes::read_volume(Entry& entry, World& world) {
    const Ref object = MaterialGetter<"FogVolume", "get_material">()(entry.node);
    // A material lives on to the frame after it is used.
    if (object.get() != entry.material_object || entry.frame + 1 != frame_) {
        entry.material_object = object.get();
        entry.material = object.get() != nullptr
                             ? &materials_.try_emplace(object.get(), object.get()).first->second
                             : nullptr;
    }
    entry.frame = frame_;
    if (entry.material != nullptr && std::exchange(entry.material->frame, frame_) != frame_) {
        entry.material->read(textures_);
        if (entry.material->shader() != nullptr) {
            add_once(shaders_, entry.material->shader());
        }
    }
    if (!is_visible(entry.node)) {
        return;
    }
    constexpr std::array shapes{BRUME_SHAPE_ELLIPSOID, BRUME_SHAPE_CONE, BRUME_SHAPE_CYLINDER,
                                BRUME_SHAPE_BOX, BRUME_SHAPE_WORLD};
    const brume_shape shape =
        shapes.at(Getter<std::int64_t, "FogVolume", "get_shape", 3920334604>()(entry.node));
    // Godot never culls a world-shaped volume, even by layer.
    const std::int64_t layers = shape == BRUME_SHAPE_WORLD ? -1 : layers_of(entry.node);
    world.volumes.push_back({transform_of(entry.node),
                             Getter<glm::vec3, "FogVolume", "get_size", 3360562783>()(entry.node),
                             shape, static_cast<std::uint32_t>(layers), entry.material});
}

void Nodes::read_uniforms(std::span<const std::string> keys, const Variant& globals,
                          const std::shared_ptr<const Pack>& drawn,
                          const std::shared_ptr<const Pack>& wanted) {
    if (!shaders_.empty()) {
        for (auto& [object, material] : materials_) {
            const std::size_t index =
                std::ranges::find(shaders_, material.shader()) - shaders_.begin();
            if (index < keys.size()) {
                material.read_shader(keys[index], drawn, wanted, textures_);
            }
        }
    }
    // Names that the drawn pack lacks are ignored, so the newer one serves both.
    if (std::exchange(globals_pack_, wanted) != wanted) {
        globals_ = {};
        for (const brume_uniform_info* info : globals_of(*wanted)) {
            globals_.declare(*info);
        }
    }
    globals_.read([&](const brume_uniform_info& /*info*/,
                      const Variant& name) { return globals.call("get"_name, name); },
                  textures_, true);
}

Needs Nodes::needs() const {
    Needs needs{.cookies = cookie_count_, .textures = textures_.counts()};
    needs.features |= has_area_lights_ ? BRUME_FEATURE_AREA_LIGHTS : 0;
    return needs;
}

} // namespace brume::godot

#include "viewer/document/texture_slots.hpp"

#include "scene/textures/texture.hpp"

#include <set>

namespace brume::viewer {

void for_each_texture(scene::Scene& scene, const TextureVisitor& visit) {
    const auto visit_slot = [&](std::string_view owner, const TextureSlot& slot) {
        if (*slot.texture) {
            visit(owner, slot.key, *slot.texture);
        }
    };
    const auto visit_uniforms = [&](std::string_view owner, std::vector<scene::Uniform>& uniforms) {
        for (scene::Uniform& uniform : uniforms) {
            for (scene::TexturePtr& texture : uniform.textures) {
                visit_slot(owner, {uniform.name, &texture});
            }
        }
    };
    visit_slot("background", slot_of(scene.background));
    visit_slot("fog", slot_of(scene.fog));
    visit_uniforms("global", scene.globals);
    for (scene::Light& light : scene.lights) {
        visit_slot(light.name.empty() ? "light" : light.name, slot_of(light));
    }
    for (scene::Volume& volume : scene.volumes) {
        const std::string owner = volume.name.empty() ? "volume" : volume.name;
        visit_slot(owner, slot_of(volume));
        visit_uniforms(owner, volume.uniforms);
    }
}

void refill(scene::TexturePtr& slot, const scene::TexturePtr& texture) {
    if (slot->kind == texture->kind) {
        slot = texture;
        return;
    }
    scene::Texture copy = *texture;
    copy.kind = slot->kind;
    slot = std::make_shared<const scene::Texture>(std::move(copy));
}

void replace_named_texture(scene::Scene& scene, const std::string& name,
                           const scene::TexturePtr& texture) {
    const scene::TexturePtr old = std::exchange(scene.named_textures[name], texture);
    if (!old) {
        return;
    }
    std::map<scene::TextureKind, scene::TexturePtr> of_kind; // What was shared stays shared.
    const auto replace = [&](std::string_view, std::string_view, scene::TexturePtr& slot) {
        if (slot && scene::identity_of(*slot) == scene::identity_of(*old)) {
            scene::TexturePtr& made = of_kind.try_emplace(slot->kind, texture).first->second;
            refill(slot, made);
            made = slot;
        }
    };
    for_each_texture(scene, replace);
    for (scene::Mesh& mesh : scene.meshes) {
        for (scene::Part& part : mesh.parts) {
            replace({}, {}, part.material.texture);
        }
    }
}

std::string name_of_texture(const scene::Scene& scene, const scene::Texture& texture) {
    for (const auto& [name, named] : scene.named_textures) {
        if (scene::identity_of(*named) == scene::identity_of(texture)) {
            return name;
        }
    }
    return {};
}

void name_textures(scene::Scene& scene) {
    std::set<const void*> named;
    for_each_texture(
        scene, [&](std::string_view owner, std::string_view key, const scene::TexturePtr& texture) {
            // After its first user, so that the name outlasts changes elsewhere in the file.
            std::string name = std::string(owner) + '_' + std::string(key);
            if (named.insert(scene::identity_of(*texture)).second) {
                while (!scene.named_textures.try_emplace(name, texture).second) {
                    name += '_';
                }
            }
        });
}

} // namespace brume::viewer

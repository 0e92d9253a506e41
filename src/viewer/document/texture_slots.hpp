// The places where a scene holds textures.
#pragma once

#include "scene/data/scene.hpp"

#include <functional>
#include <string_view>

namespace brume::viewer {

// An item's own texture, apart from those of its uniforms.
struct TextureSlot {
    std::string_view key;
    scene::TexturePtr* texture = nullptr;
};

inline TextureSlot slot_of(scene::Background& background) {
    return {"panorama", &background.panorama};
}
inline TextureSlot slot_of(scene::Fog& fog) {
    return {"ambient_texture", &fog.ambient_texture};
}
inline TextureSlot slot_of(scene::Light& light) {
    return {"cookie", &light.cookie};
}
inline TextureSlot slot_of(scene::Volume& volume) {
    return {"density_texture", &volume.density_texture};
}

// All that are not null, but for those of meshes. `owner` is the item's name, or its kind.
using TextureVisitor =
    std::function<void(std::string_view owner, std::string_view key, scene::TexturePtr& texture)>;
void for_each_texture(scene::Scene& scene, const TextureVisitor& visit);

// Puts `texture` where `slot` had another, as a volume if that was one.
void refill(scene::TexturePtr& slot, const scene::TexturePtr& texture);

// The same for a [texture.NAME] table and all that use it.
void replace_named_texture(scene::Scene& scene, const std::string& name,
                           const scene::TexturePtr& texture);

// Empty if it has none.
std::string name_of_texture(const scene::Scene& scene, const scene::Texture& texture);

// For a scene from another format, whose textures are shared as if they had names.
void name_textures(scene::Scene& scene);

} // namespace brume::viewer

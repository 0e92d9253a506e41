// The host's scene, checked and copied, in the kernels' form but still in the host's coordinates.
#pragma once

#include "fog/context/bindings.hpp"
#include "pack/pack.hpp"

#include <vector>

namespace brume::fog {

class Checker;

struct ShadowMap {
    glsl::BrumeShadowMap map; // But for its rows, which need doubles until they follow the camera.
    std::array<glm::dvec4, 4> rows;
};

struct Volume {
    glsl::Volume volume;
    std::uint32_t uniform_count; // Its words in Scene::uniform_words, from volume.uniforms.
};

// The distinct image views that a scene names, by table.
class ImageTables {
public:
    void reset(const brume_image_slots& slots);
    // The view's slot. A full table is refused in the name of `member`.
    std::uint32_t add(Table table, VkImageView view, VkImageLayout layout, const Checker& check,
                      std::string_view member);
    [[nodiscard]] std::span<const VkDescriptorImageInfo> images(Table table) const;

private:
    struct Slots {
        std::array<VkDescriptorImageInfo, max_table_size> images{};
        std::uint32_t count = 0;
        std::uint32_t capacity = 0;
        const char* name = "";
    };
    std::array<Slots, table_count> tables_;
};

struct Scene {
    brume_fog fog{}; // With `up` of length 1.
    float time = 0;
    glm::dvec3 origin{};
    std::vector<glsl::BrumeSun> suns;
    std::vector<glsl::BrumeLight> lamps;
    std::vector<ShadowMap> shadow_maps;
    std::vector<Volume> volumes;
    std::vector<std::uint32_t> uniform_words; // The globals, and then each volume's.
    std::uint32_t global_word_count = 0;
    ImageTables images;
    VkDescriptorSet visibility_set = VK_NULL_HANDLE;
};

// Overwrites `scene`, reusing its memory. Lights and volumes that can have no effect are dropped.
void read_scene(const brume_scene& given, const brume_context_desc& context, const pack::Pack& pack,
                Scene& scene);
void read_lights(const brume_scene& given, const brume_context_desc& context,
                 const pack::Pack& pack, Scene& scene);
void read_volumes(const brume_scene& given, const brume_context_desc& context,
                  const pack::Pack& pack, Scene& scene);

} // namespace brume::fog

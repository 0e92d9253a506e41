// The material of one or more FogVolumes.
#pragma once

#include "godot/reading/uniforms.hpp"

namespace brume::godot {

class Material {
public:
    explicit Material(Object* material);

    // Each frame calls this, and then read_shader if there is a shader().
    void read(Textures& textures);
    [[nodiscard]] Object* shader() const { return shader_.get(); }
    // `key` is the shader's. `drawn` is the pack that draws now, and `wanted` the one that will.
    void read_shader(const std::string& key, const std::shared_ptr<const Pack>& drawn,
                     const std::shared_ptr<const Pack>& wanted, Textures& textures);

    // Gives the volume its material. False if it cannot be drawn yet.
    bool describe(bool godot_rules, bool has_texture_slots, brume_volume& volume) const;

    std::uint64_t frame = 0; // When it was last used.

private:
    // A shader's uniforms, as one pack declares them.
    struct InPack {
        void find(const std::shared_ptr<const Pack>& in, const std::string& wanted_key,
                  Object* shader);

        std::shared_ptr<const Pack> pack;
        std::string key;
        std::uint32_t index = BRUME_BUILT_IN_MATERIAL;
        UniformValues values;
    };

    struct Properties {
        glm::vec4 albedo{1};
        glm::vec4 emission{0};
        double density = 0;
        double height_falloff = 0;
        double edge_fade = 0;
        Rid texture{};

        bool operator==(const Properties&) const = default;
    };

    Ref material_;
    bool is_fog_material_;
    bool is_shader_material_;

    Properties properties_;
    mapping::Medium exact_{0};
    mapping::Medium rounded_{0};
    brume_texture density_texture_{};

    Ref shader_;
    InPack drawn_;
    InPack wanted_;
};

// Godot draws such a volume as dense white fog with a soft rim.
void describe_without_material(brume_volume& volume);

} // namespace brume::godot

// Godot's values for a fog shader's uniforms, as libbrume takes them.
#pragma once

#include "godot/reading/textures.hpp"
#include "godot/reading/values.hpp"

namespace brume::godot {

class UniformValues {
public:
    // `code` is the shader's. Globals have none, and Godot has decoded their colours already.
    void declare(const brume_uniform_info& info, std::string_view code = {});

    // `value_of(info, name)` gives each one's value. Without `resolves`, textures are only counted.
    template <typename ValueOf>
    void read(const ValueOf& value_of, Textures& textures, bool resolves) {
        given_.clear();
        for (Uniform& uniform : uniforms_) {
            take(uniform, value_of(*uniform.info, uniform.name), textures, resolves);
        }
    }

    [[nodiscard]] std::span<const brume_uniform_value> given() const { return given_; }

private:
    struct Uniform {
        const brume_uniform_info* info;
        Variant name; // A StringName.
        bool decodes_colors;
        std::vector<double> raw; // What `numbers` were made from.
        std::vector<double> numbers;
        std::vector<brume_texture> textures;
    };

    void take(Uniform& uniform, const Variant& value, Textures& textures, bool resolves);

    std::vector<Uniform> uniforms_;
    std::vector<brume_uniform_value> given_;
    std::vector<double> scratch_;
};

} // namespace brume::godot

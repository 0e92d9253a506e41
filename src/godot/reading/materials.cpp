#include "godot/reading/materials.hpp"

#include <glm/gtc/type_ptr.hpp>

namespace brume::godot {

Material::Material(Object* material)
    : material_(material), is_fog_material_(is_a<"FogMaterial">(material)),
      is_shader_material_(is_a<"ShaderMaterial">(material)) {}

void Material::read(Textures& textures) {
    Object* const material = material_.get();
    if (is_shader_material_) {
        shader_ = Getter<Ref, "ShaderMaterial", "get_shader", 2078273437>()(material);
    }
    if (!is_fog_material_) {
        return;
    }
    const Ref texture = Getter<Ref, "FogMaterial", "get_density_texture", 373985333>()(material);
    const Properties now{ColorGetter<"FogMaterial", "get_albedo">()(material),
                         ColorGetter<"FogMaterial", "get_emission">()(material),
                         RealGetter<"FogMaterial", "get_density">()(material),
                         RealGetter<"FogMaterial", "get_height_falloff">()(material),
                         std::max(RealGetter<"FogMaterial", "get_edge_fade">()(material), 0.0),
                         texture.get() != nullptr ? rid_of(texture.get()) : Rid::none};
    if (std::exchange(properties_, now) != now) {
        exact_ = {static_cast<float>(now.density), linear_color(now.albedo),
                  linear_color(now.emission)};
        rounded_ = mapping::after_rounding(exact_, now.edge_fade == 0 && now.height_falloff == 0 &&
                                                       now.texture == Rid::none);
    }
    density_texture_ = {};
    if (now.texture != Rid::none) {
        textures.add(now.texture, BRUME_UNIFORM_SAMPLER_3D, false, &density_texture_);
    }
}

void Material::InPack::find(const std::shared_ptr<const Pack>& in, const std::string& wanted_key,
                            Object* shader) {
    if (pack == in && key == wanted_key) {
        return;
    }
    const std::uint32_t found = in != nullptr ? in->index_of(wanted_key) : BRUME_BUILT_IN_MATERIAL;
    if (pack == in && found == BRUME_BUILT_IN_MATERIAL) {
        return; // An edited shader's last version is drawn until the new one is ready.
    }
    *this = {in, wanted_key, found};
    if (found != BRUME_BUILT_IN_MATERIAL) {
        const std::string code = Variant(shader).get("code"_name).text();
        const brume_shader_info& info = *pack->shader(found);
        for (const brume_uniform_info* uniform : std::span(info.uniforms, info.uniform_count)) {
            if (uniform->is_global == 0) {
                values.declare(*uniform, code);
            }
        }
    }
}

void Material::read_shader(const std::string& key, const std::shared_ptr<const Pack>& drawn,
                           const std::shared_ptr<const Pack>& wanted, Textures& textures) {
    const auto value_of = [&](const brume_uniform_info& info, const Variant& name) {
        Variant value = Getter<Variant, "ShaderMaterial", "get_shader_parameter", 2760726917>()(
            material_.get(), name.inside());
        if (info.type >= BRUME_UNIFORM_SAMPLER_2D && value.type() == Type::nil) {
            return Variant(shader()).call("get_default_texture_parameter"_name, name);
        }
        return value;
    };
    drawn_.find(drawn, key, shader());
    drawn_.values.read(value_of, textures, true);
    wanted_.find(wanted != drawn ? wanted : nullptr, key, shader());
    wanted_.values.read(value_of, textures, false);
}

bool Material::describe(bool godot_rules, bool has_texture_slots, brume_volume& volume) const {
    if (shader() != nullptr) {
        const auto given = drawn_.values.given();
        volume.shader = drawn_.index;
        volume.uniforms = given.data();
        volume.uniform_count = static_cast<std::uint32_t>(given.size());
        return drawn_.index != BRUME_BUILT_IN_MATERIAL &&
               (has_texture_slots ||
                std::ranges::none_of(given, &brume_uniform_value::texture_count));
    }
    if (!is_fog_material_) {
        describe_without_material(volume);
        return true;
    }
    const mapping::Medium& medium = godot_rules ? rounded_ : exact_;
    volume.density = medium.density;
    store(volume.albedo, medium.albedo);
    store(volume.emission, medium.emission);
    volume.height_falloff = static_cast<float>(properties_.height_falloff);
    volume.edge_fade = static_cast<float>(properties_.edge_fade);
    volume.density_texture = density_texture_;
    return has_texture_slots || properties_.texture == Rid::none;
}

void describe_without_material(brume_volume& volume) {
    volume.edge_fade = volume.shape == BRUME_SHAPE_WORLD
                           ? 0
                           : mapping::edge_fade_without_material(glm::make_vec3(volume.size));
}

} // namespace brume::godot

#include "scene/godot/volumes.hpp"

#include "scene/base/files.hpp"
#include "scene/godot/mapping.hpp"
#include "scene/godot/uniforms.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <array>

namespace brume::scene::godot {
namespace {

// All but the first are from early files.
constexpr std::array<std::string_view, 4> parameter_groups{"shader_parameter", "shader_param",
                                                           "shader_uniform", "param"};

// How many numbers make one element of a Packed...Array, or of anything else.
std::size_t element_size(const Value& value) {
    if (value.text == "PackedColorArray" || value.text == "PackedVector4Array") {
        return 4;
    }
    if (value.text == "PackedVector3Array" || value.text == "PackedVector2Array") {
        return value.text == "PackedVector3Array" ? 3 : 2;
    }
    return value.text.empty() || value.text.starts_with("Packed") ? 1 : value.numbers.size();
}

// Matrices column by column.
std::vector<double> shader_numbers(const Value& value) {
    std::vector<double> numbers = value.numbers;
    if (value.text == "Transform3D" || value.text == "Basis") {
        const int size = value.text == "Basis" ? 3 : 4;
        const glm::dmat4 matrix = matrix_from_rows(value.as_finite_numbers(size == 3 ? 9 : 12));
        numbers.clear();
        for (int i = 0; i < size * size; ++i) {
            numbers.push_back(matrix[i / size][i % size]);
        }
    }
    return numbers;
}

} // namespace

std::optional<Volume> Volumes::read(const Node& node) {
    const Properties& from = node.properties;
    std::optional<Volume> volume = Volume();
    const Resource* material = project_.resource(from.find("material"));
    if (from.find("material") != nullptr) {
        const auto [entry, added] = materials_.try_emplace(material);
        if (added && material != nullptr) {
            entry->second = read_material(*material);
        }
        volume = entry->second;
    }
    if (!volume) {
        project_.loading().note("volumes whose material or shader is missing are left out",
                                node.name);
        return std::nullopt;
    }
    std::size_t bytes = 0;
    for (const Uniform& uniform : volume->uniforms) {
        bytes += (2 * (sizeof uniform + uniform.name.size())) +
                 ((uniform.numbers.size() + 2 * uniform.textures.size()) * sizeof(double));
    }
    project_.loading().reserve_bytes(bytes, node.tag->location());
    volume->shape = from.pick(
        "shape", 3, {Shape::ellipsoid, Shape::cone, Shape::cylinder, Shape::box, Shape::world});
    volume->size = glm::max(from.vector("size", 2.0F * from.vector("extents", glm::vec3(1))), 0.0F);
    from.trace(volume->source, {{"size", "size"}, {"scale", "transform"}});
    if (volume->shape == Shape::world) {
        const Properties rendering = project_.settings("rendering");
        volume->size =
            world_volume_size(viewpoint_.viewport_pixels,
                              rendering.integer("environment/volumetric_fog/volume_size", 64),
                              rendering.integer("environment/volumetric_fog/volume_depth", 64));
    }
    if (material != nullptr && material->type == "FogMaterial") {
        round_as_godot(node, *volume);
    } else if (!volume->shader) {
        volume->edge_fade =
            volume->shape == Shape::world ? 0 : edge_fade_without_material(volume->size);
    }
    return volume;
}

void Volumes::round_as_godot(const Node& node, Volume& volume) {
    const bool is_even =
        volume.edge_fade == 0 && volume.height_falloff == 0 && !volume.density_texture;
    const Medium medium = after_rounding({volume.density, volume.albedo, volume.emission}, is_even);
    if (medium.density == 0 && volume.density != 0) {
        project_.loading().note("Godot draws no volume of density 0.001 or less", node.name);
    }
    volume.density = medium.density;
    volume.albedo = medium.albedo;
    volume.emission = medium.emission;
}

std::optional<Volume> Volumes::read_material(const Resource& material) {
    const Properties& from = material.properties;
    Volume volume;
    if (material.type == "ShaderMaterial") {
        return from.find("shader") == nullptr || read_shader(material, volume)
                   ? std::optional(volume)
                   : std::nullopt;
    }
    if (material.type != "FogMaterial") {
        project_.loading().note("a volume's material is no fog material", material.location.text());
        return volume;
    }
    volume.density = from.real("density", 1);
    volume.albedo = from.color("albedo", glm::vec3(1));
    volume.emission = from.color("emission", glm::vec3(0));
    volume.height_falloff = from.real("height_falloff", 0);
    volume.edge_fade = std::max(from.real("edge_fade", 0.1F), 0.0F);
    const TexturePtr texture = textures_.find(from.find("density_texture"));
    TexturePtr& converted = volume_textures_[texture];
    converted =
        converted ? converted : as_volume_texture(project_.loading(), texture, material.location);
    volume.density_texture = converted;
    for (const std::string_view key :
         {"density", "albedo", "emission", "height_falloff", "density_texture"}) {
        from.trace(volume.source, {{key, key}});
    }
    return volume;
}

bool Volumes::read_shader(const Resource& material, Volume& volume) {
    const Resource* shader = project_.resource(material.properties.find("shader"));
    if (shader == nullptr) {
        return false;
    }
    std::string text;
    if (shader->type.empty()) {
        volume.shader =
            project_.loading().add_shader({.path = shader->path, .named_at = shader->location});
        text = read_text_file(shader->path); // Not as the scene's: an edit to it only recompiles.
    } else if (const Value* code = shader->properties.find("code")) {
        text = code->as_text();
        volume.shader =
            project_.loading().add_shader({shader->path, text, code->line, code->location()});
    } else {
        project_.loading().note("shaders saved without their code are left out",
                                shader->location.text());
        return false;
    }
    for (const Value* layer : material.properties.layers()) {
        for (const Value& value : layer->items) {
            const std::string_view group =
                std::string_view(value.key).substr(0, value.key.find('/'));
            if (std::ranges::find(parameter_groups, group) == parameter_groups.end()) {
                continue;
            }
            Uniform uniform{.name = value.key.substr(value.key.find('/') + 1)};
            add_to_uniform(value, uniform);
            if (uniform.loose_is_srgb && !may_keep_srgb(text, uniform.name)) {
                decode_colors(uniform);
            }
            if (uniform.loose_element_size > 0) {
                volume.source.set("uniforms." + uniform.name, value.file, value.line);
                volume.uniforms.push_back(std::move(uniform));
            }
        }
    }
    return true;
}

// Leaves loose_element_size at 0 if the value gives nothing.
void Volumes::add_to_uniform(const Value& value, Uniform& uniform) {
    if (value.kind == Value::Kind::number || value.kind == Value::Kind::boolean) {
        uniform.numbers.push_back(value.number);
        uniform.loose_element_size = 1;
    } else if (value.kind == Value::Kind::text || value.text.ends_with("Resource")) {
        if (TexturePtr texture = textures_.find(&value)) {
            uniform.textures.push_back(std::move(texture));
            uniform.loose_element_size = 1;
        }
    } else if (!value.numbers.empty()) {
        const std::vector<double> numbers = shader_numbers(value);
        uniform.numbers.insert(uniform.numbers.end(), numbers.begin(), numbers.end());
        uniform.loose_is_srgb = value.text == "Color" || value.text == "PackedColorArray";
        uniform.loose_element_size = static_cast<std::uint32_t>(
            value.text == "Transform3D" ? numbers.size() : element_size(value));
    } else if (value.kind == Value::Kind::list && value.text.empty()) {
        for (const Value& item : value.items) {
            add_to_uniform(item, uniform);
        }
    }
}

void Volumes::read_globals() {
    Scene& scene = project_.loading().scene();
    const Properties globals = project_.settings("shader_globals");
    for (const Value* layer : globals.layers()) {
        for (const Value& global : layer->items) {
            Uniform uniform{.name = global.key};
            if (const Value* value = global.find("value")) {
                add_to_uniform(*value, uniform);
                uniform.loose_is_srgb = false; // Godot decodes no global, even for source_color.
            }
            if (uniform.loose_element_size > 0) {
                scene.globals_source.set(uniform.name, global.file, global.line);
                scene.globals.push_back(std::move(uniform));
            }
        }
    }
}

} // namespace brume::scene::godot
